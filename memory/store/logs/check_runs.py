"""The runs of checks that a tenant keeps."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Select, delete, func, insert, select

from memory.core.check_run import CheckRun
from memory.core.scope import Scope
from memory.store.database.schema import check_runs
from memory.store.memories.conditions import owned

RUNS_KEPT = 50  # For each tenant.

_RUN = TypeAdapter(CheckRun)


class CheckRuns:
    """Those of the scope's whole tenant."""

    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope
        self._of_the_tenant = check_runs.c.tenant == scope.tenant

    def add(self, run: CheckRun) -> None:
        for user in dict.fromkeys(outcome.user for outcome in run.outcomes):
            part = replace(run, outcomes=tuple(outcome for outcome in run.outcomes if outcome.user == user))
            row = {"run_id": run.id, "tenant": self._scope.tenant, "user": user, "at": run.at}
            row |= {"failed": part.failed, "body": _RUN.dump_python(part, mode="json")}
            self._connection.execute(insert(check_runs), row)
        too_old = check_runs.c.run_id.not_in(self._latest_ids(RUNS_KEPT))
        self._connection.execute(delete(check_runs).where(self._of_the_tenant, too_old))

    def latest(self, limit: int = RUNS_KEPT) -> list[CheckRun]:
        """The latest first."""
        c, parts = check_runs.c, dict[str, list[CheckRun]]()
        query = select(c.body).where(self._of_the_tenant, c.run_id.in_(self._latest_ids(limit)))
        for part in map(_RUN.validate_python, self._connection.scalars(query.order_by(c.number))):
            parts.setdefault(part.id, []).append(part)
        return [
            replace(same[0], outcomes=tuple(outcome for part in same for outcome in part.outcomes))
            for same in reversed(parts.values())
        ]

    def delete_the_users(self, test: Callable[[str], bool]) -> None:
        """Drop the user's part of each run in which a question, or what is said of it, passes the test."""
        query = select(check_runs.c.number, check_runs.c.body).where(owned(check_runs, self._scope))
        for number, body in self._connection.execute(query).all():
            outcomes = _RUN.validate_python(body).outcomes
            if any(test(text) for outcome in outcomes for text in (outcome.question, *outcome.failures)):
                self._connection.execute(delete(check_runs).where(check_runs.c.number == number))

    def _latest_ids(self, limit: int) -> Select[Any]:
        c = check_runs.c
        query = select(c.run_id).where(self._of_the_tenant).group_by(c.run_id)
        return query.order_by(func.max(c.number).desc()).limit(limit)
