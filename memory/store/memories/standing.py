"""The memories that hold whatever is asked: what is pinned, and what the user has said that lasts."""

from sqlalchemy import and_, or_, select

from memory.core.record import Factuality, Kind, SourceType, Tier
from memory.core.trace import Filters
from memory.store.database.schema import memories
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.queries import CURRENT, MemoryQueries

_LONGEST_IMPORTED = 60  # Tokens. Another tool's memory of a person is short, and its documents are not.


class Standing(MemoryQueries):
    """Each gives the ids of recallable memories, the most important first."""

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
