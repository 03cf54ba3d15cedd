"""Finds the smallest fix that works, by running the query on a preview of each attempt."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from itertools import chain

from memory.analysis.quality.checks import Recall
from memory.analysis.why_not.fix_candidates import Remedies, Remedy
from memory.analysis.why_not.fix_steps import (
    Amend,
    Step,
    as_one_group,
    describe,
    filter_changes,
    policy_changes,
    request_after,
)
from memory.analysis.why_not.lost_stage import Standing, standing_in
from memory.analysis.why_not.result import Fix, Stage
from memory.analysis.why_not.side_effects import Question, differences, other_questions
from memory.core.plan import Job, Plan
from memory.core.policy import Policy
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.trace import Fate
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.writing.embedding import Embedding

Steps = tuple[Step, ...]

_ORDER = list(Stage)


@dataclass(frozen=True, slots=True, kw_only=True)
class Prover:
    store: Store
    retriever: Retriever
    embedding: Embedding
    request: Request
    policy: Policy
    scope: Scope
    memory: MemoryRecord  # As it is stored now, or as the `start` would store it.
    start: Steps = ()
    now: datetime
    zone: tzinfo
    in_chat: bool = False
    gated: bool = True  # A request for advice is answered whatever the gate says.
    quoting: bool = False  # The memory must lead the reply, and not only be among the evidence.
    _tried: dict[Steps, Standing] = field(default_factory=dict, init=False)
    _followed: list[Steps] = field(default_factory=list, init=False)

    def fix(self) -> Fix | None:
        steps = self._completed(self.start) or self._into_the_evidence()
        if not steps:
            return None
        # A later step may do the work of an earlier one too.
        for step in steps[len(self.start) :]:
            rest = tuple(other for other in steps if other is not step)
            if self.standing(rest).stage is Stage.RETRIEVED:
                steps = rest
        what, proof = describe(steps, self.policy), self.standing(steps).trace
        with self.store.read_logs() as tx:
            others = other_questions(tx, proof) if self._plan(steps) or policy_changes(steps) else []
        return Fix(
            description=f"{what[0].upper()}{what[1:]}.",
            memory_id=self.memory.id,
            plan=self._plan(steps),
            policy=policy_changes(steps),
            filters=filter_changes(steps),
            answered=self.standing(steps).stage is Stage.RETRIEVED,
            proof=proof,
            tried_on=len(others),
            side_effects=self._side_effects(steps, others),
        )

    def _side_effects(self, steps: Steps, others: Sequence[Question]) -> tuple[str, ...]:
        before = [question.ask(self.retriever.recall, self.policy) for question in others]
        with self._assuming(self._plan(steps) if others else None) as recall:
            after = [
                question.ask(recall, self.policy.changed(**policy_changes(steps))) for question in others
            ]
        return tuple(chain.from_iterable(map(differences, others, before, after)))

    def furthest(self) -> Steps:
        """The attempt that came closest, once `fix` has found none."""
        return max(self._followed, key=lambda steps: _progress(self.standing(steps)))

    def _into_the_evidence(self) -> Steps | None:
        """If it cannot be made the answer, making it evidence is still a fix."""
        lost_at = _ORDER.index(Stage.REFUSED if self.start else self.standing(()).stage)

        def is_heard(steps: Steps) -> bool:
            stage = self.standing(steps).stage
            if stage is Stage.GATED:  # With no answer, it is not worth a change to every recall.
                return lost_at <= _ORDER.index(Stage.FILTERED) and not policy_changes(steps)
            return stage is Stage.IGNORED and lost_at < _ORDER.index(Stage.GATED)

        return min(filter(is_heard, self._followed), key=len, default=None)

    def standing(self, steps: Steps) -> Standing:
        if steps not in self._tried:
            self._tried[steps] = self._judged(self._run(steps))
        return self._tried[steps]

    def _completed(self, steps: Steps) -> Steps | None:
        """These steps, plus the fewest further steps that get the memory retrieved."""
        self._followed.append(steps)
        standing = self.standing(steps)
        if standing.stage is Stage.RETRIEVED:
            return steps
        with self.store.read() as tx:
            remedies = list(
                Remedies(
                    tx=tx,
                    standing=standing,
                    memory=self.memory,
                    now=self.now,
                    zone=self.zone,
                    in_chat=self.in_chat,
                )
            )
        found = []
        for remedy in remedies:
            if (step := self._least(remedy, steps)) and (completed := self._completed((*steps, step))):
                if len(completed) == len(steps) + 1:
                    return completed
                found.append(completed)
        return min(found, key=len, default=None)

    def _least(self, remedy: Remedy, steps: Steps) -> Step | None:
        """The smallest step of the remedy that gets the memory past the stage that now loses it."""

        def helps(step: Step) -> bool:
            return _progress(self.standing((*steps, step))) > _progress(self.standing(steps))

        is_shared = self.memory.scope.owner != self.scope.owner
        if not remedy or (is_shared and isinstance(remedy[0], Amend)):
            return None
        if helps(remedy[0]):
            return remedy[0]
        return remedy[bisect_left(remedy, True, key=helps)] if helps(remedy[-1]) else None

    def _run(self, steps: Steps) -> Standing:
        plan = self._plan(steps)
        with self._assuming(plan) as recall:
            trace = recall(request_after(steps, self.request, self.policy), self.scope)
        planned = (change.memory for change in (plan.changes() if plan else ()))
        return standing_in(
            trace, next((m for m in planned if m.id == self.memory.id), self.memory), self.store
        )

    def _assuming(self, plan: Plan | None) -> AbstractContextManager[Recall]:
        if plan is None:
            return nullcontext(self.retriever.recall)
        reworded = (change.memory for change in plan.changes() if change.changes_search_text)
        return self.retriever.assuming(plan, self.embedding.vectors(reworded))

    def _judged(self, standing: Standing) -> Standing:
        if standing.stage is Stage.GATED and not self.gated:
            return replace(standing, stage=Stage.RETRIEVED)
        if standing.stage is Stage.RETRIEVED and self.quoting and not standing.leads:
            return replace(standing, stage=Stage.IGNORED)
        return standing

    def _plan(self, steps: Steps) -> Plan | None:
        if not (amendments := [step for step in steps if isinstance(step, Amend)]):
            return None
        job = next((amendment.job for amendment in amendments if amendment.job is not Job.EDIT), Job.EDIT)
        with self.store.read() as tx:
            return tx.plan(job, [as_one_group(amendments)], self.scope, self.now)


def _progress(standing: Standing) -> tuple[int, ...]:
    """How far the memory got, for comparing attempts. All the ways of being cut by k count as one stage."""
    candidate, stage = standing.candidate, standing.stage
    if candidate and candidate.fate is Fate.CUT_BY_K:
        stage = Stage.CUT_BY_K
    was_found = stage is Stage.NOT_A_CANDIDATE and candidate is not None
    return _ORDER.index(stage), was_found, not standing.is_not_stated, not standing.newer_values
