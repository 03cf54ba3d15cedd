"""One recall, top to bottom. Each stage is a function from values to values, and the result is a trace.

read the question → embed → search (meaning, words, time, names) → fuse
→ narrow the finalists → rerank → support → score → currency, or all → chains → cut → gate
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
from memory.core.trace import Fate, Hit, Trace, Wants
from memory.index.preview import Searchable
from memory.index.sparse import query_vector
from memory.retrieval.cards import narrow_cards, weigh_items, widen_cards
from memory.retrieval.chains import MOST_LINKS, chained, joined, new_names
from memory.retrieval.currency import Currency, KeptBoth, may_update
from memory.retrieval.cut import cut
from memory.retrieval.excerpts import narrow
from memory.retrieval.fusion import fuse
from memory.retrieval.gate import decide, noting_a_cut
from memory.retrieval.matching import Matcher
from memory.retrieval.model_calls import ModelCalls
from memory.retrieval.passage import Finalist, Passage
from memory.retrieval.query import Query
from memory.retrieval.question import Question
from memory.retrieval.request import Request
from memory.retrieval.scoring import relevance, score
from memory.retrieval.search import Found, Search, from_index
from memory.retrieval.several import gather_all, settle_wants
from memory.retrieval.signals import observe
from memory.retrieval.stopwatch import Stopwatch
from memory.retrieval.support import support_of
from memory.retrieval.timing import TIMING_WEIGHTS, timing_of, with_delay
from memory.store.database.preview import Readable
from memory.store.database.store import Transaction
from memory.store.memories.candidates import CandidateRow, Candidates, LazyMemories
from memory.store.memories.writes import Vector, stacked_from

_DEEPER = 2
_MOST_NAMED = 2
_CLOSEST = 3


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
        question = Question.read(asked, self.at)
        rewordings = tuple(admitted_query(text, what="rewording") for text in request.rewordings)
        # Topped up, so a trace that is run again keeps the wordings it had.
        if (wanted := policy.query_expansions - len(rewordings)) > 0:
            with stage("expand"):
                rewordings = tuple(dict.fromkeys((*rewordings, *self.models.expand(asked, wanted))))
        with stage("embed"):
            vectors = self.models.embed_query((question.topic, *rewordings))
        with stage("index"):
            self.index.catch_up()
        with self.store.read() as tx:  # One reading of the store, with no call to a model.
            search, found = self._search(tx, question, rewordings, vectors)
            with stage("fusion"):
                pool = self._fuse(
                    tx, search, found, Query.read(asked, question, self.scope.user, found.running), vectors
                )
        if vectors and pool.query.text != question.topic:  # It names the user, whom their memories call "I".
            vectors = self.models.embed_parts([pool.query.text]) or vectors
        finalists = self._choose(pool, self._judge(pool, vectors[0] if vectors else None))

        candidates = {finalist.id: finalist.candidate for finalist in finalists}
        others = [id_ for id_ in (*pool.fused, *pool.found.removed) if id_ not in candidates]
        trace = Trace(
            id=new_id(),
            scope=self.scope,
            at=self.at,
            query=asked,
            rewordings=rewordings,
            period=question.period,
            wants=pool.query.wants,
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
        return noting_a_cut(trace)

    def _search(
        self, tx: Transaction, question: Question, rewordings: Sequence[str], vectors: Sequence[Vector]
    ) -> tuple[Search, Found]:
        scope, filters, memories = self.scope, self.request.filters, tx.memories(self.scope, self.at)
        candidates = Candidates(
            tx.connection, scope, filters, self.at, replaced_too=question.wants is Wants.EARLIER
        )
        search = Search(
            candidates, partial(memories.recallable_ids, filters), max(self.policy.candidates, self.policy.k)
        )
        sources = {
            "dense": from_index(self.index, scope, vectors),
            "keyword": from_index(
                self.index, scope, [query_vector(text) for text in (question.keywords, *rewordings)]
            ),
        }
        hits = {}
        for name, source in sources.items():
            with self._watch.stage(name):
                hits[name] = search.best_of(source)
        with self._watch.stage("fusion"):
            if question.period:
                ids = memories.said_in(with_delay(question.period), filters)
                hits["time"] = search.among(sources["dense" if vectors else "keyword"], ids)
            return search, search.load(hits)

    def _fuse(
        self, tx: Transaction, search: Search, found: Found, query: Query, vectors: Sequence[Vector]
    ) -> _Pool:
        """Twice: the leaders of the first order bring more candidates with them."""
        matcher = Matcher(query.text, {row.id: row.terms for row in found.running})
        cards = narrow_cards(found.running, search.live_originals(found), query, matcher, self.policy)
        repeating = {row.id: Fate.REPEATS for row in found.running if row.is_card and row.id not in cards}
        found = replace(found, removed={**found.removed, **repeating})
        blend = partial(fuse, matcher=matcher, cards=cards, query=query, policy=self.policy)

        cosines = self._cosines(found, vectors, {})
        leaders = [found.rows[id_] for id_ in blend(found, cosines)][: self._depth(Wants.ONE)]
        query = settle_wants(query, leaders)
        found = found.adding(search.companions(leaders))
        if query.wants is Wants.ONE and (names := new_names(leaders, query)):
            by_name = [from_index(self.index, self.scope, [query_vector(name)]) for name in names]
            rows, hits = search.naming(by_name, MOST_LINKS)
            found = found.adding(rows, names=hits)
        fused = blend(found, self._cosines(found, vectors, cosines))
        return _Pool(
            query, matcher, found, cards, fused, tx.review(self.scope, self.at).rejected(Job.SUPERSEDE)
        )

    def _judge(self, pool: _Pool, vector: Vector | None) -> list[Finalist]:
        """Read the few that lead, and give each its support and its score."""
        query, policy, stage = pool.query, self.policy, self._watch.stage
        with stage("rerank"):
            running, depth = [pool.found.rows[id_] for id_ in pool.fused], self._depth(query.wants)
            leaders, rest = running[:depth], running[depth:]
            named = [row for row in rest if row.id in pool.found.hits.get("names", ())][:_MOST_NAMED]
            # Shared words and neighbours can crowd out a paraphrase, which only the dense search finds.
            closest_ids = list(pool.found.hits["dense"])[:_CLOSEST]
            closest = [row for row in rest if row.id in closest_ids]
            passages = [
                pool.cards.get(row.id) or narrow(row, pool.matcher, vector, self._vectors_of(row))
                for row in dict.fromkeys(leaders + may_update(leaders, rest, pool.fused) + named + closest)
            ]
            passages = weigh_items(passages, vector, self.models.embed_parts)
            logits = self._rerank(query, passages)
            # The gate was fitted without the chat model, so its grades move only the ranks.
            grades = self.request.rerank is not False and policy.model_rerank
            ranks = self.models.grade(query, passages, logits) if grades else logits
        with stage("score"):
            finalists, long = (
                [],
                2 * sum(bool(p.excerpt and not p.memory.card) for p in passages) > len(passages),
            )
            for passage, signals in observe(
                passages, logits, query, pool.matcher, self.models.embed_parts
            ).items():
                timing, period = timing_of(passage.judged, query)
                support = support_of(signals, self.models.identity, query.language) * TIMING_WEIGHTS[timing]
                fused, reranked = pool.fused[passage.id], ranks.get(passage.id)
                match = (
                    0.0
                    if signals.not_stated
                    else relevance(fused, reranked, support, policy, among_long_texts=long)
                )
                candidate = replace(
                    pool.found.candidate(passage.id, fused),
                    reranked=reranked,
                    signals=signals,
                    support=support,
                    score=score(passage.memory, match, policy, self.at),
                    excerpt=passage.excerpt,
                    sentence=passage.sentence,
                    timing=timing,
                    period=period,
                )
                finalists.append(Finalist(passage, candidate))
            return finalists

    def _choose(self, pool: _Pool, finalists: list[Finalist]) -> list[Finalist]:
        """Settle which of them belong together, and which fit. Best first."""
        query, policy, k = pool.query, self.policy, self.policy.k
        with self._watch.stage("score"):
            if query.wants in (Wants.ONE, Wants.EARLIER):
                currency = Currency(query, pool.kept_both, self.models.identity, self.models.embed_parts)
                finalists = currency.settle(finalists)
            else:
                finalists = gather_all(finalists, query.wants, policy)
            if query.wants is Wants.ONE and not any(f.candidate.rivals for f in finalists):
                finalists = chained(finalists, self._chains(pool, finalists), policy.answer_support)
            if query.wants in (Wants.ALL, Wants.COUNT) and self.request.k is None:
                k = max(k, sum(bool(finalist.candidate.alongside) for finalist in finalists))
            return cut(widen_cards(finalists), k=k, token_budget=policy.token_budget)

    def _chains(
        self, pool: _Pool, finalists: Sequence[Finalist]
    ) -> dict[Finalist, tuple[Finalist, Finalist]]:
        """Each chain, judged as one memory would be."""
        if not pool.found.hits.get("names") or not (pairs := joined(finalists, pool.query)):
            return {}
        logits, judged = self._rerank(pool.query, list(pairs)), {}
        for passage, signals in observe(
            list(pairs), logits, pool.query, pool.matcher, self.models.embed_parts
        ).items():
            support = support_of(signals, self.models.identity, pool.query.language)
            support *= min(TIMING_WEIGHTS[part.candidate.timing] for part in pairs[passage])
            candidate = replace(pairs[passage][0].candidate, signals=signals, support=support)
            judged[Finalist(passage, candidate)] = pairs[passage]
        return judged

    def _rerank(self, query: Query, passages: Sequence[Passage]) -> dict[str, Hit]:
        return {} if self.request.rerank is False else self.models.rerank(query, passages)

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

    def _depth(self, wants: Wants) -> int:
        """How many are judged. A question for all of something needs more."""
        return max(
            self.policy.rerank_depth * (1 if wants in (Wants.ONE, Wants.EARLIER) else _DEEPER), self.policy.k
        )
