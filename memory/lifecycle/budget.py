"""Plans the way back under the size budget: the least valuable memories go to the trash first."""

import math
from collections.abc import Collection, Sequence
from datetime import datetime

from memory.core.plan import Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Tier
from memory.core.scope import Scope
from memory.lifecycle.retiring import to_the_trash
from memory.store.retention import Retention
from memory.store.store import Transaction

_TIER_WEIGHT = {Tier.SHORT: 0.5, Tier.WORK: 0.75, Tier.LONG: 1.0}


def plan_budget(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    return tx.plan(Job.BUDGET, evictions(tx, scope, at, over_budget(tx, scope, at)), scope, at)


def over_budget(
    tx: Transaction, scope: Scope, at: datetime, *, arriving: Sequence[MemoryRecord] = ()
) -> dict[str, MemoryRecord]:
    """The memories to evict so that the live and `arriving` ones fit the budget, least valuable first."""
    policy = tx.policy
    if policy.size_budget is None:
        return {}
    tokens = tx.sizes(scope.owner, at).stats().tokens + sum(memory.tokens for memory in arriving)
    if tokens <= policy.size_budget:
        return {}
    candidates = [*Retention(tx.connection, scope.owner, at).unpinned(), *arriving]
    surplus = {}
    for memory in sorted(candidates, key=lambda memory: (_value(memory, policy, at), memory.id)):
        surplus[memory.id] = memory
        tokens -= memory.tokens
        if tokens <= policy.size_budget:
            break
    return surplus


def evictions(tx: Transaction, scope: Scope, at: datetime, surplus: Collection[str]) -> list[Group]:
    """The budget covers the whole user, but a plan for one task evicts only that task's memories."""
    covered = Retention(tx.connection, scope, at).covered_among(surplus)
    return to_the_trash(
        (covered[id_] for id_ in surplus if id_ in covered), at, reason="Over the size budget"
    )


def _value(memory: MemoryRecord, policy: Policy, at: datetime) -> float:
    idle = at - (memory.last_cited_at or memory.stored_at)
    recency = 0.5 + 0.5 * math.pow(0.5, max(idle / policy.demotion_idle, 0))
    use = 1 + math.log1p(memory.references)
    return memory.importance * (0.5 + 0.5 * memory.quality) * _TIER_WEIGHT[memory.tier] * use * recency
