"""Keeps a shard level with the store, and searches it."""

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from memory.core.errors import StoreError
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.index.shard import Hits, Shard
from memory.index.slot import Slot, clear_outdated
from memory.index.sparse import Sparse
from memory.store.changes import Vector
from memory.store.feed import Cursor, Feed
from memory.store.rows import in_batches
from memory.store.store import Store

_BATCH = 256  # Edge holds the GIL, so each call is kept short.


class Index:
    """Opened by the first search, so a process that only writes or counts never touches it."""

    def __init__(self, store: Store, root: Path) -> None:
        self._store = store
        self._root = root
        self._lock = threading.Lock()
        self._slot: Slot | None = None
        self._shard: Shard | None = None
        self._cursor: Cursor | None = None

    def catch_up(self) -> None:
        """Take in everything committed so far, by any process. This calls no model."""
        with self._writing() as feed:
            self._catch_up(feed)

    def drop_outdated(self) -> list[Path]:
        """Leave no files from before the feed started again. Returns the folders that others hold."""
        with self._writing() as feed:
            if self._slot:  # Rebuilt rather than dropped, as another thread may be in the middle of a search.
                self._catch_up(feed)
            held = clear_outdated(self._root, feed.end().epoch)
            return [folder for folder in held if not (self._slot and folder == self._slot.folder)]

    def nearest(
        self,
        scope: Scope,
        query: Vector | Sparse,
        *,
        limit: int,
        among: Collection[str] | None = None,
        guest: Scope | None = None,
    ) -> Hits:
        """Among the user's points, and those of a `guest` that is being hosted."""
        with self._lock:
            if self._shard is None:
                raise StoreError("This workspace has been closed. Open it again with Engine.open.")
            return self._shard.nearest(scope, query, limit, among, guest)

    @contextmanager
    def hosting(self, entries: Sequence[tuple[MemoryRecord, Vector | None]]) -> Iterator[None]:
        """Hold points that the store does not have, for the length of a preview."""
        self.catch_up()
        try:
            for batch in in_batches(entries, _BATCH):
                with self._lock:
                    if self._shard:
                        self._shard.upsert(batch)
            yield
        finally:
            with self._lock:
                if self._shard and entries:
                    self._shard.delete([memory.id for memory, _ in entries])

    def close(self) -> None:
        with self._lock:
            if self._slot is None:
                return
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
                raise StoreError(
                    f"The index in {self._root} cannot be written: {error.strerror}. "
                    "Your memories are safe. Check the folder's permissions and free space."
                ) from error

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
                self._shard.close()
            self._shard = self._cursor = None
            self._slot.clear()
            self._shard = Shard.create(self._slot.folder)
            _copy(feed, feed.all_ids(), self._shard)
        self._cursor = end
        self._slot.note_files()


def _copy(feed: Feed, ids: Sequence[str], shard: Shard) -> None:
    for batch in in_batches(ids, _BATCH):
        entries = feed.entries(batch)
        if entries:
            shard.upsert(entries)
        if gone := set(batch) - {memory.id for memory, _ in entries}:
            shard.delete(gone)
