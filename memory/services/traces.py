"""The log of recalls."""

from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.services.base import Service
from memory.store.logs.trace_search import LoggedRecall, LogSearch, TraceLog
from memory.store.logs.watched import WatchedLog
from memory.store.memories.rows import could_be_id


class TraceService(Service):
    def get(self, trace_id: str, scope: Scope) -> Trace | None:
        """None if the user's log does not have it, or no longer does."""
        with self._store.read() as tx:
            return tx.traces(scope).by_id([trace_id]).get(trace_id) if could_be_id(trace_id) else None

    def find(self, search: LogSearch, scope: Scope, *, limit: int, offset: int = 0) -> list[LoggedRecall]:
        """The latest first."""
        with self._store.read_logs() as tx:
            return TraceLog(tx.connection, scope).page(search, limit=limit, offset=offset)

    def count(self, search: LogSearch, scope: Scope) -> int:
        with self._store.read_logs() as tx:
            return TraceLog(tx.connection, scope).count(search)

    def hash_queries(self, scope: Scope) -> int:
        """Replace the user's logged queries with their hashes, for good. Returns how many."""
        with self._store.write() as tx:
            return tx.traces(scope).hash_queries() + WatchedLog(tx.connection, scope).hash_queries()
