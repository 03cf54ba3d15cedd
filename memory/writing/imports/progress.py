"""The state of a running import: its journal entry, and the outcome of each record."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice
from typing import TypeVar

from memory.core.errors import InvalidInputError
from memory.core.import_report import Skip
from memory.core.masking import mask_secrets
from memory.core.plan import Group, Job
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.store.database.store import Transaction
from memory.store.logs.imports import Imports
from memory.store.logs.journal import Refusal
from memory.store.memories.writes import Vector
from memory.writing.embedding import BATCH

T = TypeVar("T")
Progress = Callable[[int, int], object]  # Called with the records done, and the total.

_SAMPLE = 8


@dataclass(slots=True)
class ImportRun:
    source: str
    scope: Scope
    now: datetime
    total: int
    progress: Progress | None
    dry_run: bool
    long_lifetime: timedelta

    entry: str | None = None
    stored: int = 0
    memories: int = 0  # A long record is stored as several.
    expiring_early: int = 0
    duplicates: int = 0
    superseded: int = 0  # Chunks that a document no longer has.
    refusals: list[Skip] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)
    sample: list[MemoryRecord] = field(default_factory=list)
    unlogged: list[Refusal] = field(default_factory=list)
    _done: int = 0

    def batches(self, records: Iterable[T]) -> Iterator[list[T]]:
        remaining = iter(records)
        while batch := list(islice(remaining, BATCH)):
            yield batch
            self._done += len(batch)
            if self.progress:
                self.progress(self._done, self.total)

    def count_stored(self, records: Iterable[Sequence[MemoryRecord]]) -> None:
        """Each as its chunks. A preview counts the same way."""
        usual_end = self.now + self.long_lifetime
        for chunks in records:
            self.stored += 1
            self.memories += len(chunks)
            ends = (chunk.expires_at for chunk in chunks if not chunk.retired_at)
            self.expiring_early += any(end and end < usual_end for end in ends)
            if len(self.sample) < _SAMPLE:
                self.sample.append(chunks[0])

    def write(self, tx: Transaction, groups: Sequence[Group], vectors: Mapping[str, Vector]) -> None:
        if not groups:
            return
        if self.entry is None:
            tx.sizes(self.scope, self.now).sample(None)
            self.entry = tx.journal(self.scope).add(Job.IMPORT, self.now, finished=False)
            self._imports(tx).name(self.entry, mask_secrets(self.source))
        elif self._imports(tx).is_undone(self.entry):
            raise InvalidInputError(
                f"The import of {self.source} was undone while it ran, so it has stopped."
            )
        tx.changes.write(groups, vectors_by_text=vectors, at=self.now, journal_id=self.entry)
        self._log_refusals(tx)

    def finish(self, tx: Transaction, ended: datetime) -> None:
        if self.entry or not self.duplicates:  # A repeated import does not log its refusals again.
            self._log_refusals(tx)
        # This also finishes any interrupted import of the same source, which this one has completed.
        self._imports(tx).finish(mask_secrets(self.source))
        if self.entry:
            tx.sizes(self.scope, ended).sample(Job.IMPORT)  # After any sample that was taken halfway.

    def _log_refusals(self, tx: Transaction) -> None:
        tx.journal(self.scope).refuse(self.unlogged, self.now)
        self.unlogged.clear()

    def _imports(self, tx: Transaction) -> Imports:
        return Imports(tx.connection, self.scope, self.now)
