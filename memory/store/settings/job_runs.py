"""The last run of each scheduled job, shared by every process that has the workspace open."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select

from memory.store.database.schema import job_runs


@dataclass(frozen=True, slots=True)
class Seen:
    """How far a job has looked: it has dealt with all that happened up to this time and this change."""

    at: datetime
    change: int
    policy: str  # A digest of the policy that it went by.


_SEEN: TypeAdapter[Seen | None] = TypeAdapter(Seen | None)


@dataclass(frozen=True, slots=True)
class Run:
    at: datetime
    outcome: str  # Every user can see it, so it never holds a name or a memory's text.
    failed: bool = False
    seen: Seen | None = None


class Runs:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def latest(self) -> dict[str, Run]:
        rows = self._connection.execute(select(job_runs))
        return {
            row.job: Run(row.at, row.outcome, row.failed, _SEEN.validate_python(row.seen)) for row in rows
        }

    def record(self, job: str, run: Run) -> None:
        self._connection.execute(delete(job_runs).where(job_runs.c.job == job))
        row = {"job": job, "at": run.at, "outcome": run.outcome, "failed": run.failed}
        self._connection.execute(insert(job_runs), row | {"seen": _SEEN.dump_python(run.seen, mode="json")})
