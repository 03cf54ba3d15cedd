"""Queries for the memories that are waiting to be summarised."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import and_, func, or_, select

from memory.core.record import MemoryRecord, Sensitivity, Status, Tier
from memory.core.scope import Scope
from memory.store.database.schema import memories, turns
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.queries import OLDEST_FIRST, MemoryQueries

_EPISODE = (memories.c.agent, memories.c.task, memories.c.conversation)


@dataclass(frozen=True, slots=True)
class Episode:
    """The memories of one conversation, or of one agent and task, that have never been on a card."""

    scope: Scope
    conversation: str | None
    memories: int
    tokens: int
    first_at: datetime
    last_at: datetime


class Backlog(MemoryQueries):
    def episodes(self) -> list[Episode]:
        stored_at = memories.c.stored_at
        totals = (func.count(), func.sum(memories.c.tokens), func.min(stored_at), func.max(stored_at))
        query = select(*_EPISODE, *totals).where(where.covered(self._scope), self._waiting())
        rows = self._connection.execute(query.group_by(*_EPISODE))
        return [
            Episode(replace(self._scope, agent=agent, task=task), conversation, count, tokens, first, last)
            for agent, task, conversation, count, tokens, first, last in rows
        ]

    def memories_of(self, episode: Episode) -> list[MemoryRecord]:
        query = self._covered(
            where.exactly(memories, episode.scope),
            memories.c.conversation == episode.conversation,
            self._waiting(),
        )
        return self._load(query.order_by(*OLDEST_FIRST))

    def news(self, since: datetime) -> list[MemoryRecord]:
        """Memories stored since then that have never been on a card, including those that no card quotes."""
        return self._load(self._covered(memories.c.stored_at >= since, self._unsummarised()))

    def turns_since(self, since: datetime) -> dict[tuple[Scope, str | None], list[datetime]]:
        """The time of each chat turn, by conversation. Questions count too, though they store no memory."""
        query = select(turns.c.agent, turns.c.task, turns.c.conversation, turns.c.at)
        rows = self._connection.execute(query.where(where.owned(turns, self._scope), turns.c.at >= since))
        times: dict[tuple[Scope, str | None], list[datetime]] = {}
        for agent, task, conversation, at in rows:
            times.setdefault((replace(self._scope, agent=agent, task=task), conversation), []).append(at)
        return times

    def _waiting(self) -> Condition:
        return and_(
            self._unsummarised(),
            or_(memories.c.tier != Tier.LONG, memories.c.conversation.is_not(None)),
            memories.c.sensitivity != Sensitivity.HIGH,
            memories.c.ttl.is_(None),  # A card would outlast the lifetime that its writer chose.
        )

    def _unsummarised(self) -> Condition:
        return and_(
            where.has_status(Status.LIVE, self._at),
            memories.c.source_record.is_(None),  # An import is summarised only when someone asks.
            where.QUOTABLE,
            # Never summarise a text twice, even if its card is gone: someone undid or forgot that card.
            memories.c.summarised_hash.is_distinct_from(memories.c.text_hash),
        )
