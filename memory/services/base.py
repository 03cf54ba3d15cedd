"""What every service is built on."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from memory.core.scope import Scope
from memory.services.cache import QueryCache
from memory.store.database.store import Transaction
from memory.workspace import Workspace

T = TypeVar("T")


class Service:
    """Where a method takes `at`, it answers as things will stand then. None means now."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._cache = QueryCache()

    def _moment(self, at: datetime | None = None) -> datetime:
        return self._workspace.moment(at)

    def _cached(self, key: object, scope: Scope, at: datetime, query: Callable[[Transaction], T]) -> T:
        with self._store.read() as tx:
            return self._cache.get(key, tx, scope, at, query)
