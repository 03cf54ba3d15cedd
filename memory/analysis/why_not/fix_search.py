"""Finds the smallest fix that works, by running the query on a preview of each attempt."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo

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
    quoting: bool = False  # The reply quotes only the best evidence, so the memory must come first.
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
        what = describe(steps, self.policy)
        return Fix(
            description=f"{what[0].upper()}{what[1:]}.",
            memory_id=self.memory.id,
            plan=self._plan(steps),
            policy=policy_changes(steps),
            filters=filter_changes(steps),
            answered=self.standing(steps).stage is Stage.RETRIEVED,
            proof=self.standing(steps).trace,
        )

    def furthest(self) -> Steps:
        """The attempt that came closest, once `fix` has found none."""
        return max(self._followed, key=lambda steps: _progress(self.standing(steps)))

    def _into_the_evidence(self) -> Steps | None:
        """If it was kept out of the search, making it evidence is a fix, even with no answer."""
        if not self.start and _ORDER.index(self.standing(()).stage) > _ORDER.index(Stage.FILTERED):
            return None
        heard = (
            steps
            for steps in self._followed
            if self.standing(steps).stage in (Stage.GATED, Stage.IGNORED) and not policy_changes(steps)
        )
        return min(heard, key=len, default=None)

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
        request = request_after(steps, self.request, self.policy)
        if (plan := self._plan(steps)) is None:
            return standing_in(self.retriever.recall(request, self.scope), self.memory, self.store)
        reworded = (change.memory for change in plan.changes() if change.changes_search_text)
        with self.retriever.assuming(plan, self.embedding.vectors(reworded)) as recall:
            trace = recall(request, self.scope)
        planned = next(change.memory for change in plan.changes() if change.memory.id == self.memory.id)
        return standing_in(trace, planned, self.store)

    def _judged(self, standing: Standing) -> Standing:
        if standing.stage is Stage.GATED and not self.gated:
            return replace(standing, stage=Stage.RETRIEVED)
        if standing.stage is Stage.RETRIEVED and self.quoting and not _would_be_quoted(standing):
            return replace(standing, stage=Stage.IGNORED)
        return standing

    def _plan(self, steps: Steps) -> Plan | None:
        if not (amendments := [step for step in steps if isinstance(step, Amend)]):
            return None
        job = next((amendment.job for amendment in amendments if amendment.job is not Job.EDIT), Job.EDIT)
        with self.store.read() as tx:
            return tx.plan(job, [as_one_group(amendments)], self.scope, self.now)


def _progress(standing: Standing) -> tuple[int, bool]:
    """How far the memory got, for comparing attempts. All the ways of being cut by k count as one stage."""
    candidate, stage = standing.candidate, standing.stage
    if candidate and candidate.fate is Fate.CUT_BY_K:
        stage = Stage.CUT_BY_K
    return _ORDER.index(stage), stage is Stage.NOT_A_CANDIDATE and candidate is not None


def _would_be_quoted(standing: Standing) -> bool:
    enough = standing.policy.answer_support
    good = (item.candidate for item in standing.trace.evidence if (item.candidate.support or 0) >= enough)
    best = next(good, None)
    return best is not None and standing.memory.id in (best.memory_id, *best.rivals)
