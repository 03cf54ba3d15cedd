"""Queries for one memory's history, its links to others, and where it was used."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import Column, Text, cast, func, select

from memory.core.plan import Job
from memory.core.record import MemoryRecord
from memory.core.trace import Fate
from memory.store.database.schema import changes, journal, memories, traces, turns
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition, LabelField, owned
from memory.store.memories.queries import MemoryQueries
from memory.store.memories.rows import RECORD


@dataclass(frozen=True, slots=True)
class Revision:
    at: datetime
    job: Job | None  # None for an undo, or if the journal entry has been pruned.
    is_undo: bool
    before: MemoryRecord | None  # None when it was first stored.
    after: MemoryRecord


@dataclass(frozen=True, slots=True, kw_only=True)
class Use:
    """A recall that gave the memory as evidence, a chat turn that cited or stated it, or both."""

    at: datetime
    asked: str
    agent: str | None
    task: str | None
    trace_id: str | None = None
    turn_id: str | None = None
    cited: bool = False


class Provenance(MemoryQueries):
    def revisions(self, memory: MemoryRecord) -> Iterator[Revision]:
        """The latest first, as far back as the history is kept."""
        logged = changes.outerjoin(journal, journal.c.id == changes.c.journal_id)
        # History that came in with an export has no journal entry, and names its own job.
        made_by = func.coalesce(journal.c.job, changes.c.job).label("made_by")
        query = select(changes, made_by).select_from(logged)
        query = query.where(owned(changes, self._scope), changes.c.memory_id == memory.id)
        after = memory
        for row in self._connection.execute(query.order_by(changes.c.number.desc())).all():
            job = Job(row.made_by) if row.made_by else None
            if row.version_before is None:
                yield Revision(min(row.at, after.stored_at), job, False, None, after)
                return
            if row.before:  # Absent when the change only added a vector.
                before = RECORD.validate_python(row.before)
                # The changes in between were pruned. Only the text is still known.
                if after.version != row.version_after:
                    after = replace(before, text=after.text)
                yield Revision(row.at, job, row.journal_id is None and job is None, before, after)
                after = before

    def successors(self, memory: MemoryRecord) -> list[MemoryRecord]:
        return self._few(_mentions(memories.c.supersedes, memory)) if memory.retired_at else []

    def naming(self, memory: MemoryRecord, field: LabelField) -> list[MemoryRecord]:
        """The memories, of any status, that have this memory's id in the field."""
        return self._few(where.labelled(field, [memory.id]))

    def around(self, memory: MemoryRecord, reach: int) -> list[MemoryRecord]:
        """It and the messages before and after it in its conversation."""
        if memory.conversation is None or memory.position is None:
            return []
        near = self._few(
            memories.c.conversation == memory.conversation,
            memories.c.position.between(memory.position - reach, memory.position + reach),
            memories.c.agent == memory.scope.agent,
        )
        return sorted(near, key=lambda message: (message.position, message.id))

    def uses(self, memory: MemoryRecord, limit: int) -> list[Use]:
        """The latest first. A turn that cited the memory is listed even after its trace is gone."""
        recalls = {use.trace_id: use for use in islice(self._recalls(memory), limit)}
        query = select(turns).where(
            owned(turns, self._scope), _mentions(turns.c.body, memory) | turns.c.trace_id.in_(list(recalls))
        )
        spoken = []
        for row in self._connection.execute(query.order_by(turns.c.number.desc()).limit(2 * limit)):
            cited = any(citation["memory_id"] == memory.id for citation in row.body["citations"])
            recall = recalls.pop(row.trace_id, None)
            if cited or recall:
                spoken.append(replace(_turn(row), trace_id=recall.trace_id if recall else None, cited=cited))
        return sorted([*spoken, *recalls.values()], key=lambda use: use.at, reverse=True)[:limit]

    def stated_in(self, memory: MemoryRecord) -> Use | None:
        """The first chat turn that wrote it."""
        query = select(turns).where(owned(turns, self._scope), _mentions(turns.c.body, memory))
        for row in self._connection.execute(query.order_by(turns.c.number).limit(1)):
            if any(memory.id in written["memory_ids"] for written in row.body["written"]):
                return _turn(row)
        return None

    def _recalls(self, memory: MemoryRecord) -> Iterator[Use]:
        query = select(traces).where(owned(traces, self._scope), _mentions(traces.c.body, memory))
        with self._connection.execute(query.order_by(traces.c.number.desc())) as rows:
            for row in rows:
                fates = (c["fate"] for c in row.body["candidates"] if c["memory_id"] == memory.id)
                if Fate.EVIDENCE in fates:
                    asked = row.body["query"]
                    yield Use(at=row.at, asked=asked, agent=row.agent, task=row.task, trace_id=row.id)


def _mentions(column: Column[Any], memory: MemoryRecord) -> Condition:
    return cast(column, Text).contains(f'"{memory.id}"', autoescape=True)


def _turn(row: Any) -> Use:
    return Use(at=row.at, asked=row.message, agent=row.agent, task=row.task, turn_id=row.id)
