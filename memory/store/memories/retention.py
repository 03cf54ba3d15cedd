"""Queries for the expiry timeline, and for the jobs that decide how long memories are kept."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import false, func, or_, select, true

from memory.core.plan import Job
from memory.core.record import Factuality, Kind, MemoryRecord, SourceType, Status, Tier, key_slot, uri_slot
from memory.store.database.schema import changes, journal, memories
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.queries import CURRENT, OLDEST_FIRST, MemoryQueries
from memory.store.memories.rows import in_batches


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


_UNPINNED = memories.c.expires_at.is_not(None)


class Retention(MemoryQueries):
    def retired(self, status: Status, *, by: datetime | None) -> list[MemoryRecord]:
        """The memories that got this status at or before `by`, oldest first. With None, all that have it."""
        query = self._covered(memories.c.state == status.value, memories.c.retired_at <= by if by else true())
        return self._load(query.order_by(memories.c.retired_at, memories.c.id))

    def unpinned(self) -> list[MemoryRecord]:
        """The live memories that have an expiry."""
        return self._load(self._covered(where.has_status(Status.LIVE, self._at), _UNPINNED))

    def covered_among(self, ids: Collection[str]) -> dict[str, MemoryRecord]:
        queries = (self._covered(memories.c.id.in_(batch)) for batch in in_batches(list(ids)))
        return {memory.id: memory for query in queries for memory in self._load(query)}

    def working_memory(self) -> list[MemoryRecord]:
        """The unpinned short-tier and work-tier memories of exactly this task, oldest first."""
        in_task = memories.c.task == self._scope.task
        query = self._covered(in_task, CURRENT, _UNPINNED, memories.c.tier != Tier.LONG)
        return self._load(query.order_by(*OLDEST_FIRST))

    def same_text_or_key(self, memory: MemoryRecord) -> list[MemoryRecord]:
        """The same agent's other memories with its text or its key, unless they have been replaced."""
        same_key = memories.c.key == memory.key if memory.key else false()
        return self._few(
            or_(memories.c.text_hash == memory.text_hash, same_key),
            memories.c.agent == memory.scope.agent,
            memories.c.id != memory.id,
            memories.c.state != Status.SUPERSEDED.value,
        )

    def slots_written_since(self, card: MemoryRecord, since: datetime) -> set[str]:
        """The slots (keys and uris) that were written while this card was in the trash or the archive.

        Those writes would have corrected the card if it had been live.
        """
        c = memories.c
        later = (c.stored_at >= since, c.agent == card.scope.agent, where.owned(memories, self._scope))
        keyed = select(c.key, c.kind, c.task).where(*later, c.key.is_not(None))
        fetched = select(c.source_uri, c.factuality).where(
            *later,
            c.task == card.scope.task,
            c.source_type.in_((SourceType.WEB, SourceType.FILE)),
            c.source_uri.is_not(None),
            c.key.is_(None),
            c.kind != Kind.SUMMARY,
        )
        slots = {uri_slot(uri, Factuality(how)) for uri, how in self._connection.execute(fetched.distinct())}
        for key, kind, task in self._connection.execute(keyed.distinct()):
            # A preference is stored with no task, but still shares its key with the task that stated it.
            slots.add(key_slot(key, preference=True))
            if task == card.scope.task or kind == Kind.PREFERENCE:
                slots.add(key_slot(key, preference=False))
        # The new value may have been purged as well, and left only a card of its own.
        quoting = where.labelled("quoted_slots", card.quoted_slots)
        others = self._few(where.exactly(memories, card.scope), quoting, c.id != card.id)
        items = (item for other in others if other.card for item in other.card.items)
        return slots | {item.slot for item in items if item.slot and item.occurred_at >= since}
