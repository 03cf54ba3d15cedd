"""One recall, top to bottom. Each stage is a function from values to values, and the result is a trace.

embed → search each source → fuse → narrow the finalists → rerank → support → score → currency → cut → gate
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from memory.core.intake import admitted_query
from memory.core.plan import Job
from memory.core.policy import Policy
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.trace import Fate, Hit, Trace
from memory.index.preview import Searchable
from memory.index.sparse import query_vector
from memory.retrieval.cards import narrow_cards, weigh_items, widen_cards
from memory.retrieval.currency import Currency, KeptBoth, may_update
from memory.retrieval.cut import cut
from memory.retrieval.excerpts import narrow
from memory.retrieval.fusion import fuse
from memory.retrieval.gate import decide
from memory.retrieval.matching import Matcher
from memory.retrieval.model_calls import ModelCalls
from memory.retrieval.passage import Finalist, Passage
from memory.retrieval.query import Query
from memory.retrieval.request import Request
from memory.retrieval.scoring import relevance, score
from memory.retrieval.search import Found, Search, from_index
from memory.retrieval.signals import observe
from memory.retrieval.stopwatch import Stopwatch
from memory.retrieval.support import support_of
from memory.store.database.preview import Readable
from memory.store.memories.candidates import CandidateRow, Candidates, LazyMemories
from memory.store.memories.writes import Vector, stacked_from


@dataclass(frozen=True, slots=True)
class _Pool:
    """What one reading of the store gathered."""

    query: Query
    matcher: Matcher
    found: Found
    cards: Mapping[str, Passage]
    fused: Mapping[str, Hit]  # Best first.
    kept_both: KeptBoth


@dataclass(frozen=True, slots=True)
class Pipeline:
    store: Readable
    index: Searchable
    models: ModelCalls
    request: Request
    scope: Scope
    policy: Policy
    at: datetime
    planned: Mapping[str, Vector] = field(default_factory=dict)  # By text, for what a preview assumes.
    _watch: Stopwatch = field(default_factory=Stopwatch, init=False)

    def run(self) -> Trace:
        request, policy, stage = self.request, self.policy, self._watch.stage
        asked = admitted_query(request.query, what="query")
        rewordings = tuple(admitted_query(text, what="rewording") for text in request.rewordings)
        # Topped up, so a trace that is run again keeps the wordings it had.
        if (wanted := policy.query_expansions - len(rewordings)) > 0:
            with stage("expand"):
                rewordings = tuple(dict.fromkeys((*rewordings, *self.models.expand(asked, wanted))))
        with stage("embed"):
            vectors = self.models.embed_query((asked, *rewordings))
        with stage("index"):
            self.index.catch_up()

        pool = self._gather((asked, *rewordings), vectors)
        finalists = self._rank(pool, vectors[0] if vectors else None)

        candidates = {finalist.id: finalist.candidate for finalist in finalists}
        others = [id_ for id_ in (*pool.fused, *pool.found.removed) if id_ not in candidates]
        return Trace(
            id=new_id(),
            scope=self.scope,
            at=self.at,
            query=asked,
            rewordings=rewordings,
            filters=replace(request.filters, where=tuple(each.masked() for each in request.filters.where)),
            origin=request.origin,
            policy=policy.differences(),
            overrides=request.overrides,
            needs=request.needs,
            rerank=request.rerank is not False,
            gate=decide(finalists, request.needs, policy),
            candidates=(*candidates.values(), *(pool.found.candidate(n, pool.fused.get(n)) for n in others)),
            stage_ms=self._watch.stage_ms,
            degraded=tuple(self.models.problems),
            memories=LazyMemories(pool.found.rows),
        )

    def _gather(self, texts: Sequence[str], vectors: Sequence[Vector]) -> _Pool:
        """Search and fuse, in one reading of the store, and with no call to a model."""
        scope, filters, policy, stage = self.scope, self.request.filters, self.policy, self._watch.stage
        sources = {
            "dense": from_index(self.index, scope, vectors),
            "keyword": from_index(self.index, scope, [query_vector(text) for text in texts]),
        }
        with self.store.read() as tx:
            allowed = partial(tx.memories(scope, self.at).recallable_ids, filters)
            candidates = Candidates(tx.connection, scope, filters, self.at)
            search, hits = Search(candidates, allowed, max(policy.candidates, policy.k)), {}
            for name, source in sources.items():
                with stage(name):
                    hits[name] = search.best_of(source)
            with stage("fusion"):
                found = search.load(hits)
                query = Query.read(texts[0], scope.user, found.running)
                matcher = Matcher(query.text, {row.id: row.terms for row in found.running})
                cards = narrow_cards(found.running, search.live_originals(found), query, matcher, policy)
                repeating = {
                    row.id: Fate.REPEATS for row in found.running if row.is_card and row.id not in cards
                }
                found = replace(found, removed={**found.removed, **repeating})
                coverage = (
                    cards[row.id].coverage if row.is_card else matcher.of(row.id) for row in found.running
                )
                blend = partial(
                    fuse, best_coverage=max(coverage, default=0.0), cards=cards, query=query, policy=policy
                )

                cosines = self._cosines(found, vectors, {})
                leaders = [found.rows[id_] for id_ in blend(found, cosines)][: self._depth]
                found = found.adding(
                    {n: row for n, row in search.companions(leaders).items() if not row.is_card}
                )
                fused = blend(found, self._cosines(found, vectors, cosines))
                return _Pool(
                    query, matcher, found, cards, fused, tx.review(scope, self.at).rejected(Job.SUPERSEDE)
                )

    def _rank(self, pool: _Pool, vector: Vector | None) -> list[Finalist]:
        """Judge the few that lead. Best first."""
        query, policy, models, stage = pool.query, self.policy, self.models, self._watch.stage
        embed, reranks = (
            models.embed_parts if vector is not None else lambda _: [],
            self.request.rerank is not False,
        )
        with stage("rerank"):
            running = [pool.found.rows[id_] for id_ in pool.fused]
            leaders = running[: self._depth]
            passages = [
                pool.cards.get(row.id) or narrow(row, pool.matcher, vector, self._vectors_of(row))
                for row in leaders + may_update(leaders, running[self._depth :], pool.fused)
            ]
            passages = weigh_items(passages, vector, embed)
            logits = models.rerank(query, passages) if reranks else {}
            # The gate was fitted without the chat model, so its grades move only the ranks.
            ranks = models.grade(query, passages, logits) if reranks and policy.model_rerank else logits
        with stage("score"):
            finalists = []
            for passage, signals in observe(passages, logits, query, pool.matcher, embed).items():
                fused, reranked = pool.fused[passage.id], ranks.get(passage.id)
                support = support_of(signals, models.identity, query.language)
                match = 0.0 if signals.not_stated else relevance(fused, reranked, support, policy)
                candidate = replace(
                    pool.found.candidate(passage.id, fused),
                    reranked=reranked,
                    signals=signals,
                    support=support,
                    score=score(passage.memory, match, policy, self.at),
                    excerpt=passage.excerpt,
                    sentence=passage.sentence,
                )
                finalists.append(Finalist(passage, candidate))
            finalists = Currency(query, pool.kept_both, models.identity, embed).settle(finalists)
            return cut(widen_cards(finalists), k=policy.k, token_budget=policy.token_budget)

    def _cosines(
        self, found: Found, vectors: Sequence[Vector], known: Mapping[str, float]
    ) -> dict[str, float]:
        """Also of what the dense search did not find."""
        cosines = {id_: hit.score for id_, hit in found.hits["dense"].items()} | dict(known)
        for row in found.running if vectors else ():
            if row.id not in cosines and (own := self._vectors_of(row)) is not None:
                cosines[row.id] = max((own @ vectors[0]).tolist())
        return cosines

    def _vectors_of(self, row: CandidateRow) -> Vector | None:
        planned = stacked_from(self.planned, row.memory) if self.planned else None
        return row.vectors if planned is None else planned

    @property
    def _depth(self) -> int:
        return max(self.policy.rerank_depth, self.policy.k)
