"""The index in the data folder: keeps this process's shard up to date with the store, and searches it."""

import errno
import logging
import math
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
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

_POINTS_BETWEEN_PAUSES = 32
_IN_USE_SECONDS = 2

log = logging.getLogger(__name__)


class EmbeddedIndex:
    """Opened by the first search, so a process that only writes or counts never touches it.

    Edge keeps deleted vectors in its files. So after an erase a new shard is built beside the one in use,
    which answers until the two are swapped.
    """

    kind: Final = "Qdrant Edge"

    def __init__(self, store: Store, root: Path) -> None:
        self.location = str(root)
        self._store = store
        self._root = root
        self._lock = threading.Lock()
        self._slot: Slot | None = None
        self._shard: Shard | None = None
        self._cursor: Cursor | None = None  # Its count of erasures is that of when the shard was begun.
        self._erasures = 0  # The store's count, when this last caught up.
        self._guests: dict[str, Point] = {}
        self._replacing = threading.Lock()
        self._replacer: threading.Thread | None = None
        self._tried_after = 0  # So that a failing replacement is not begun again at every search.
        self._searched_at = -math.inf

    def catch_up(self) -> None:
        with self._writing() as feed:
            self._catch_up(feed)
            is_idle = not (self._replacer and self._replacer.is_alive())
            if self._is_outdated and is_idle and self._tried_after != self._erasures:
                self._tried_after = self._erasures
                self._replacer = threading.Thread(target=self._replace_unasked, name="memloupe-index")
                self._replacer.start()

    def rebuild(self) -> None:
        with self._store.write() as tx:
            tx.feed.start_again()
        self.drop_outdated()
        self.catch_up()

    def drop_outdated(self) -> list[str]:
        with self._replacing:
            with self._writing() as feed:
                # A closed index is replaced too, or the next process's first search would have to build one.
                if self._slot or any(self._root.glob("*.seal")):
                    self._catch_up(feed)
            if self._is_outdated:
                self._replace()
            with self._store.read() as tx:
                end = tx.feed.end()
            with self._explaining():
                held = clear_outdated(self._root, end)
            own = self._slot
        return [
            f"Another process holds the index in {folder}, and starts to rebuild it at its next query."
            for folder in held
            if not (own and folder == own.folder)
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
        self._searched_at = time.monotonic()
        with self._lock:
            hits = self._opened().nearest(scope, query, limit, among, guest)
            if not self._is_outdated:
                return hits
            guests = set(self._guests)
        with self._store.read() as tx:  # The feed does not name an erased user's memories.
            held = guests.union(*map(tx.feed.existing, in_batches([id_ for id_, _ in hits])))
        return [hit for hit in hits if hit[0] in held]

    @contextmanager
    def hosting(self, entries: Sequence[tuple[MemoryRecord, Vector | None]]) -> Iterator[None]:
        self.catch_up()
        ids = [memory.id for memory, _ in entries]
        try:
            for batch in in_batches(entries, BATCH):
                points = [Point.of(*entry) for entry in batch]
                with self._writing():
                    self._guests |= {point.id: point for point in points}
                    self._opened().upsert(points)
                    if self._slot:  # Adding the first dense vector replaces some of the files.
                        self._slot.note_files()
            yield
        finally:
            with self._writing():
                for id_ in ids:
                    self._guests.pop(id_, None)
                if self._shard and ids:
                    self._shard.delete(ids)

    def page(self, start: Any) -> tuple[list[Point], Any]:
        if self._is_outdated:
            self.drop_outdated()
        with self._lock:
            points, following = self._opened().page(start)
            return [point for point in points if point.id not in self._guests], following

    def close(self) -> None:
        if self._replacer is threading.current_thread():  # The garbage collector may call this anywhere.
            return
        if self._replacer:
            self._replacer.join()
        with self._replacing, self._lock:
            if self._slot is None:
                return
            with suppress(OSError):  # If it cannot be sealed, it is rebuilt at the next opening.
                if self._shard and self._slot.is_intact():
                    self._shard.close()
                    if self._cursor:
                        self._slot.seal(self._cursor, has_dense=self._shard.has_dense)
            self._let_go(self._slot)

    @property
    def _is_outdated(self) -> bool:
        cursor = self._cursor
        return cursor is not None and cursor.erasures != self._erasures

    def _replace_unasked(self) -> None:
        try:
            self.drop_outdated()
        except StoreError as error:
            log.warning("The index keeps erased vectors until the next housekeeping: %s", error)

    def _replace(self) -> None:
        """Build a shard in another folder, and swap it in. The one that is left over is never sealed."""
        with self._explaining(), ExitStack() as left_over:
            slot = Slot(self._root)
            left_over.callback(slot.release)
            slot.clear()
            shard = Shard.create(slot.folder)
            left_over.callback(_discard, shard)
            cursor = self._fill(shard)
            with self._writing() as feed:
                for guests in in_batches(list(self._guests.values()), BATCH):
                    shard.upsert(guests)
                slot.note_files()
                left_over.pop_all()
                if self._slot:
                    left_over.callback(self._slot.release)
                left_over.callback(_discard, self._shard)
                self._slot, self._shard, self._cursor = slot, shard, cursor
                self._catch_up(feed)

    def _fill(self, shard: Shard) -> Cursor:
        """Copy every memory, then those that were written meanwhile. Returns how far that got."""
        with self._store.read() as tx:
            start, ids = tx.feed.end(), tx.feed.all_ids()
        self._copy_gently(ids, shard)
        with self._store.read() as tx:
            if not tx.feed.continues_from(start):
                return start
            end, ids = tx.feed.end(), tx.feed.changed_since(start)
        self._copy_gently(ids, shard)
        return end

    def _copy_gently(self, ids: Sequence[str], shard: Shard) -> None:
        for batch in in_batches(ids, _POINTS_BETWEEN_PAUSES):
            began = time.thread_time()
            with self._store.read() as tx:
                _copy(tx.feed, batch, shard)
            # This work holds the GIL, so while there are searches it leaves them half of the time.
            if time.monotonic() - self._searched_at < _IN_USE_SECONDS:
                time.sleep(time.thread_time() - began)

    @contextmanager
    def _writing(self) -> Iterator[Feed]:
        with self._lock, self._store.read() as tx, self._explaining():
            try:
                yield tx.feed
            except OSError as error:
                if error.errno != errno.ENOSPC:  # A full disk is noticed before anything is written.
                    self._cursor = None
                raise

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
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
        self._erasures = end.erasures
        if self._cursor == end:
            return
        if self._shard and self._cursor and _can_follow(feed, self._cursor):
            _copy(feed, feed.changed_since(self._cursor), self._shard)
            end = replace(end, erasures=self._cursor.erasures)
        else:
            _discard(self._shard)
            self._shard = self._cursor = None
            self._slot.clear()
            self._shard = Shard.create(self._slot.folder)
            _copy(feed, feed.all_ids(), self._shard)
        self._cursor = end
        self._slot.note_files()


def _discard(shard: Shard | None) -> None:
    if shard:
        with suppress(OSError):  # Its files are about to go.
            shard.close()


def _can_follow(feed: Feed, cursor: Cursor) -> bool:
    return feed.continues_from(cursor) or feed.only_erased_since(cursor)


def _copy(feed: Feed, ids: Sequence[str], shard: Shard) -> None:
    for batch in in_batches(ids, BATCH):
        replace_points(batch, points_of(feed, batch), shard)
