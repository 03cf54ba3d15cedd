"""The list of what was applied, by which each apply can be undone, and of what the gate refused."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from memory.core.errors import NotFoundError
from memory.core.plan import Job
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.store.conditions import Condition, owned
from memory.store.rows import could_be_id, scope_columns
from memory.store.schema import journal, refusals


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    job: Job
    at: datetime
    finished: bool
    undone_at: datetime | None


@dataclass(frozen=True, slots=True)
class Refusal:
    text: str
    reason: str


class Journal:
    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope

    def add(self, job: Job, at: datetime, *, finished: bool = True) -> str:
        entry_id = new_id()
        row = {"id": entry_id, "job": job, "at": at, "finished": finished, **scope_columns(self._scope)}
        self._connection.execute(insert(journal), row)
        return entry_id

    def get(self, entry_id: str) -> Entry:
        found = self._entries(journal.c.id == entry_id) if could_be_id(entry_id) else []
        if not found:
            raise NotFoundError("receipt", entry_id)
        return found[0]

    def unfinished(self) -> list[Entry]:
        """Imports that are running or were interrupted, to rerun or undo. The latest first."""
        return self._entries(~journal.c.finished, journal.c.undone_at.is_(None))

    def finish(self, entry_id: str) -> None:
        self._update(entry_id, finished=True)

    def mark_undone(self, entry_id: str, at: datetime) -> None:
        self._update(entry_id, undone_at=at)

    def refuse(self, refused: Sequence[Refusal], at: datetime) -> None:
        common = {"at": at, **scope_columns(self._scope)}
        if rows := [{"text": refusal.text, "reason": refusal.reason, **common} for refusal in refused]:
            self._connection.execute(insert(refusals), rows)

    def refusals(self, limit: int) -> list[Refusal]:
        """The latest first."""
        query = select(refusals.c.text, refusals.c.reason).where(owned(refusals, self._scope))
        rows = self._connection.execute(query.order_by(refusals.c.number.desc()).limit(limit))
        return [Refusal(*row) for row in rows]

    def _entries(self, *conditions: Condition) -> list[Entry]:
        query = select(journal).where(owned(journal, self._scope), *conditions)
        rows = self._connection.execute(query.order_by(journal.c.number.desc()))
        return [Entry(row.id, Job(row.job), row.at, row.finished, row.undone_at) for row in rows]

    def _update(self, entry_id: str, **values: object) -> None:
        query = update(journal).where(owned(journal, self._scope), journal.c.id == entry_id)
        self._connection.execute(query.values(values))
