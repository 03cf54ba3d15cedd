"""Prunes old logs, and compacts the files to free the space of removed memories."""

import logging
from dataclasses import dataclass

from memory.core.clock import Clock
from memory.core.errors import StoreError
from memory.index.interface import Index
from memory.store.database.store import Store
from memory.store.logs.pruning import Pruning
from memory.store.logs.watched import drop_watched

_WORTH_COMPACTING = 0.5  # The share of the file that is free.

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
        if compacted := self._store.free_share() >= _WORTH_COMPACTING:
            self._compact()
        else:  # Finishes what an erase had to leave pending.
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
                self._compact()
        except StoreError as error:
            log.warning("The files were not compacted after a purge: %s", error)

    def _compact(self) -> None:
        with self._store.write() as tx:
            tx.feed.start_again()  # An index keeps deleted vectors in its files until it is rebuilt.
        self._store.vacuum()
        self._store.truncate_log()
        self._index.drop_outdated()
