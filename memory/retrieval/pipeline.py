"""Runs the stages of one recall in order, and returns what each did as a trace."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from memory.core.errors import ModelError
from memory.core.intake import admitted_query
from memory.core.plan import Job
from memory.core.policy import Policy
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.index.preview import Searchable
from memory.index.sparse import query_vector
from memory.models.interfaces import ChatModel
from memory.models.registry import Models
from memory.retrieval.cards import Embed, narrow_cards, weigh_items, widen_cards
from memory.retrieval.contender import Contender
from memory.retrieval.currency import Currency, KeptBoth, may_update
from memory.retrieval.cut import cut
from memory.retrieval.excerpts import choose_excerpts
from memory.retrieval.expansion import expand
from memory.retrieval.fusion import fuse
from memory.retrieval.gate import decide
from memory.retrieval.grading import grade
from memory.retrieval.matching import Matcher, match
from memory.retrieval.query import Query
from memory.retrieval.request import Request
from memory.retrieval.rerank import rerank
from memory.retrieval.scoring import weigh
from memory.retrieval.search import Search
from memory.retrieval.signals import observe
from memory.retrieval.stopwatch import Stopwatch
from memory.retrieval.support import judge
from memory.store.database.preview import Readable
from memory.store.memories.writes import Vector, stacked_from


@dataclass(frozen=True, slots=True)
class _Pool:
    """What the search gathered."""

    query: Query
    matcher: Matcher
    running: list[Contender]  # In fused order.
    finalists: list[Contender]
    removed: list[Contender]
    vectors: dict[str, Vector]  # Of the finalists.
    kept_both: KeptBoth


@dataclass(frozen=True, slots=True)
class Pipeline:
    store: Readable
    index: Searchable
    models: Models
    embed_pending: Callable[[], str | None]
    request: Request
    scope: Scope
    policy: Policy
    at: datetime
    planned: Mapping[str, Vector] = field(default_factory=dict)  # By text, for what a preview assumes.
    _watch: Stopwatch = field(default_factory=Stopwatch, init=False)
    _degraded: list[str] = field(default_factory=list, init=False)

    def run(self) -> Trace:
        query = admitted_query(self.request.query, what="query")
        rewordings = tuple(admitted_query(text, what="rewording") for text in self.request.rewordings)
        rewordings = self._expanded(query, rewordings)
        with self._watch.stage("embed"):
            vectors = self._embed((query, *rewordings))
        with self._watch.stage("index"):
            self.index.catch_up()
        pool = self._gather((query, *rewordings), vectors)
        ranked = self._rank(pool, vectors)

        everyone = dict.fromkeys([*ranked, *pool.running, *pool.removed])
        return Trace(
            id=new_id(),
            scope=self.scope,
            at=self.at,
            query=query,
            rewordings=rewordings,
            filters=self.request.filters,
            origin=self.request.origin,
            policy=self.policy.differences(),
            overrides=self.request.overrides,
            needs=self.request.needs,
            rerank=self.request.rerank is not False,
            gate=decide(ranked, self.request.needs, self.policy),
            candidates=tuple(contender.candidate() for contender in everyone),
            stage_ms=self._watch.stage_ms,
            degraded=tuple(self._degraded),
            memories={contender.memory.id: contender.memory for contender in everyone},
        )

    def _gather(self, texts: Sequence[str], vectors: Sequence[Vector]) -> _Pool:
        """Stages 1 to 3, in one reading of the store, and with no call to a model."""
        policy, stage = self.policy, self._watch.stage
        with self.store.read() as tx:
            memories, wanted = tx.memories(self.scope, self.at), max(policy.candidates, policy.k)
            search = Search(self.index, memories, self.scope, self.request.filters, wanted)
            with stage("dense"):
                dense = search.run(vectors)
            with stage("keyword"):
                keyword = search.run([query_vector(text) for text in texts])
            with stage("fusion"):
                found = search.contenders(dense, keyword)
                query = Query.read(texts[0], self.scope.user, [c.memory for c in _running(found)])
                matcher = match(query.text, _running(found))
                narrow_cards(_running(found), search.live_originals(found), query, matcher, policy)
                found += search.companions(fuse(_running(found), query, policy)[: self._depth], found)
                if vectors:
                    search.measure(_running(found), vectors[0])
                running = fuse(_running(found), query, policy)
                leaders = running[: self._depth]
                finalists = leaders + may_update(leaders, running[self._depth :])
                stored = memories.vectors_of([contender.memory.id for contender in finalists])
            kept_both = tx.review(self.scope, self.at).rejected(Job.SUPERSEDE)
        planned = {c.memory.id: stacked_from(self.planned, c.memory) for c in finalists if self.planned}
        stored |= {id_: rows for id_, rows in planned.items() if rows is not None}
        return _Pool(query, matcher, running, finalists, [c for c in found if c.fate], stored, kept_both)

    def _rank(self, pool: _Pool, vectors: Sequence[Vector]) -> list[Contender]:
        """Stages 4 to 10, for the finalists."""
        finalists, vector = pool.finalists, vectors[0] if vectors else None
        embed: Embed = self._embed_parts if vectors else lambda _: []
        with self._watch.stage("rerank"):
            choose_excerpts(finalists, pool.matcher, vector, pool.vectors)
            if vector is not None:
                weigh_items(finalists, vector, embed)
            self._rerank(pool.query, finalists)
        with self._watch.stage("score"):
            observe(finalists, pool.query, pool.matcher, embed)
            judge(finalists, self.models.identity, pool.query.language)
        self._grade(pool.query, finalists)
        with self._watch.stage("score"):
            weigh(finalists, self.policy, self.at)
            Currency(pool.query, pool.kept_both, self.models.identity, embed).settle(finalists)
            widen_cards(finalists)
            return cut(finalists, k=self.policy.k, token_budget=self.policy.token_budget)

    def _expanded(self, query: str, given: tuple[str, ...]) -> tuple[str, ...]:
        """Topped up to the policy's number, so a trace that is run again keeps the wordings it had."""
        wanted = self.policy.query_expansions - len(given)
        if wanted <= 0:
            return given
        with self._watch.stage("expand"):
            try:
                return tuple(dict.fromkeys((*given, *expand(query, wanted, self._chat))))
            except ModelError as error:
                self._degraded.append(f"The query was not expanded. {error}")
                return given

    def _embed(self, texts: Sequence[str]) -> list[Vector]:
        try:
            embedder = self.models.embedder()
            vectors = [embedder.embed([text])[0] for text in texts]
        except ModelError as error:
            self._degraded.append(f"Searched by keyword only. {error}")
            return []
        if lacking := self.embed_pending():
            self._degraded.append(lacking)
        return vectors

    def _embed_parts(self, texts: list[str]) -> list[Vector]:
        try:
            return list(self.models.embedder().embed(texts)) if texts else []
        except ModelError as error:
            self._degraded.append(
                f"Single words and the items of cards were compared by spelling only. {error}"
            )
            return []

    def _rerank(self, query: Query, finalists: Sequence[Contender]) -> None:
        if self.request.rerank is False or not finalists:
            return
        try:
            if reranker := self.models.reranker():
                rerank(query, finalists, reranker)
        except ModelError as error:
            self._degraded.append(f"Not reranked. {error}")

    def _grade(self, query: Query, finalists: Sequence[Contender]) -> None:
        if self.request.rerank is False or not (finalists and self.policy.model_rerank):
            return
        with self._watch.stage("rerank"):
            try:
                grade(query.text, finalists, self._chat)
            except ModelError as error:
                self._degraded.append(f"Not graded by the chat model. {error}")

    @property
    def _chat(self) -> ChatModel:
        if self.models.cached_chat is None:
            raise ModelError("No chat model is set. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
        return self.models.cached_chat

    @property
    def _depth(self) -> int:
        return max(self.policy.rerank_depth, self.policy.k)


def _running(contenders: Sequence[Contender]) -> list[Contender]:
    return [contender for contender in contenders if contender.fate is None]
