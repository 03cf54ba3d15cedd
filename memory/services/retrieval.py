"""Recalling, and looking into a recall."""

from dataclasses import replace

from memory.analysis.memory_map import Map, map_around
from memory.analysis.replay import Replay, replay
from memory.core.record import Factuality, MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.trace import Filters, Trace, Verdict
from memory.retrieval.request import Request
from memory.services.base import Service
from memory.store.memories.filter_counts import Survey

_MOST_INFERENCES = 3


class RetrievalService(Service):
    """A trace names its own scope."""

    def recall(self, request: Request, scope: Scope, *, log: bool = True) -> Trace:
        """Search without renewing anything. A request that looks ahead is never logged."""
        retriever = self._workspace.retriever
        return retriever.recall_and_log(request, scope) if log else retriever.recall(request, scope)

    def recall_for_an_agent(self, request: Request, scope: Scope) -> tuple[Trace, list[MemoryRecord]]:
        """The trace with its background, and the nearest of the agent's own inferences."""
        retriever, generated = self._workspace.retriever, Filters(factualities=(Factuality.GENERATED,))
        trace = retriever.recall(request, scope)
        # Evidence that does not answer is easily passed over, so the background may repeat it.
        known = [item.memory_id for item in trace.evidence if trace.verdict is Verdict.ANSWER]
        trace = retriever.log(retriever.with_background(trace, known=known))
        with self._store.read() as tx:
            if not tx.memories(scope, trace.at).find([Status.LIVE], generated, limit=1):
                return trace, []
        nearest = retriever.recall(replace(request, filters=generated, k=_MOST_INFERENCES), scope)
        return trace, [item.memory for item in nearest.evidence]

    def replay(self, trace: Trace) -> Replay:
        """Ask a stored trace's question of today's store."""
        return replay(trace, self._store, self._workspace.retriever.recall)

    def map_around(self, trace: Trace) -> Map:
        return map_around(trace, self._store, self._workspace.models.embedder())

    def filtered_out(self, trace: Trace) -> dict[str | None, int]:
        """How many memories each of the trace's filters removes. It reads every memory of the user."""
        with self._store.read() as tx:
            return Survey(tx.connection, trace.scope, trace.at).removals(trace.filters)
