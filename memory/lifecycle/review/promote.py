"""Plans the move to the long tier of memories that keep proving useful."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.lifetime import is_promotable, restarted
from memory.core.plan import Change, Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Tier
from memory.core.scope import Scope
from memory.lifecycle.review.proposal import NearMiss, Proposal
from memory.store.database.store import Transaction


def plan_promote(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    """One group for each memory in the queue, so that they can be approved one by one."""
    return tx.plan(Job.PROMOTE, promoting(promotions(tx, scope, at), tx, scope, at), scope, at)


def promotions(tx: Transaction, scope: Scope, at: datetime) -> list[Proposal]:
    policy = tx.policy
    return [
        Proposal(job=Job.PROMOTE, memory=m, reason=f"Cited {m.references} times, quality {m.quality:.2f}")
        for m in _cited(tx, scope, at, policy)
        if is_promotable(m, policy)
    ]


def promoting(proposals: Sequence[Proposal], tx: Transaction, _scope: Scope, at: datetime) -> list[Group]:
    policy = tx.policy
    return [Group(p.reason, (Change(p.memory, _promoted(p.memory, policy, at)),)) for p in proposals]


def nearly_promoted(tx: Transaction, scope: Scope, at: datetime) -> Iterator[NearMiss]:
    """Memories that miss promotion on one count only: one more reference, or their quality."""
    policy = tx.policy
    references, quality = policy.promotion_references, policy.promotion_quality
    one_fewer = policy.changed(promotion_references=max(references - 1, 1))
    any_quality = policy.changed(promotion_quality=0)
    for memory in _cited(tx, scope, at, one_fewer):
        if memory.references < references and is_promotable(memory, one_fewer):
            lacks = f"{memory.references} of {references} references"
            yield NearMiss(Job.PROMOTE, memory, lacks, memory.references / references)
        elif memory.quality < quality and is_promotable(memory, any_quality):
            lacks = f"quality {memory.quality:.2f} of {quality:.2f}"
            yield NearMiss(Job.PROMOTE, memory, lacks, memory.quality / quality)


def _cited(tx: Transaction, scope: Scope, at: datetime, policy: Policy) -> list[MemoryRecord]:
    rejected = tx.review(scope, at).rejected(Job.PROMOTE)
    return [m for m in tx.memories(scope, at).often_cited(policy) if (m.id, m.id) not in rejected]


def _promoted(memory: MemoryRecord, policy: Policy, at: datetime) -> MemoryRecord:
    return restarted(replace(memory, tier=Tier.LONG, ttl=None, queued_at=None), policy, at)
