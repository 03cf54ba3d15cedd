"""Where a recall starts: it settles the policy and the time, and logs the trace."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from memory.core.arguments import check_count
from memory.core.clock import Clock, as_utc
from memory.core.mask_patterns import also_masking
from memory.core.plan import Plan
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.index.interface import Index
from memory.index.preview import Searchable, index_after
from memory.models.registry import Models
from memory.retrieval.background import BACKGROUND_BUDGET, BackgroundSearch
from memory.retrieval.model_calls import ModelCalls
from memory.retrieval.pipeline import Pipeline
from memory.retrieval.request import Request
from memory.store.database.preview import Readable, store_after
from memory.store.database.store import Store
from memory.store.memories.writes import Vector


class Retriever:
    def __init__(
        self,
        store: Store,
        index: Index,
        models: Models,
        clock: Clock,
        embed_pending: Callable[[], str | None],
    ) -> None:
        self._store = store
        self._index = index
        self._models = models
        self._embed_pending = embed_pending
        self._clock = clock
        self.on_logged: Callable[[Trace], None] = lambda _: None

    def recall(self, request: Request, scope: Scope) -> Trace:
        """Search, and change nothing."""
        return self._recall(self._store, self._index, {}, request, scope)

    @contextmanager
    def assuming(
        self, plan: Plan, vectors: Mapping[str, Vector]
    ) -> Iterator[Callable[[Request, Scope], Trace]]:
        """A `recall` that sees the plan as applied. `vectors` are those of its new texts."""
        with store_after(plan, self._store) as store, index_after(plan, self._index, vectors) as index:
            yield partial(self._recall, store, index, vectors)

    def recall_and_log(self, request: Request, scope: Scope) -> Trace:
        trace = self.recall(request, scope)
        return trace if request.at else self.log(trace)  # Looking ahead leaves nothing behind.

    def with_background(
        self, trace: Trace, *, known: Collection[str], budget: int = BACKGROUND_BUDGET
    ) -> Trace:
        """`known` are the memories that the caller passes on anyway."""
        check_count("background budget", budget)
        search = BackgroundSearch(self._store, self._index, ModelCalls(self._models, self._embed_pending))
        return search.add_to(trace, known=known, budget=budget)

    def log(self, trace: Trace) -> Trace:
        """The trace is written behind the caller, and can be read by its id at once."""
        self._store.log(trace)
        self.on_logged(trace)
        return trace

    def _recall(
        self,
        store: Readable,
        index: Searchable,
        planned: Mapping[str, Vector],
        request: Request,
        scope: Scope,
    ) -> Trace:
        saved = self._store.policy()
        policy = request.policy or saved
        if request.overrides:
            policy = policy.changed(**request.overrides)
        at = as_utc(request.at) if request.at else self._clock.now()
        with also_masking(saved.mask_patterns):
            models = ModelCalls(self._models, self._embed_pending)
            return Pipeline(store, index, models, request, scope, policy, at, planned).run()
