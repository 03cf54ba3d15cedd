"""The journal: every applied plan, so that it can be undone, and every write that was refused."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from memory.core.draft import Draft
from memory.core.errors import NotFoundError
from memory.core.plan import Job
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.trace import Origin
from memory.store.database.schema import changes, journal, memories, refusals
from memory.store.memories.conditions import Condition, owned
from memory.store.memories.rows import could_be_id, draft_column, scope_columns

_TOO_OLD = "A change that is older than the policy's journal_kept has left the journal, and cannot be undone."


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    job: Job
    at: datetime
    finished: bool
    undone_at: datetime | None
    created: int
    changed: int
    removed: int  # Purged.
    sample: str | None  # The text of one of its memories, while any is left.


@dataclass(frozen=True, slots=True)
class Refusal:
    text: str
    reason: str
    draft: Draft | None = field(default=None, compare=False)


class Journal:
    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope

    def add(self, job: Job, at: datetime, *, finished: bool = True, origin: Origin | None = None) -> str:
        entry_id = new_id()
        row = {"id": entry_id, "job": job, "at": at, "finished": finished, **scope_columns(self._scope)}
        self._connection.execute(insert(journal), row | {"origin": origin})
        return entry_id

    def get(self, entry_id: str) -> Entry:
        found = self._entries(journal.c.id == entry_id) if could_be_id(entry_id) else []
        if not found:
            raise NotFoundError("receipt", entry_id, _TOO_OLD)
        return found[0]

    def entries(self, *, limit: int, offset: int = 0, jobs: Collection[Job] | None = None) -> list[Entry]:
        """The latest first."""
        conditions = () if jobs is None else (journal.c.job.in_(jobs),)
        return self._entries(*conditions, limit=limit, offset=offset)

    def is_in_force(self, entry_id: str) -> bool:
        """False once it has been undone, or erased with its user."""
        query = select(journal.c.id).where(journal.c.id == entry_id, journal.c.undone_at.is_(None))
        return self._connection.scalar(query) is not None

    def finish(self, entry_id: str) -> None:
        self._update(entry_id, finished=True)

    def mark_undone(self, entry_id: str, at: datetime) -> None:
        self._update(entry_id, undone_at=at)

    def refuse(self, refused: Sequence[Refusal], at: datetime, origin: Origin | None = None) -> None:
        common = {"at": at, "origin": origin, **scope_columns(self._scope)}
        if rows := [
            {"text": r.text, "reason": r.reason, "draft": r.draft and draft_column(r.draft), **common}
            for r in refused
        ]:
            self._connection.execute(insert(refusals), rows)

    def refusals(self, limit: int) -> list[Refusal]:
        """The latest first."""
        query = select(refusals.c.text, refusals.c.reason).where(owned(refusals, self._scope))
        rows = self._connection.execute(query.order_by(refusals.c.number.desc()).limit(limit))
        return [Refusal(*row) for row in rows]

    def _entries(self, *conditions: Condition, limit: int | None = None, offset: int = 0) -> list[Entry]:
        query = select(journal).where(owned(journal, self._scope), *conditions)
        rows = self._connection.execute(query.order_by(journal.c.number.desc()).limit(limit).offset(offset))
        return [
            Entry(
                row.id,
                Job(row.job),
                row.at,
                row.finished,
                row.undone_at,
                *self._counts(row.id),
                self._sample(row.id),
            )
            for row in rows.all()
        ]

    def _counts(self, entry_id: str) -> tuple[int, int, int]:
        """How many memories it created, changed and removed."""
        query = select(
            func.count(), func.count(changes.c.version_before), func.count(changes.c.version_after)
        )
        total, existed, remained = self._connection.execute(
            query.where(changes.c.journal_id == entry_id)
        ).one()
        return total - existed, existed + remained - total, total - remained

    def _sample(self, entry_id: str) -> str | None:
        text = text_as_written()
        query = select(text).select_from(changes).where(changes.c.journal_id == entry_id, text.is_not(None))
        sample: str | None = self._connection.scalar(query.order_by(changes.c.number).limit(1))
        return sample

    def _update(self, entry_id: str, **values: object) -> None:
        query = update(journal).where(owned(journal, self._scope), journal.c.id == entry_id)
        self._connection.execute(query.values(values))


def text_as_written() -> ColumnElement[str]:
    """For a row of `changes`, the text that it left: what the next change found, or else today's."""
    later = changes.alias("later")
    found_next = select(later.c.before["text"].as_string()).where(
        later.c.memory_id == changes.c.memory_id,
        later.c.number > changes.c.number,
        later.c.before.is_not(None),
    )
    today = select(memories.c.text).where(memories.c.id == changes.c.memory_id)
    texts = found_next.order_by(later.c.number).limit(1), today
    return func.coalesce(*(text.correlate(changes).scalar_subquery() for text in texts))


def taken_back(connection: Connection, owner: Scope, jobs: Collection[Job]) -> set[str]:
    """The memories that an undo of one of these jobs put back, and that have not changed since.

    A memory drops out when the job's entry is pruned from the journal.
    """
    entries = select(journal.c.id).where(owned(journal, owner), journal.c.job.in_(jobs))
    unchanged = (memories.c.id == changes.c.memory_id) & (memories.c.version == changes.c.version_before)
    query = select(changes.c.memory_id).join(memories, unchanged)
    return set(connection.scalars(query.where(changes.c.journal_id.in_(entries), changes.c.undone)))
