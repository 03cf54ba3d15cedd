"""Answers "Why not?". It renews no memory and logs no trace."""

from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

from memory.analysis.replay import came_after, policy_of, request_of
from memory.analysis.why_not import advice
from memory.analysis.why_not.explanations import Explanation
from memory.analysis.why_not.fix_search import Prover, Steps
from memory.analysis.why_not.fix_steps import Amend, describe
from memory.analysis.why_not.lookup import Sought, find, shared_words
from memory.analysis.why_not.lost_stage import Standing, candidate_in, lead_of, quotes_an_answer, standing_in
from memory.analysis.why_not.ranks import true_ranks
from memory.analysis.why_not.result import Fix, Stage, WhyNot
from memory.core.clock import Clock
from memory.core.errors import InvalidInputError, NotFoundError
from memory.core.record import MemoryRecord, Status, Tier
from memory.core.scope import Scope
from memory.core.text import shorten
from memory.core.trace import Trace
from memory.core.turn import Intent, Turn
from memory.index.interface import Index
from memory.models.registry import Models
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.store.memories.past_states import REFUSED_PREFIX, Hindsight, RefusedWrite
from memory.writing.embedding import Embedding
from memory.writing.writer import plan_store_anyway


class _Asked(NamedTuple):
    trace: Trace
    sought: Sought
    again: Request  # The same question, for today's store.
    turn: Turn | None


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
        as_reply: bool = False,
    ) -> WhyNot:
        """Why a new or an earlier recall misses the memory that is named by its id or by its words.

        A program reads all of its evidence, so a memory that is missing from it need only be brought in.
        With `as_reply`, as for a chat turn, a fix must also make it the one that a quoted reply leads with.
        """
        sought = self._identify(memory_id, words, scope)
        if isinstance(recall, Trace):
            asked = self._earlier(recall, sought, scope)
        else:
            asked = self._anew(recall, sought, scope)
        return self._answer(asked, zone, as_reply=as_reply)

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

    def _anew(self, request: Request, memory_id: str, scope: Scope) -> _Asked:
        sought = self.get(memory_id, scope, request.at)
        trace = self._retriever.recall(request, scope)
        # A fix must start from the same k and budget that lost the memory.
        again = replace(request, k=None, token_budget=None, rerank_depth=None, policy=policy_of(trace))
        return _Asked(trace, sought, again, None)

    def _earlier(self, trace: Trace, memory_id: str, scope: Scope) -> _Asked:
        """The cause is what lost the memory then, and the fix is what would retrieve it now."""
        if trace.scope.owner != scope.owner:
            raise NotFoundError("trace", trace.id)
        sought = self.get(memory_id, scope, trace.at)
        with self._store.read() as tx:
            turn = Hindsight(tx.connection, scope, trace.at).turn_of(trace)
            again = request_of(trace, tx.policy)
        ahead = trace.at if trace.at > self._clock.now() else None
        return _Asked(trace, sought, replace(again, at=ahead), turn)

    def get(self, memory_id: str, scope: Scope, at: datetime | None = None) -> Sought:
        at = at or self._clock.now()
        with self._store.read() as tx:
            if isinstance(memory_id, str) and memory_id.startswith(REFUSED_PREFIX):
                return Hindsight(tx.connection, scope, at).refusal(memory_id)
            return tx.memories(scope, at).with_shared().get(memory_id)

    def _answer(self, asked: _Asked, zone: tzinfo, *, as_reply: bool) -> WhyNot:
        trace, sought, _, turn = asked
        if isinstance(sought, RefusedWrite):
            stage, explanation = Stage.REFUSED, f"The store gate refused it. {sought.reason}"
        else:
            standing = self._standing(trace, sought, turn)
            stage, explanation = standing.stage, self._explained(standing, turn, zone)
        fix, what_next = None, advice.instead_of_a_fix(stage, sought, trace, turn)
        if what_next is None:
            fix, what_next = self._fix(self._prover(asked, zone, as_reply=as_reply), asked)
        return WhyNot(
            memory_id=sought.id,
            text=sought.text,
            stage=stage,
            explanation=explanation,
            fix=fix,
            advice=what_next,
            trace=trace,
        )

    def _standing(self, trace: Trace, memory: MemoryRecord, turn: Turn | None) -> Standing:
        if came_after(trace, memory) and not candidate_in(trace, memory.id):
            return Standing(trace, memory, Stage.NOT_YET_STORED)
        with self._store.read() as tx:
            then = Hindsight(tx.connection, memory.scope, trace.at).as_it_was(memory)
        standing = standing_in(trace, then, self._store)
        if turn is None or quotes_an_answer(turn):
            is_used = (lead := lead_of(trace, turn)) is not None and lead.memory_id == memory.id
        else:
            is_used = any(citation.memory_id == memory.id for citation in turn.citations)
        if standing.stage is Stage.RETRIEVED and not is_used:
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

    def _fix(self, prover: Prover, asked: _Asked) -> tuple[Fix | None, str]:
        if not prover.start:
            if asked.turn is None and prover.standing(()).stage in (Stage.GATED, Stage.RETRIEVED):
                prover = replace(prover, quoting=True)  # It is evidence already.
            if prover.standing(()).stage is Stage.RETRIEVED:
                return None, advice.needless_now(prover.standing(()))
        if fix := prover.fix():
            return fix, advice.what_it_does(fix, asked.trace)
        steps = prover.furthest()
        by_hand = advice.by_hand(prover.standing(steps))
        if not steps:
            return None, by_hand
        outcome = self._explained(prover.standing(steps), None, prover.zone)
        return None, f"The best attempt was to {describe(steps, prover.policy)}. {outcome} {by_hand}"

    def _prover(self, asked: _Asked, zone: tzinfo, *, as_reply: bool) -> Prover:
        (trace, sought, again, turn), now = asked, self._clock.now()
        scope = trace.scope
        if isinstance(sought, RefusedWrite):
            # It stays with the agent and the task that wrote it, so that is where the fix is tried.
            own = sought.scope
            scope = replace(scope, agent=own.agent or scope.agent, task=own.task or scope.task)
            memory, start = self._stored_anyway(sought, trace, now)
        else:
            with self._store.read() as tx:
                memory, start = tx.memories(scope, now).with_shared().get(sought.id), ()
        is_reply = turn.intent is Intent.LOOKUP if turn else as_reply
        return Prover(
            store=self._store,
            retriever=self._retriever,
            embedding=self._embedding,
            request=again,
            policy=again.policy or self._store.policy(),
            scope=scope,
            memory=memory,
            start=start,
            now=now,
            zone=zone,
            in_chat=turn is not None,
            gated=turn is None or turn.intent is Intent.LOOKUP,
            quoting=is_reply and self._models.chat is None,
        )

    def _stored_anyway(
        self, refused: RefusedWrite, trace: Trace, now: datetime
    ) -> tuple[MemoryRecord, Steps]:
        """The memory that the refused text would become. For a long text, the chunk closest to the query."""
        draft = replace(refused.draft, tier=refused.draft.tier or Tier.LONG)
        with self._store.read() as tx:
            plan = plan_store_anyway(tx, refused.scope, now, draft=draft)
        closest = max(plan.changes(), key=lambda change: shared_words(trace.query, change.memory.text))
        if closest.before and closest.before.status is Status.LIVE:
            return closest.before, ()  # It has been stored since.
        description = f"store it anyway, {advice.provenance(closest.memory)}"
        return closest.memory, (Amend(description, tuple(plan.changes()), plan.job),)
