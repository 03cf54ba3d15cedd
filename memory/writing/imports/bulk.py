"""Storing an import's records: through the gate, in batches, with every one accounted for."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.import_report import Record, Skip
from memory.core.plan import Change, Group
from memory.core.policy import Policy
from memory.core.record import Factuality, MemoryRecord, SourceType, Stance, Status, uri_slot
from memory.core.text import shorten
from memory.store.database.store import Store, Transaction
from memory.store.logs.journal import Refusal
from memory.understanding.rules import stance_of
from memory.writing.card_quotes import withdraw
from memory.writing.compose import compose
from memory.writing.embedding import Embedding
from memory.writing.imports.progress import ImportRun
from memory.writing.store_gate import refusal
from memory.writing.validation import validated

_CONTEXT_LENGTH = 300
_ONLY_ASKS = "A bare question is not evidence. It is kept as context for its answer."


class BulkWriter:
    def __init__(self, store: Store, embedding: Embedding) -> None:
        self._store = store
        self._embedding = embedding

    def write(self, records: Iterable[Record], run: ImportRun) -> None:
        policy = self._store.policy()
        gate = _Gate(policy, run)
        seen: set[str] = set()
        documents: set[str] = set()
        for batch in run.batches(records):
            new: dict[str, Draft] = {}
            for draft in gate.passing(batch):
                record, uri = draft.source.record or "", draft.source.uri
                if record in seen:
                    run.duplicates += 1
                else:
                    new[record] = draft
                seen.add(record)
                if draft.source.type is SourceType.FILE and uri:
                    documents.add(uri)
            stored = self._write_new(new, policy, run)
            run.count_stored(stored)
            run.duplicates += len(new) - len(stored)
        for uri in documents:
            with self._store.read() if run.dry_run else self._store.write() as tx:
                groups = _outdated_chunks(uri, seen, tx, run)
                run.superseded += sum(c.memory.status is Status.SUPERSEDED for g in groups for c in g.changes)
                if not run.dry_run:
                    run.write(tx, groups, {})

    def _write_new(
        self, drafts: dict[str, Draft], policy: Policy, run: ImportRun
    ) -> list[list[MemoryRecord]]:
        """Returns the chunks of each record that was new."""
        scope, now = run.scope, run.now
        with self._store.read() as tx:
            known = tx.memories(scope, now).imported(list(drafts))
        new = {id_: compose(draft, scope, policy, now) for id_, draft in drafts.items() if id_ not in known}
        if run.dry_run or not new:
            return list(new.values())
        vectors = self._embedding.vectors(memory for chunks in new.values() for memory in chunks)
        with self._store.write() as tx:
            known = tx.memories(scope, now).imported(list(new))  # Another import may have come first.
            stored = [chunks for record, chunks in new.items() if record not in known]
            run.write(
                tx, [Group("Imported", tuple(map(Change.create, chunks))) for chunks in stored], vectors
            )
        return stored


class _Gate:
    """The store gate, with a memory of the question that the next message may answer."""

    def __init__(self, policy: Policy, run: ImportRun) -> None:
        self._policy = policy
        self._run = run
        self._question: Draft | None = None

    def passing(self, records: Sequence[Record]) -> Iterator[Draft]:
        for record in records:
            question, self._question = self._question, None
            try:
                draft = validated(record.draft)
            except InvalidInputError as error:
                self._run.skips.append(Skip(record.where, str(error)))
                continue
            if question and question.conversation == draft.conversation:
                draft = replace(draft, context=shorten(question.text, _CONTEXT_LENGTH))
            if draft.source.type is SourceType.CHAT and stance_of(draft.text) is Stance.ASKED:
                self._question = draft
                self._refuse(draft, _ONLY_ASKS)
            elif reason := refusal(draft, self._policy, self._run.now):
                self._refuse(draft, reason)
            else:
                yield draft

    def _refuse(self, draft: Draft, reason: str) -> None:
        self._run.refusals.append(Skip(f"“{shorten(draft.text, 60)}”", reason))
        if not self._run.dry_run:
            self._run.unlogged.append(Refusal(draft.text, reason, draft))


def _outdated_chunks(uri: str, records: Collection[str], tx: Transaction, run: ImportRun) -> list[Group]:
    """A document that is imported again supersedes the chunks that it no longer has."""
    memories = tx.memories(run.scope, run.now)
    old = [
        memory
        for memory in memories.current_from_uri(uri)
        if memory.source.record not in records and memory.factuality is not Factuality.GENERATED
    ]
    purged = memories.purged_from_slots([uri_slot(uri, Factuality.QUOTED)])
    changes = withdraw(old, Status.SUPERSEDED, memories, run.now, purged=purged)
    return [Group("The document changed", tuple(changes))] if changes else []
