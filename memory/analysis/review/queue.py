"""The review queue: what the engine proposes, and a person's decisions on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.analysis.review.similarity_scan import Scanner
from memory.core.clock import Clock
from memory.core.pair import pair_ids
from memory.core.plan import Job, Receipt
from memory.core.record import Status
from memory.core.scope import Scope
from memory.lifecycle.forgetting.demote import demotions, nearly_demoted
from memory.lifecycle.review.decisions import (
    ACCEPTING,
    plan_accept,
    plan_accept_edited,
    plan_reject,
    rejected_pairs,
)
from memory.lifecycle.review.merge import duplicates
from memory.lifecycle.review.promote import nearly_promoted, promotions
from memory.lifecycle.review.proposal import NearMiss, Proposal
from memory.lifecycle.review.supersede import updates
from memory.store.database.store import Store
from memory.writing.apply import Applier, commit
from memory.writing.embedding import Embedding

# The cost of not deciding. In order: a wrong answer, a useful memory lost, wasted evidence, a little space.
_STAKES = {Job.SUPERSEDE: 1.0, Job.PROMOTE: 0.7, Job.MERGE: 0.65, Job.DEMOTE: 0.3}
_USES_THAT_COUNT = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Inbox:
    proposals: tuple[Proposal, ...]  # The most pressing first.
    near_misses: tuple[NearMiss, ...]  # The nearest first.
    scanned: int
    memories: int
    left_to_the_rules: int  # Pairs that the chat model failed to label.
    model_failure: str | None


class Review:
    def __init__(
        self, store: Store, scanner: Scanner, embedding: Embedding, applier: Applier, clock: Clock
    ) -> None:
        self._store = store
        self._scanner = scanner
        self._embedding = embedding
        self._applier = applier
        self._clock = clock

    def scan(self, most: int | None = None) -> bool:
        """Look up at most that many new or reworded memories. Returns whether nothing is left to do."""
        return self._scanner.scan(most)

    def prepare(self, job: str) -> None:
        """Bring the scan up to date, if this job plans from what it finds."""
        if job in (Job.MERGE, Job.SUPERSEDE):
            self._embedding.keep_up()
            self.scan()

    def inbox(self, scope: Scope, at: datetime | None = None) -> Inbox:
        """Read from SQL alone: this searches nothing and calls no model."""
        at = at or self._clock.now()
        with self._store.read() as tx:
            proposals = [
                p for find in (updates, promotions, duplicates, demotions) for p in find(tx, scope, at)
            ]
            near_misses = [*nearly_promoted(tx, scope, at), *nearly_demoted(tx, scope, at)]
            queries = tx.review(scope, at)
            (scanned, memories), left_to_the_rules = queries.scan_progress(), queries.left_to_the_rules()
        return Inbox(
            proposals=tuple(sorted(proposals, key=lambda proposal: (-_urgency(proposal), proposal.id))),
            near_misses=tuple(sorted(near_misses, key=lambda miss: -miss.progress)),
            scanned=scanned,
            memories=memories,
            left_to_the_rules=left_to_the_rules,
            model_failure=self._scanner.failure(scope) if left_to_the_rules else None,
        )

    def scan_progress(self, scope: Scope) -> tuple[int, int]:
        """How many of the scope's memories have been scanned, and how many there are."""
        now = self._clock.now()
        with self._store.read() as tx:
            return tx.review(scope, now).scan_progress()

    def accept(self, shown: Sequence[Proposal], scope: Scope) -> list[tuple[Receipt, int]]:
        """For each job among them, its receipt and how many of its proposals were accepted."""
        outcomes = []
        for job in ACCEPTING:
            if proposals := [proposal for proposal in shown if proposal.job is job]:
                with self._store.read() as tx:
                    plan = plan_accept(tx, scope, self._clock.now(), shown=proposals)
                receipt = self._applier.apply(plan, scope)
                outcomes.append((receipt, len(proposals) - len(receipt.skipped)))
        return outcomes

    def accept_edited(self, shown: Proposal, text: str, scope: Scope) -> Receipt:
        with self._store.read() as tx:
            plan = plan_accept_edited(tx, scope, self._clock.now(), shown=shown, text=text)
        return self._applier.apply(plan, scope)

    def reject(self, shown: Sequence[Proposal], scope: Scope) -> Receipt:
        """Each stays out of the queue until one of its memories is reworded, or the receipt is undone."""
        now = self._clock.now()
        with self._store.write() as tx:
            plan, rejected = plan_reject(tx, scope, now, shown=shown)
            if entry := commit(tx, plan.job, plan.groups, scope=scope, now=now):
                for job in {proposal.job for proposal in rejected}:
                    pairs = (ids for p in rejected if p.job is job for ids in rejected_pairs(p))
                    tx.review(scope, now).reject(job, pairs, entry)
        return Receipt(id=entry, job=plan.job, changed=len(plan.changed), skipped=plan.left_out)

    def possible_update(self, memory_id: str, rival_ids: Iterable[str], scope: Scope) -> Proposal | None:
        """The proposal that the latest of these replaces the rest, unless a person has settled that."""
        now = self._clock.now()
        with self._store.read() as tx:
            kept_both = tx.review(scope, now).rejected(Job.SUPERSEDE)
            open_ids = (id_ for id_ in rival_ids if pair_ids(id_, memory_id) not in kept_both)
            found = tx.memories(scope, now).by_id([memory_id, *open_ids]).values()
        live = [memory for memory in found if memory.status is Status.LIVE and not memory.card]
        if len(live) < 2 or memory_id not in {memory.id for memory in live}:
            return None
        new, *earlier = sorted(live, key=lambda memory: memory.recency, reverse=True)
        return Proposal(job=Job.SUPERSEDE, memory=new, replaces=tuple(earlier), reason="")

    def ask_the_model_again(self, scope: Scope) -> None:
        """Queue the pairs that the chat model failed to label, so that the next scan asks again."""
        with self._store.write() as tx:
            tx.review(scope, self._clock.now()).ask_again()
        self._scanner.resume()


def _urgency(proposal: Proposal) -> float:
    """The job's stakes, weighted by the importance of the memories and how often they are used."""
    importance = max(memory.importance for memory in proposal.memories)
    uses = len(proposal.replaces) + sum(memory.references for memory in proposal.memories)
    return _STAKES[proposal.job] * (1 + importance + 0.5 * min(uses / _USES_THAT_COUNT, 1))
