"""Prunes old logs, and compacts the files to free the space of removed memories."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from memory.core.clock import Clock
from memory.core.errors import StoreError
from memory.index.interface import Index
from memory.store.database.integrity import Inspection
from memory.store.database.store import Store
from memory.store.logs.pruning import Pruning
from memory.store.logs.watched import drop_watched

_WORTH_COMPACTING = 0.5  # The share of the file that is free.
SMALL_STORE = 8_000_000  # In bytes. Rewriting it takes about as long as one batch of a plan.
_LULL = timedelta(minutes=1)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Tidied:
    entries: int
    samples: int
    compacted: bool


class Housekeeper:
    def __init__(self, store: Store, index: Index, clock: Clock) -> None:
        self._store = store
        self._index = index
        self._clock = clock

    def tidy(self) -> Tidied:
        now = self._clock.now()
        with self._store.write() as tx:
            pruning, before = Pruning(tx.connection), now - tx.policy.journal_kept
            entries, samples = pruning.drop_logs(before=before), pruning.thin_sizes(before=before)
            drop_watched(tx.connection, before=now - tx.policy.watched_kept)
        if self._store.free_share() >= _WORTH_COMPACTING:
            self._note_erasure()
        # These also finish what an erase had to leave pending.
        compacted = self.vacuum()
        self._store.truncate_log()
        self._index.drop_outdated()
        return Tidied(entries, samples, compacted)

    def after_purge(self, removed: int) -> None:
        """The purge is committed by now, so failing to shrink the files does not fail it."""
        try:
            with self._store.read() as tx:
                # After a large purge every page may be partly full, so the count of free pages misses it.
                mostly_gone = removed >= tx.feed.size()
            if mostly_gone or self._store.free_share() >= _WORTH_COMPACTING:
                self._note_erasure()
                self.vacuum_if_cheap()
                self._store.truncate_log()
                self._index.drop_outdated()
        except StoreError as error:
            log.warning("The files were not compacted after a purge: %s", error)

    def vacuum_if_cheap(self) -> bool:
        """Writers wait while SQLite rewrites its file, so a large one is left for later. False if it was."""
        with self._store.read() as tx:
            size, recorded = Inspection(tx.connection).size(), tx.settings.read()
        is_large = self._store.file and size * (1 - self._store.free_share()) > SMALL_STORE
        # An earlier release may have left whole rows behind, and a sandbox gets no housekeeping.
        if is_large and recorded.vacuumed_after is not None and recorded.clock_offset is None:
            return False
        self.vacuum()
        return True

    def vacuum_in_a_lull(self) -> bool:
        with self._store.read() as tx:
            last = tx.settings.last_activity() if tx.settings.read().needs_vacuum else self._clock.now()
        if vacuumed := (last is None or self._clock.now() - last >= _LULL) and self.vacuum():
            self._store.truncate_log()
        return vacuumed

    def vacuum(self) -> bool:
        """Rewrite the database if anything was erased since the last time. Returns whether it did.

        SQLite overwrites a deleted row, but not the copies that it left when it moved the row within a page.
        """
        with self._store.read() as tx:
            recorded = tx.settings.read()
        if recorded.needs_vacuum:
            self._store.vacuum()
            with self._store.write() as tx:
                tx.settings.set_vacuumed(after=recorded.erasures)
        return recorded.needs_vacuum

    def _note_erasure(self) -> None:
        with self._store.write() as tx:
            tx.feed.note_erasure()
