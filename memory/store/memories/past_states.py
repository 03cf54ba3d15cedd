"""Queries that explain a past recall: a memory's earlier state, its replacements, and refused writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Text, cast, func, select

from memory.core.draft import Draft
from memory.core.errors import NotFoundError
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.core.turn import Turn
from memory.store.database.schema import changes, memories, refusals, turns
from memory.store.logs.turns import Turns
from memory.store.memories.conditions import Condition, exactly, owned
from memory.store.memories.queries import NEWEST_FIRST, MemoryQueries
from memory.store.memories.rows import DRAFT, RECORD, could_be_id

REFUSED_PREFIX = "refused-"
_LONGEST_NUMBER = 18  # Digits that fit a database's integer.


@dataclass(frozen=True, slots=True)
class RefusedWrite:
    id: str
    reason: str
    draft: Draft
    scope: Scope

    @property
    def text(self) -> str:
        return self.draft.text


@dataclass(frozen=True, slots=True)
class TurnPlace:
    scope: Scope
    conversation: str
    trace_id: str | None
    from_the_end: int  # 1 for the latest turn.


class Hindsight(MemoryQueries):
    def as_it_was(self, memory: MemoryRecord) -> MemoryRecord:
        """The memory as it was at this query's time, as far as the history still records that."""
        later = select(changes.c.before).where(
            owned(changes, self._scope),
            changes.c.memory_id == memory.id,
            changes.c.at > self._at,
            changes.c.before.is_not(None),
        )
        before = self._connection.scalar(later.order_by(changes.c.number).limit(1))
        return RECORD.validate_python(before) if before else memory

    def replacements(self, memory: MemoryRecord) -> list[MemoryRecord]:
        """What replaced it, then what replaced that, up to the current version."""
        line = [memory]
        while line[-1].status is Status.SUPERSEDED:
            names_it = cast(memories.c.supersedes, Text).contains(line[-1].id, autoescape=True)
            unseen = memories.c.id.not_in([earlier.id for earlier in line])
            query = self._select(owned(memories, self._scope), names_it, unseen)
            if not (newer := self._load(query.order_by(*NEWEST_FIRST).limit(1))):
                break
            line += newer
        return line[1:]

    def turn_of(self, trace: Trace) -> Turn | None:
        query = select(turns.c.id).where(owned(turns, self._scope), turns.c.trace_id == trace.id)
        turn_id = self._connection.scalar(query)
        return Turns(self._connection, trace.scope).get(turn_id) if turn_id else None

    def place_of_turn(self, turn_id: str) -> TurnPlace:
        """Find a turn in any of the user's tasks and agents."""
        query = select(turns).where(owned(turns, self._scope), turns.c.id == turn_id)
        if not (row := self._connection.execute(query).first() if could_be_id(turn_id) else None):
            raise NotFoundError("turn", turn_id)
        scope = replace(self._scope, agent=row.agent, task=row.task)
        since = select(func.count()).where(
            owned(turns, scope),
            exactly(turns, scope),
            turns.c.conversation == row.conversation,
            turns.c.number >= row.number,
        )
        return TurnPlace(scope, row.conversation, row.trace_id, self._connection.execute(since).scalar_one())

    def refusal(self, refusal_id: str) -> RefusedWrite:
        number = refusal_id.removeprefix(REFUSED_PREFIX)
        readable = number.isdecimal() and len(number) <= _LONGEST_NUMBER
        found = self._refusals(refusals.c.number == int(number), limit=1) if readable else []
        if not found:
            raise NotFoundError("memory", refusal_id)
        return found[0]

    def refusals_with(self, words: Sequence[str], *, limit: int) -> list[RefusedWrite]:
        """The refused writes that contain all of these words, latest first."""
        return self._refusals(
            *(refusals.c.text.icontains(word, autoescape=True) for word in words), limit=limit
        )

    def _refusals(self, *conditions: Condition, limit: int) -> list[RefusedWrite]:
        query = select(refusals).where(owned(refusals, self._scope), *conditions)
        rows = self._connection.execute(query.order_by(refusals.c.number.desc()).limit(limit))
        return [
            RefusedWrite(
                f"{REFUSED_PREFIX}{row.number}",
                row.reason,
                DRAFT.validate_python({**(row.draft or {}), "text": row.text}),
                replace(self._scope, agent=row.agent, task=row.task),
            )
            for row in rows
        ]
