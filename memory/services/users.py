"""Which of a tenant's users are getting bad answers."""

from datetime import datetime

from memory.core.scope import Scope
from memory.services.base import Service
from memory.store.logs.users import BadTurn, Users, UserSummary


class UserService(Service):
    """With `all_users`, a method covers the scope's tenant. Without, it covers only the scope's user."""

    def ranked(self, scope: Scope, since: datetime, *, all_users: bool = True) -> list[UserSummary]:
        now = self._moment()
        with self._store.read_logs() as tx:
            return Users(tx.connection, scope, since, all_users=all_users).ranked(now)

    def bad_turns(self, scope: Scope, since: datetime, *, all_users: bool, limit: int) -> list[BadTurn]:
        with self._store.read_logs() as tx:
            return Users(tx.connection, scope, since, all_users=all_users).bad_turns(limit)
