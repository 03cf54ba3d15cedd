"""The imports in the journal, and the chats that they brought."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import and_, delete, exists, func, or_, select, update

from memory.core.plan import Job
from memory.core.record import MemoryRecord, SourceType, Status
from memory.store.database.schema import changes, journal, memories, refusals
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.queries import OLDEST_FIRST, MemoryQueries

_MESSAGE = and_(
    memories.c.source_type == SourceType.CHAT,
    memories.c.source_record.is_not(None),
    memories.c.conversation.is_not(None),
)
# A message with its own timestamp. It may be expired or in the trash, but not superseded.
_TIMED_MESSAGE = and_(
    _MESSAGE,
    memories.c.occurred_at != memories.c.stored_at,
    memories.c.state != Status.SUPERSEDED.value,
)


@dataclass(frozen=True, slots=True)
class PastImport:
    receipt_id: str
    source: str
    at: datetime
    finished: bool  # False while it runs, and if it was interrupted.
    undone: bool
    memories: int
    is_chat: bool
    in_history: bool  # Whether the history still has the text of a memory that its undo removed.

    @property
    def state(self) -> str:
        return "undone" if self.undone else "finished" if self.finished else "unfinished"


class Imports(MemoryQueries):
    def latest(self, limit: int | None = None) -> list[PastImport]:
        """The unfinished ones first, since they are waiting for someone."""
        undone = journal.c.undone_at.is_not(None)
        query = select(journal, undone.label("undone")).where(*self._imports())
        query = query.order_by(journal.c.finished | undone, journal.c.number.desc()).limit(limit)
        return [
            PastImport(
                r.id,
                r.source or "",
                r.at,
                r.finished,
                r.undone,
                self._created(r.id),
                self._is_chat(r.id),
                bool(self.taken_back(r.id, limit=1)),
            )
            for r in self._connection.execute(query).all()
        ]

    def totals(self) -> tuple[int, int, int]:
        """For imports that were not undone: their number, the memories they made, and the unfinished ones."""
        standing = *self._imports(), journal.c.undone_at.is_(None)
        counts = select(func.count(), func.count().filter(~journal.c.finished)).where(*standing)
        imports, unfinished = self._connection.execute(counts).one()
        created = select(func.count()).where(
            changes.c.journal_id.in_(select(journal.c.id).where(*standing)),
            changes.c.version_before.is_(None),
        )
        return imports, self._connection.execute(created).scalar_one(), unfinished

    def taken_back(self, entry_id: str, limit: int | None = None) -> list[str]:
        """The memories that it stored and an undo removed, and whose text is still in the history."""
        past = changes.alias("past")
        query = select(changes.c.memory_id).where(
            changes.c.journal_id == entry_id,
            changes.c.version_before.is_(None),
            changes.c.undone,
            exists().where(past.c.memory_id == changes.c.memory_id, past.c.before.is_not(None)),
            ~exists().where(memories.c.id == changes.c.memory_id),
        )
        return list(self._connection.scalars(query.limit(limit)))

    def delete_refusals(self, started: datetime) -> int:
        """Those of the import that started then, which gave them all its time."""
        imported = or_(
            refusals.c.draft.is_(None), refusals.c.draft["source"]["record"].as_string().is_not(None)
        )
        query = delete(refusals).where(where.owned(refusals, self._scope), refusals.c.at == started, imported)
        return self._connection.execute(query).rowcount

    def is_undone(self, entry_id: str) -> bool:
        return (
            self._connection.scalar(select(journal.c.undone_at).where(journal.c.id == entry_id)) is not None
        )

    def name(self, entry_id: str, source: str) -> None:
        self._connection.execute(update(journal).where(journal.c.id == entry_id).values(source=source))

    def finish(self, source: str) -> None:
        """Mark every import of this source into this scope as finished."""
        here = where.owned(journal, self._scope), where.exactly(journal, self._scope)
        unfinished = update(journal).where(*here, journal.c.source == source, ~journal.c.finished)
        self._connection.execute(unfinished.values(finished=True))

    def _imports(self) -> tuple[Condition, ...]:
        return where.owned(journal, self._scope), journal.c.job == Job.IMPORT

    def _created(self, entry_id: str) -> int:
        created = changes.c.journal_id == entry_id, changes.c.version_before.is_(None)
        return self._connection.execute(select(func.count()).where(*created)).scalar_one()

    def _is_chat(self, entry_id: str) -> bool:
        first = select(changes.c.memory_id).where(changes.c.journal_id == entry_id).limit(1)
        query = select(memories.c.id).where(memories.c.id == first.scalar_subquery(), _MESSAGE)
        return self._connection.scalar(query) is not None


class ImportedChats(MemoryQueries):
    def live_messages(self, receipt_id: str | None = None) -> list[MemoryRecord]:
        """The live messages, in order, of the conversations that this import touched, or of all imports."""
        live = where.has_status(Status.LIVE, self._at)
        query = self._covered(_MESSAGE, live)
        if receipt_id:
            brought = select(changes.c.memory_id).where(changes.c.journal_id == receipt_id)
            conversations = select(memories.c.conversation).where(memories.c.id.in_(brought))
            query = query.where(memories.c.conversation.in_(conversations.correlate(None)))
        return self._load(query.order_by(memories.c.conversation, memories.c.position, memories.c.id))

    def files(self) -> dict[str, int]:
        """The number of timestamped messages from each file, by file name."""
        title = memories.c.source_title
        query = select(title, func.count()).where(where.covered(self._scope), _TIMED_MESSAGE)
        return dict(self._connection.execute(query.group_by(title).order_by(title)).all())

    def messages(self, file: str, *, limit: int) -> list[MemoryRecord]:
        query = self._covered(_TIMED_MESSAGE, memories.c.source_title == file)
        return self._load(query.order_by(*OLDEST_FIRST).limit(limit))
