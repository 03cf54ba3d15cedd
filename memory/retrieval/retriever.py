"""Runs the stages of a recall in order, and returns what each did as a trace."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from memory.core.clock import Clock, as_utc
from memory.core.errors import ModelError, StoreError
from memory.core.intake import admitted_query
from memory.core.policy import Policy
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.trace import Fate, Trace
from memory.index.index import Index
from memory.index.sparse import memory_terms, query_vector
from memory.models.registry import Models
from memory.retrieval.contender import Contender
from memory.retrieval.cut import cut
from memory.retrieval.excerpts import choose_excerpts
from memory.retrieval.fusion import fuse
from memory.retrieval.gate import decide
from memory.retrieval.matching import Matcher
from memory.retrieval.request import Request
from memory.retrieval.rerank import rerank
from memory.retrieval.scoring import weigh
from memory.retrieval.search import Search
from memory.retrieval.stopwatch import Stopwatch
from memory.retrieval.support import judge
from memory.store.changes import Vector
from memory.store.store import Store

log = logging.getLogger(__name__)


class Retriever:
    def __init__(
        self, store: Store, index: Index, models: Models, clock: Clock, embed_pending: Callable[[], bool]
    ) -> None:
        self.store = store
        self.index = index
        self.models = models
        self.embed_pending = embed_pending
        self._clock = clock

    def recall(self, request: Request, scope: Scope) -> Trace:
        """Search, and change nothing."""
        limits = {"k": request.k, "token_budget": request.token_budget, "rerank_depth": request.rerank_depth}
        policy = self.store.policy().changed(**{name: n for name, n in limits.items() if n is not None})
        at = as_utc(request.at) if request.at else self._clock.now()
        return _Recall(self, request, scope, policy, at).run()

    def recall_and_log(self, request: Request, scope: Scope) -> Trace:
        trace = self.recall(request, scope)
        return trace if request.at else self.log(trace)  # Looking ahead leaves nothing behind.

    def log(self, trace: Trace) -> Trace:
        """Store the trace. An answer is worth more than its record, so failing to fails nothing."""
        try:
            with self.store.write() as tx:
                tx.traces(trace.scope).add(trace, keep=tx.policy.traces_kept)
        except StoreError as error:
            log.warning("The trace was not stored: %s", error)
        return trace


class _Recall:
    def __init__(
        self, parts: Retriever, request: Request, scope: Scope, policy: Policy, at: datetime
    ) -> None:
        self._parts = parts
        self._request = request
        self._query = admitted_query(request.query, what="query")
        self._rewordings = tuple(admitted_query(text, what="rewording") for text in request.rewordings)
        self._scope = scope
        self._policy = policy
        self._at = at
        self._watch = Stopwatch()
        self._degraded: list[str] = []

    def run(self) -> Trace:
        with self._watch.stage("embed"):
            vectors = self._embed()
        with self._watch.stage("index"):
            self._parts.index.catch_up()
        running, removed, matcher = self._gather(vectors)
        ranked = self._rank(running, matcher)
        evidence = [contender for contender in ranked if contender.fate is Fate.EVIDENCE]
        everyone = [*ranked, *(contender for contender in running if contender not in ranked), *removed]
        return Trace(
            id=new_id(),
            scope=self._scope,
            at=self._at,
            query=self._query,
            rewordings=self._rewordings,
            filters=self._request.filters,
            gate=decide(evidence, self._request.needs, self._policy),
            candidates=tuple(contender.candidate() for contender in everyone),
            stage_ms=self._watch.stage_ms,
            degraded=tuple(self._degraded),
            memories={contender.memory.id: contender.memory for contender in everyone},
        )

    def _embed(self) -> list[Vector]:
        try:
            embedder = self._parts.models.embedder()
            vectors = [embedder.embed([text])[0] for text in (self._query, *self._rewordings)]
        except ModelError as error:
            self._degraded.append(f"Searched by keyword only. {error}")
            return []
        if not self._parts.embed_pending():
            self._degraded.append("Some memories are not embedded yet, so only their words can find them.")
        return vectors

    def _gather(self, vectors: Sequence[Vector]) -> tuple[list[Contender], list[Contender], Matcher]:
        """Those in the running, in fused order, and those that a filter removed."""
        policy, stage = self._policy, self._watch.stage
        with self._parts.store.read() as tx:
            memories = tx.memories(self._scope, self._at)
            wanted = max(policy.candidates, policy.k)
            search = Search(self._parts.index, memories, self._scope, self._request.filters, wanted)
            with stage("dense"):
                dense = search.run(vectors)
            with stage("keyword"):
                keyword = search.run([query_vector(text) for text in (self._query, *self._rewordings)])
            with stage("fusion"):
                found = search.contenders(dense, keyword)
                running = [contender for contender in found if contender.fate is None]
                terms = [set(memory_terms(contender.memory)) for contender in running]
                matcher = Matcher(self._query, terms)
                for contender, its_terms in zip(running, terms, strict=True):
                    contender.coverage = matcher.coverage(its_terms)
                running += search.companions(fuse(running, policy)[: self._depth], found)
                if vectors:
                    search.measure(running, vectors[0])
                running = fuse(running, policy)
        return running, [contender for contender in found if contender.fate], matcher

    def _rank(self, running: Sequence[Contender], matcher: Matcher) -> list[Contender]:
        with self._watch.stage("rerank"):
            leaders = running[: self._depth]
            rivals = [
                c for c in running[self._depth :] if any(c.memory.disagrees_with(o.memory) for o in leaders)
            ]
            choose_excerpts([*leaders, *rivals], running, matcher)
            finalists = [contender for contender in (*leaders, *rivals) if contender.fate is None]
            self._rerank(finalists)
        with self._watch.stage("score"):
            judge(self._query, finalists, self._parts.models.choice.embedder)
            weigh(finalists, self._policy, self._at)
            return cut(finalists, k=self._policy.k, token_budget=self._policy.token_budget)

    def _rerank(self, finalists: Sequence[Contender]) -> None:
        if self._request.rerank is False or not finalists:
            return
        try:
            if reranker := self._parts.models.reranker():
                rerank(self._query, finalists, reranker)
        except ModelError as error:
            self._degraded.append(f"Not reranked. {error}")

    @property
    def _depth(self) -> int:
        return max(self._policy.rerank_depth, self._policy.k)
