"""Queries for the expiry timeline. Pinned memories never expire, so they are left out."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import func, select

from memory.core.plan import Job
from memory.core.record import MemoryRecord
from memory.store import conditions as where
from memory.store.conditions import Condition
from memory.store.queries import CURRENT, MemoryQueries
from memory.store.schema import changes, journal, memories


class Lifetimes(MemoryQueries):
    def ending(
        self, start: datetime | None, end: datetime, *, limit: int, offset: int = 0
    ) -> list[MemoryRecord]:
        """The soonest first. With no `start`, those that have expired and await GC are included."""
        query = self._covered(*_between(start, end)).order_by(memories.c.expires_at, memories.c.id)
        return self._load(query.limit(limit).offset(offset))

    def ids_ending(self, start: datetime | None, end: datetime) -> list[str]:
        query = select(memories.c.id).where(where.covered(self._scope), *_between(start, end))
        return list(self._connection.scalars(query))

    def count_ending(self, start: datetime | None, end: datetime) -> int:
        query = select(func.count()).where(where.covered(self._scope), *_between(start, end))
        return self._connection.execute(query).scalar_one()

    def last_expiry(self) -> datetime | None:
        query = select(func.max(memories.c.expires_at)).where(where.covered(self._scope), CURRENT)
        last: datetime | None = self._connection.scalar(query)
        return last

    def renewals(self, ids: Collection[str]) -> list[tuple[str, datetime]]:
        """When each was cited, as far back as the journal goes."""
        query = select(changes.c.memory_id, changes.c.at).join(journal, journal.c.id == changes.c.journal_id)
        query = query.where(where.owned(changes, self._scope), changes.c.memory_id.in_(ids))
        rows = self._connection.execute(query.where(journal.c.job == Job.RENEW, ~changes.c.undone))
        return [(memory_id, at) for memory_id, at in rows]


def _between(start: datetime | None, end: datetime) -> list[Condition]:
    return [CURRENT, memories.c.expires_at <= end, *([memories.c.expires_at >= start] if start else [])]
