"""What holds for the whole workspace: its policy, and who has memories in it."""

from typing import Any

from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.services.base import Service


class SettingsService(Service):
    _scopes: tuple[object, list[Scope]] = (None, [])

    def policy(self) -> Policy:
        return self._store.policy()

    def change_policy(self, /, **changes: Any) -> None:
        """Set only these rules, so that one which someone else has just changed stays changed."""
        with self._store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(**changes))

    def users(self) -> list[Scope]:
        """Every tenant and user."""
        with self._store.read() as tx:
            return tx.settings.owners()

    def scopes(self) -> list[Scope]:
        """Every tenant, user, agent and task. It reads a whole index, so it is cached until a write."""
        with self._store.read() as tx:
            listed_after, scopes = self._scopes
            if listed_after != (latest := (tx.feed.end(), tx.settings.last_asked())):
                self._scopes = latest, (scopes := tx.settings.scopes())
        return list(scopes)
