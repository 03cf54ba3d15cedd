"""Reading memories for the jobs that decide how long they stay."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import false, or_, true

from memory.core.record import MemoryRecord, Status, Tier
from memory.store import conditions as where
from memory.store.queries import CURRENT, OLDEST_FIRST, MemoryQueries
from memory.store.rows import in_batches
from memory.store.schema import memories

_UNPINNED = memories.c.expires_at.is_not(None)


class Retention(MemoryQueries):
    def retired(self, status: Status, *, by: datetime | None) -> list[MemoryRecord]:
        """What has had this status since `by` or before, longest first. With None, all that has it."""
        query = self._covered(memories.c.state == status.value, memories.c.retired_at <= by if by else true())
        return self._load(query.order_by(memories.c.retired_at, memories.c.id))

    def unpinned(self) -> list[MemoryRecord]:
        """The live memories that have an expiry."""
        return self._load(self._covered(where.has_status(Status.LIVE, self._at), _UNPINNED))

    def covered_among(self, ids: Collection[str]) -> dict[str, MemoryRecord]:
        queries = (self._covered(memories.c.id.in_(batch)) for batch in in_batches(list(ids)))
        return {memory.id: memory for query in queries for memory in self._load(query)}

    def working_memory(self) -> list[MemoryRecord]:
        """The unpinned short and work memories of the scope's very task, oldest first."""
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
