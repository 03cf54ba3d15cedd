"""Reading back the chats that were imported with their own times."""

from sqlalchemy import and_, func, select

from memory.core.record import MemoryRecord, SourceType, Status
from memory.store import conditions as where
from memory.store.queries import OLDEST_FIRST, MemoryQueries
from memory.store.schema import memories

# Whatever has become of it since, unless someone has corrected it.
_TIMED_MESSAGE = and_(
    memories.c.source_type == SourceType.CHAT,
    memories.c.source_record.is_not(None),
    memories.c.occurred_at != memories.c.stored_at,
    memories.c.state != Status.SUPERSEDED.value,
)


class ImportedChats(MemoryQueries):
    def files(self) -> dict[str, int]:
        """How many messages there are from each, by its name."""
        title = memories.c.source_title
        query = select(title, func.count()).where(where.covered(self._scope), _TIMED_MESSAGE)
        return dict(self._connection.execute(query.group_by(title).order_by(title)).all())

    def messages(self, file: str, *, limit: int) -> list[MemoryRecord]:
        query = self._covered(_TIMED_MESSAGE, memories.c.source_title == file)
        return self._load(query.order_by(*OLDEST_FIRST).limit(limit))
