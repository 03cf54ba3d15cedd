"""Plans garbage collection: what has expired, then what is over the budget, then what is due for purging."""

from datetime import datetime

from memory.core.plan import Job, Plan
from memory.core.record import Status
from memory.core.scope import Scope
from memory.lifecycle.budget import evictions, over_budget
from memory.lifecycle.cards import summaries
from memory.lifecycle.purge import plan_purge
from memory.lifecycle.retiring import lasting, to_the_trash
from memory.store.store import Transaction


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
