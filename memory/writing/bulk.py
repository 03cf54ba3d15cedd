"""Storing a file's drafts: in batches, under one journal entry, with every record accounted for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from memory.core.clock import Clock
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.language.speech import is_bare_question
from memory.core.plan import Change, Group, Job
from memory.core.reading import ImportReport, Reading, Skip
from memory.core.record import Factuality, MemoryRecord, SourceType, Status, uri_slot
from memory.core.scope import Scope
from memory.core.text import shorten
from memory.store.changes import Vector
from memory.store.journal import Refusal
from memory.store.rows import in_batches
from memory.store.store import Store, Transaction
from memory.writing.compose import compose
from memory.writing.embedding import BATCH, Embedding
from memory.writing.gate import refusal
from memory.writing.validation import validated
from memory.writing.withdrawal import withdraw

Progress = Callable[[int, int], None]

_CONTEXT_LENGTH = 300


@dataclass(slots=True)
class _Tally:
    entry: str | None = None
    stored: int = 0
    refused: list[Refusal] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)


class BulkWriter:
    def __init__(self, store: Store, embedding: Embedding, clock: Clock) -> None:
        self._store = store
        self._embedding = embedding
        self._clock = clock

    def write(self, reading: Reading, scope: Scope, progress: Progress | None = None) -> ImportReport:
        now = self._clock.now()
        tally = _Tally(skips=list(reading.skips))
        passed = list(self._through_gate(reading.drafts, tally, now))
        done = 0
        for batch in in_batches(passed, BATCH):
            self._write_batch(batch, tally, scope, now)
            done += len(batch)
            if progress:
                progress(done, len(passed))
        with self._store.write() as tx:
            self._write(tx, _outdated_chunks(passed, tx, scope, now), tally, scope, now)
            if (
                tally.entry or not passed
            ):  # Otherwise the file was imported before, and they were logged then.
                tx.journal(scope).refuse(tally.refused, now)
            if tally.entry:
                tx.journal(scope).finish(tally.entry)
                tx.sizes(scope, now).sample(Job.IMPORT)
        return ImportReport(
            receipt_id=tally.entry,
            format=reading.format,
            stored=tally.stored,
            duplicates=len(passed) - tally.stored,
            refusals=tuple(Skip(f"“{shorten(r.text, 60)}”", r.reason) for r in tally.refused),
            skips=tuple(tally.skips),
        )

    def _through_gate(self, drafts: Sequence[Draft], tally: _Tally, now: datetime) -> Iterator[Draft]:
        policy = self._store.policy()
        question: Draft | None = None
        for unchecked in drafts:
            try:
                draft = validated(unchecked)
            except InvalidInputError as error:
                tally.skips.append(Skip(_place_of(unchecked), str(error)))
                question = None
                continue
            if question and question.conversation == draft.conversation:
                draft = replace(draft, context=shorten(question.text, _CONTEXT_LENGTH))
            question = (
                draft if draft.source.type is SourceType.CHAT and is_bare_question(draft.text) else None
            )
            if question:
                reason = "A bare question is not evidence. It is kept as context for its answer."
                tally.refused.append(Refusal(draft.text, reason))
            elif refused := refusal(draft, policy, now):
                tally.refused.append(Refusal(draft.text, refused))
            else:
                yield draft

    def _write_batch(self, batch: Sequence[Draft], tally: _Tally, scope: Scope, now: datetime) -> None:
        by_record = {draft.source.record or "": draft for draft in batch}
        with self._store.read() as tx:
            known, policy = tx.memories(scope, now).imported(list(by_record)), tx.policy
        new: dict[str, list[MemoryRecord]] = {
            record: compose(draft, scope, policy, now)
            for record, draft in by_record.items()
            if record not in known
        }
        vectors = self._embedding.vectors(memory for chunks in new.values() for memory in chunks)
        with self._store.write() as tx:
            known = tx.memories(scope, now).imported(list(new))  # Another import may have come first.
            groups = [
                Group("Imported", tuple(map(Change.create, chunks)))
                for record, chunks in new.items()
                if record not in known
            ]
            self._write(tx, groups, tally, scope, now, vectors)
        tally.stored += len(groups)

    @staticmethod
    def _write(
        tx: Transaction,
        groups: Sequence[Group],
        tally: _Tally,
        scope: Scope,
        now: datetime,
        vectors: Mapping[str, Vector] | None = None,
    ) -> None:
        if not groups:
            return
        if tally.entry is None:
            tx.sizes(scope, now).sample(None)
            tally.entry = tx.journal(scope).add(Job.IMPORT, now, finished=False)
        tx.changes.write(groups, vectors_by_text=vectors or {}, at=now, journal_id=tally.entry)


def _place_of(draft: Draft) -> str:
    if draft.position is None:
        return f"chunk {draft.source.chunk}"
    return f"message {draft.position + 1} of {draft.conversation}"


def _outdated_chunks(drafts: Sequence[Draft], tx: Transaction, scope: Scope, now: datetime) -> list[Group]:
    """A document that is imported again supersedes the chunks that it no longer has."""
    memories = tx.memories(scope, now)
    records = {draft.source.record for draft in drafts}
    uris = {draft.source.uri for draft in drafts if draft.source.type is SourceType.FILE and draft.source.uri}
    old = [
        memory
        for uri in uris
        for memory in memories.current_from_uri(uri)
        if memory.source.record not in records and memory.factuality is not Factuality.GENERATED
    ]
    purged = memories.purged_from_slots([uri_slot(uri, Factuality.QUOTED) for uri in uris]) if uris else ()
    changes = withdraw(old, Status.SUPERSEDED, memories, now, purged=purged)
    return [Group("The document changed", tuple(changes))] if changes else []
