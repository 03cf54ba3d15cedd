"""The index in the data folder: keeps this process's shard up to date with the store, and searches it."""

import errno
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Final

from memory.core.errors import StoreError
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.index.folder import Slot, clear_outdated
from memory.index.points import BATCH, Hits, Point, points_of, replace_points
from memory.index.shard import Shard
from memory.index.sparse import Sparse
from memory.store.database.store import Store
from memory.store.memories.index_feed import Cursor, Feed
from memory.store.memories.rows import in_batches
from memory.store.memories.writes import Vector


class EmbeddedIndex:
    """Opened by the first search, so a process that only writes or counts never touches it."""

    kind: Final = "Qdrant Edge"

    def __init__(self, store: Store, root: Path) -> None:
        self.location = str(root)
        self._store = store
        self._root = root
        self._lock = threading.Lock()
        self._slot: Slot | None = None
        self._shard: Shard | None = None
        self._cursor: Cursor | None = None
        self._guests: set[str] = set()

    def catch_up(self) -> None:
        with self._writing() as feed:
            self._catch_up(feed)

    def rebuild(self) -> None:
        with self._store.write() as tx:
            tx.feed.start_again()
        self.drop_outdated()
        self.catch_up()

    def drop_outdated(self) -> list[str]:
        with self._writing() as feed:
            if self._slot:  # Rebuilt rather than dropped, as another thread may be in the middle of a search.
                self._catch_up(feed)
            held = clear_outdated(self._root, feed.end().epoch)
            return [
                f"Another process holds the index in {folder}, and rebuilds it at its next query."
                for folder in held
                if not (self._slot and folder == self._slot.folder)
            ]

    def nearest(
        self,
        scope: Scope,
        query: Vector | Sparse,
        *,
        limit: int,
        among: Collection[str] | None = None,
        guest: Scope | None = None,
    ) -> Hits:
        with self._lock:
            return self._opened().nearest(scope, query, limit, among, guest)

    @contextmanager
    def hosting(self, entries: Sequence[tuple[MemoryRecord, Vector | None]]) -> Iterator[None]:
        self.catch_up()
        ids = [memory.id for memory, _ in entries]
        try:
            for batch in in_batches(entries, BATCH):
                with self._writing():
                    self._guests.update(memory.id for memory, _ in batch)
                    self._opened().upsert([Point.of(*entry) for entry in batch])
                    if self._slot:  # Adding the first dense vector replaces some of the files.
                        self._slot.note_files()
            yield
        finally:
            with self._writing():
                self._guests.difference_update(ids)
                if self._shard and ids:
                    self._shard.delete(ids)

    def page(self, start: Any) -> tuple[list[Point], Any]:
        with self._lock:
            points, following = self._opened().page(start)
            return [point for point in points if point.id not in self._guests], following

    def close(self) -> None:
        with self._lock:
            if self._slot is None:
                return
            with suppress(OSError):  # If it cannot be sealed, it is rebuilt at the next opening.
                if self._shard and self._slot.is_intact():
                    self._shard.close()
                    if self._cursor:
                        self._slot.seal(self._cursor, has_dense=self._shard.has_dense)
            self._let_go(self._slot)

    @contextmanager
    def _writing(self) -> Iterator[Feed]:
        with self._lock, self._store.read() as tx:
            try:
                yield tx.feed
            except OSError as error:
                if error.errno != errno.ENOSPC:  # A full disk is noticed before anything is written.
                    self._cursor = None
                raise StoreError(
                    f"The index in {self._root} cannot be written: {error.strerror}. "
                    "Your memories are safe. Check the folder's permissions and free space."
                ) from error

    def _opened(self) -> Shard:
        if self._shard is None:
            raise StoreError("This workspace has been closed. Open it again with Engine.open.")
        return self._shard

    def _let_go(self, slot: Slot) -> None:
        self._slot = self._shard = self._cursor = None
        slot.release()

    def _catch_up(self, feed: Feed) -> None:
        if self._slot and not self._slot.is_intact():  # Deleted while in use, perhaps with its lock.
            self._let_go(self._slot)
        if self._slot is None:
            self._slot = Slot(self._root)
            if seal := self._slot.unseal():
                self._shard = Shard.load(self._slot.folder, has_dense=seal.has_dense)
                self._cursor = seal.cursor
                self._slot.note_files()

        end = feed.end()
        if self._cursor == end:
            return
        if self._shard and self._cursor and feed.continues_from(self._cursor):
            _copy(feed, feed.changed_since(self._cursor), self._shard)
        else:
            if self._shard:
                with suppress(OSError):  # Its files are about to go.
                    self._shard.close()
            self._shard = self._cursor = None
            self._slot.clear()
            self._shard = Shard.create(self._slot.folder)
            _copy(feed, feed.all_ids(), self._shard)
        self._cursor = end
        self._slot.note_files()


def _copy(feed: Feed, ids: Sequence[str], shard: Shard) -> None:
    for batch in in_batches(ids, BATCH):
        replace_points(batch, points_of(feed, batch), shard)
