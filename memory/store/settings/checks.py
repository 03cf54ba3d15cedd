"""The checks that people have saved."""

from collections.abc import Collection, Iterable
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select, update

from memory.core.check import Check
from memory.core.errors import InvalidInputError
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.store.database.schema import checks
from memory.store.memories.conditions import owned
from memory.store.memories.rows import scope_columns

MOST_CHECKS = 500  # For each user. Every preview runs one recall for each check.

_CHECK = TypeAdapter(Check)


class Checks:
    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope

    def of_the_user(self) -> dict[str, Check]:
        """The user's checks in every task, by id, oldest first."""
        query = select(checks.c.id, checks.c.body).where(owned(checks, self._scope)).order_by(checks.c.number)
        return {id_: _CHECK.validate_python(body) for id_, body in self._connection.execute(query)}

    def save(self, new: Iterable[Check], at: datetime) -> None:
        """A new check replaces a saved one with the same question, scope and filters."""
        ids = {check.identity: id_ for id_, check in self.of_the_user().items()}
        for check in new:
            body = _CHECK.dump_python(check, mode="json", exclude_defaults=True)
            if known := ids.get(check.identity):
                self._connection.execute(update(checks).where(checks.c.id == known).values(at=at, body=body))
                continue
            if len(ids) >= MOST_CHECKS:
                raise InvalidInputError(f"A user can have {MOST_CHECKS} checks. Delete some to make room.")
            ids[check.identity] = new_id()
            row = {"id": ids[check.identity], "at": at, "body": body, **scope_columns(check.scope)}
            self._connection.execute(insert(checks), row)

    def delete(self, ids: Collection[str]) -> int:
        query = delete(checks).where(owned(checks, self._scope), checks.c.id.in_(ids))
        return self._connection.execute(query).rowcount


def owners_of_checks(connection: Connection) -> list[Scope]:
    """Every user who has saved checks. A change of policy affects them all."""
    query = select(checks.c.tenant, checks.c.user).distinct()
    return [Scope(tenant=tenant, user=user) for tenant, user in connection.execute(query)]
