"""Plans garbage collection: what has expired, then what is over the size budget, then old trash."""

import math
from collections.abc import Collection, Sequence
from datetime import datetime

from memory.core.plan import Change, Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Status, Tier
from memory.core.scope import Scope
from memory.lifecycle.cards.extractive import summaries
from memory.lifecycle.forgetting.trash import lasting, to_the_trash
from memory.store.database.store import Transaction
from memory.store.memories.retention import Retention


def plan_gc(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    """The three steps take expired, live and retired memories, so no row is in two groups."""
    memories, policy = tx.memories(scope, at), tx.policy
    important = lasting(memories.quotable(Status.EXPIRED, min_importance=policy.card_importance), policy)
    offered = list(summaries(memories.outlived_by_no_card(important, policy), policy, at))
    # A new card competes for room like any other memory, and is not made if it would be the first to go.
    surplus = over_budget(tx, scope, at, arriving=[summary.card for summary in offered])
    cards = [summary for summary in offered if summary.card.id not in surplus]
    groups = (
        *to_the_trash(memories.expired(), at, reason="Expired", cards=cards),
        *evictions(tx, scope, at, surplus),
        *plan_purge(tx, scope, at).groups,
    )
    return tx.plan(Job.GC, groups, scope, at)


_TIER_WEIGHT = {Tier.SHORT: 0.5, Tier.WORK: 0.75, Tier.LONG: 1.0}


def plan_budget(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    return tx.plan(Job.BUDGET, evictions(tx, scope, at, over_budget(tx, scope, at)), scope, at)


def over_budget(
    tx: Transaction,
    scope: Scope,
    at: datetime,
    *,
    arriving: Sequence[MemoryRecord] = (),
    policy: Policy | None = None,
) -> dict[str, MemoryRecord]:
    """The memories to evict so that the live and `arriving` ones fit the budget, least valuable first."""
    policy = policy or tx.policy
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


def plan_purge(tx: Transaction, scope: Scope, at: datetime, *, everything: bool = False) -> Plan:
    """With `everything`, the whole trash goes, however new. Superseded versions still go only when old."""
    retention, policy = Retention(tx.connection, scope, at), tx.policy
    due = {
        "Purged from the trash": retention.retired(
            Status.TRASHED, by=None if everything else at - policy.trash_kept
        ),
        "Purged from the history": retention.retired(Status.SUPERSEDED, by=at - policy.history_kept),
    }
    groups = [Group(reason, (Change(memory, None),)) for reason, old in due.items() for memory in old]
    return tx.plan(Job.PURGE, groups, scope, at)
