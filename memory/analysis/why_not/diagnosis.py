"""Answers "Why not?". It renews no memory and logs no trace."""

from dataclasses import replace
from datetime import UTC, datetime, tzinfo

from memory.analysis.evidence_diff import places
from memory.analysis.replay import came_after, policy_of, request_of, was_searched
from memory.analysis.why_not.explanations import Explanation
from memory.analysis.why_not.fix_search import Prover, Steps
from memory.analysis.why_not.fix_steps import Amend, describe
from memory.analysis.why_not.lookup import Sought, find, shared_words
from memory.analysis.why_not.lost_stage import Standing, candidate_in, standing_in
from memory.analysis.why_not.ranks import true_ranks
from memory.analysis.why_not.result import Fix, Stage, WhyNot
from memory.core.clock import Clock
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError, NotFoundError
from memory.core.record import Factuality, MemoryRecord, Status, Tier
from memory.core.scope import SHARED_USER, Scope
from memory.core.text import shorten
from memory.core.trace import Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.index.interface import Index
from memory.models.registry import Models
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.store.memories.past_states import REFUSED_PREFIX, Hindsight, RefusedWrite
from memory.writing.embedding import Embedding
from memory.writing.writer import plan_store_anyway

_NO_FIX = "There is no fix."


class Inquiry:
    def __init__(
        self,
        store: Store,
        index: Index,
        models: Models,
        retriever: Retriever,
        embedding: Embedding,
        clock: Clock,
    ) -> None:
        self._store = store
        self._index = index
        self._models = models
        self._retriever = retriever
        self._embedding = embedding
        self._clock = clock

    def find(self, words: str, scope: Scope) -> list[Sought]:
        return find(words, scope, self._store, self._index, self._clock.now())

    def explain(
        self,
        recall: Request | Trace,
        scope: Scope,
        *,
        memory_id: str | None = None,
        words: str | None = None,
        zone: tzinfo = UTC,
    ) -> WhyNot:
        """Why a new or an earlier recall misses the memory that is named by its id or by its words."""
        sought = self._identify(memory_id, words, scope)
        if isinstance(recall, Trace):
            return self._ask_of(recall, sought, scope, zone)
        return self._ask(recall, sought, scope, zone)

    def _identify(self, memory_id: str | None, words: str | None, scope: Scope) -> str:
        """The id that was given, or else that of the best match for the words."""
        if memory_id is not None and words is None:
            return memory_id
        if memory_id is not None or words is None:
            raise InvalidInputError(
                "Give either a memory's id or some of its words. Only words find a refused write."
            )
        if not (found := self.find(words, scope)):
            raise InvalidInputError(
                f"No memory or refused write has the words “{shorten(words, 60)}”. "
                "Try other words, and check the tenant and the user."
            )
        return found[0].id

    def _ask(self, request: Request, memory_id: str, scope: Scope, zone: tzinfo) -> WhyNot:
        """Run the request, and explain why it did not give the memory."""
        sought = self.get(memory_id, scope, request.at)
        trace = self._retriever.recall(request, scope)
        # A fix must start from the same k and budget that lost the memory.
        again = replace(request, k=None, token_budget=None, rerank_depth=None, policy=policy_of(trace))
        return self._answer(trace, sought, again, None, zone)

    def _ask_of(self, trace: Trace, memory_id: str, scope: Scope, zone: tzinfo) -> WhyNot:
        """Explain an earlier recall: what lost the memory then, and what would retrieve it now."""
        if trace.scope.owner != scope.owner:
            raise NotFoundError("trace", trace.id)
        sought = self.get(memory_id, scope, trace.at)
        with self._store.read() as tx:
            turn = Hindsight(tx.connection, scope, trace.at).turn_of(trace)
            again = request_of(trace, tx.policy)
        ahead = trace.at if trace.at > self._clock.now() else None
        return self._answer(trace, sought, replace(again, at=ahead), turn, zone)

    def get(self, memory_id: str, scope: Scope, at: datetime | None = None) -> Sought:
        at = at or self._clock.now()
        with self._store.read() as tx:
            if isinstance(memory_id, str) and memory_id.startswith(REFUSED_PREFIX):
                return Hindsight(tx.connection, scope, at).refusal(memory_id)
            return tx.memories(scope, at).with_shared().get(memory_id)

    def _answer(
        self, trace: Trace, sought: Sought, again: Request, turn: Turn | None, zone: tzinfo
    ) -> WhyNot:
        if isinstance(sought, RefusedWrite):
            stage, explanation = Stage.REFUSED, f"The store gate refused it. {sought.reason}"
        else:
            standing = self._standing(trace, sought, turn)
            stage, explanation = standing.stage, self._explained(standing, turn, zone)
        fix, advice = None, _why_no_fix_is_tried(stage, sought, trace, turn)
        if advice is None:
            fix, advice = self._fix(self._prover(trace, sought, again, turn, zone), turn)
        return WhyNot(
            memory_id=sought.id,
            text=sought.text,
            stage=stage,
            explanation=explanation,
            fix=fix,
            advice=advice,
            trace=trace,
        )

    def _standing(self, trace: Trace, memory: MemoryRecord, turn: Turn | None) -> Standing:
        if came_after(trace, memory) and not candidate_in(trace, memory.id):
            return Standing(trace, memory, Stage.NOT_YET_STORED)
        with self._store.read() as tx:
            then = Hindsight(tx.connection, memory.scope, trace.at).as_it_was(memory)
        standing = standing_in(trace, then, self._store)
        cited = turn is None or any(citation.memory_id == memory.id for citation in turn.citations)
        if standing.stage is Stage.RETRIEVED and not cited:
            return replace(standing, stage=Stage.IGNORED)
        return standing

    def _explained(self, standing: Standing, turn: Turn | None, zone: tzinfo) -> str:
        trace, memory = standing.trace, standing.memory
        unfound = standing.stage is Stage.NOT_A_CANDIDATE and standing.candidate is None and not trace.hashed
        with self._store.read() as tx:
            replacements = Hindsight(tx.connection, memory.scope, trace.at).replacements(memory)
        ranks = true_ranks(memory.id, trace, self._index, self._models) if unfound else None
        return str(
            Explanation(standing=standing, zone=zone, turn=turn, ranks=ranks, replacements=replacements)
        )

    def _fix(self, prover: Prover, turn: Turn | None) -> tuple[Fix | None, str]:
        if not prover.start and prover.standing(()).stage is Stage.RETRIEVED:
            return None, "It needs no fix now: run again, the query gives it as evidence for an answer."
        if fix := prover.fix():
            return fix, _proven(fix)
        if not (steps := prover.furthest()):
            return None, f"{_NO_FIX} No change of a reasonable size gets it any further."
        outcome = self._explained(prover.standing(steps), turn, prover.zone)
        return None, f"{_NO_FIX} The best attempt was to {describe(steps, prover.policy)}. {outcome}"

    def _prover(
        self, trace: Trace, sought: Sought, again: Request, turn: Turn | None, zone: tzinfo
    ) -> Prover:
        now = self._clock.now()
        if isinstance(sought, RefusedWrite):
            memory, start = self._stored_anyway(sought, trace, now)
        else:
            with self._store.read() as tx:
                memory, start = tx.memories(trace.scope, now).with_shared().get(sought.id), ()
        return Prover(
            store=self._store,
            retriever=self._retriever,
            embedding=self._embedding,
            request=again,
            policy=again.policy or self._store.policy(),
            scope=trace.scope,
            memory=memory,
            start=start,
            now=now,
            zone=zone,
            in_chat=turn is not None,
            gated=turn is None or turn.intent is Intent.LOOKUP,
            quoting=turn is not None and turn.intent is Intent.LOOKUP and self._models.chat is None,
        )

    def _stored_anyway(
        self, refused: RefusedWrite, trace: Trace, now: datetime
    ) -> tuple[MemoryRecord, Steps]:
        """The memory that the refused text would become. For a long text, the chunk closest to the query."""
        with self._store.read() as tx:
            plan = plan_store_anyway(tx, trace.scope, now, draft=Draft(text=refused.text, tier=Tier.LONG))
        closest = max(plan.changes(), key=lambda change: shared_words(trace.query, change.memory.text))
        if closest.before and closest.before.status is Status.LIVE:
            return closest.before, ()  # It has been stored since.
        stored = Amend("store it anyway, as the user's own words", tuple(plan.changes()), plan.job)
        return closest.memory, (stored,)


def _why_no_fix_is_tried(stage: Stage, sought: Sought, trace: Trace, turn: Turn | None) -> str | None:
    if stage is Stage.RETRIEVED:
        return "It needs no fix."
    if stage is Stage.REPEATS:
        return "It needs no fix: the originals say the same."
    if not sought.text:
        return f"{_NO_FIX} It has no text to store."
    is_shared = isinstance(sought, MemoryRecord) and sought.scope.owner != trace.scope.owner
    if is_shared and stage in (Stage.EXPIRED, Stage.TRASHED, Stage.ARCHIVED, Stage.SUPERSEDED):
        return f"{_NO_FIX} It is shared, so only the user {SHARED_USER} can bring it back."
    if not was_searched(trace):
        return f"{_NO_FIX} Ask for it with a direct question."
    if turn and isinstance(sought, MemoryRecord) and sought.factuality is Factuality.GENERATED:
        return f"{_NO_FIX} Chat never takes a model's words as evidence. If they are true, say them yourself."
    if trace.hashed:
        return "No fix can be proven, since only a hash of the query was kept. Type the query again."
    if stage is Stage.IGNORED and turn and turn.model:
        return f"{_NO_FIX} Retrieval did its part. Ask more directly, or try another chat model."
    had_enough = (trace.gate.support or 0) >= policy_of(trace).answer_support and trace.needs is None
    if stage is Stage.GATED and had_enough and trace.verdict is Verdict.SEARCH_MORE:
        return f"{_NO_FIX} It was a follow-up, so ask it as a question that stands alone."
    return None


def _proven(fix: Fix) -> str:
    numbers, proof = places(fix.proof), fix.proof
    place = f"evidence {numbers[fix.memory_id]} of {len(numbers)}"
    result = f"Run again with this change, the query gives it as {place}"
    if proof.verdict is Verdict.ANSWER:
        ending = "and the gate answers" if fix.answered else "but the reply still quotes another"
        return f"{result}, {ending}."
    if fix.answered:  # It was a request for advice.
        return f"{result}."
    return f"{result}, but the gate still gives no answer. {proof.gate.reason}"
