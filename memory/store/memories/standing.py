"""The memories that hold whatever is asked: what is pinned, and what the user has said that lasts."""

from sqlalchemy import and_, or_, select

from memory.core.record import Factuality, Kind, MemoryRecord, SourceType, Tier
from memory.core.trace import Filters
from memory.store.database.schema import memories
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.queries import CURRENT, NEWEST_FIRST, MemoryQueries

_LONGEST_IMPORTED = 60  # Tokens. Another tool's memory of a person is short, and its documents are not.


class Standing(MemoryQueries):
    # For the background. These give the ids of recallable memories, the most important first.

    def pinned(self, filters: Filters, limit: int) -> list[str]:
        """Those that the tenant shares too."""
        pinned = and_(where.readable(memories, self._scope), CURRENT, memories.c.expires_at.is_(None))
        return self._ids(pinned, filters, limit)

    def stated(self, filters: Filters, limit: int) -> list[str]:
        c = memories.c
        lasting = and_(where.owned(memories, self._scope), c.tier == Tier.LONG, c.source_speaker.is_(None))
        own_words = or_(c.factuality == Factuality.OBSERVED, c.kind == Kind.SUMMARY)
        said = self._ids(and_(lasting, c.source_type == SourceType.CHAT, own_words), filters, limit)
        imported = and_(lasting, c.source_type == SourceType.DB, c.tokens <= _LONGEST_IMPORTED)
        return said + self._ids(imported, filters, limit - len(said))

    def _ids(self, which: Condition, filters: Filters, limit: int) -> list[str]:
        recallable = where.recallable(self._scope, filters, self._at)
        query = select(memories.c.id).where(which, where.STATED, ~memories.c.done, recallable)
        # A merge of names is pinned, but must not take the place of something that matters.
        query = query.where(~where.has_label("merged_names"))
        order = memories.c.importance.desc(), memories.c.id.desc()
        return list(self._connection.scalars(query.order_by(*order).limit(limit)))

    # For a brief. These give memories, the newest first, and include an agent's own inferences.

    def instructions(self, *, limit: int) -> list[MemoryRecord]:
        """What is pinned, then the user's preferences."""
        c = memories.c
        pinned = self._newest(
            where.readable(memories, self._scope), CURRENT, c.expires_at.is_(None), limit=limit
        )
        preferences = (
            m for m in self.newest(Kind.PREFERENCE, limit=limit) if not (m.pinned or m.source.speaker)
        )
        return [*pinned, *preferences][:limit]

    def newest(self, kind: Kind, *, limit: int) -> list[MemoryRecord]:
        return self._newest(
            where.owned(memories, self._scope), memories.c.kind == kind, ~memories.c.done, limit=limit
        )

    def latest_work(self, *, limit: int) -> list[MemoryRecord]:
        """Notes, findings and finished plans of this very task. Imports are not work."""
        c = memories.c
        kinds = or_(c.kind.in_([Kind.FACT, Kind.NOTE, Kind.TOOL_RESULT]), c.done)
        here = where.owned(memories, self._scope), c.task == self._scope.task
        return self._newest(*here, kinds, c.source_record.is_(None), limit=limit)

    def _newest(self, *which: Condition, limit: int) -> list[MemoryRecord]:
        recallable = where.recallable(self._scope, Filters(factualities=()), self._at)
        return self._load(self._select(*which, where.STATED, recallable).order_by(*NEWEST_FIRST).limit(limit))
