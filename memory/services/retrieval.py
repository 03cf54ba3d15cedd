"""Recalling, and looking into a recall."""

from memory.analysis.memory_map import Map, map_around
from memory.analysis.replay import Replay, replay
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.retrieval.request import Request
from memory.services.base import Service
from memory.store.memories.filter_counts import Survey


class RetrievalService(Service):
    """A trace names its own scope."""

    def recall(self, request: Request, scope: Scope, *, log: bool = True) -> Trace:
        """Search without renewing anything. A request that looks ahead is never logged."""
        retriever = self._workspace.retriever
        return retriever.recall_and_log(request, scope) if log else retriever.recall(request, scope)

    def replay(self, trace: Trace) -> Replay:
        """Ask a stored trace's question of today's store."""
        return replay(trace, self._store, self._workspace.retriever.recall)

    def map_around(self, trace: Trace) -> Map:
        return map_around(trace, self._store, self._workspace.models.embedder())

    def filtered_out(self, trace: Trace) -> dict[str | None, int]:
        """How many memories each of the trace's filters removes. It reads every memory of the user."""
        with self._store.read() as tx:
            return Survey(tx.connection, trace.scope, trace.at).removals(trace.filters)
