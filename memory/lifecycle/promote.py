"""Plans the move to the long tier of memories that keep proving useful."""

from dataclasses import replace
from datetime import datetime

from memory.core.lifetime import is_promotable, restarted
from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import Tier
from memory.core.scope import Scope
from memory.store.store import Transaction


def plan_promote(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    """One group for each memory in the queue, so that they can be approved one by one."""
    policy = tx.policy
    groups = [
        Group(
            f"Cited {memory.references} times, quality {memory.quality:.2f}",
            (
                Change(
                    memory, restarted(replace(memory, tier=Tier.LONG, ttl=None, queued_at=None), policy, at)
                ),
            ),
        )
        for memory in tx.memories(scope, at).often_cited(policy)
        if is_promotable(memory, policy)
    ]
    return tx.plan(Job.PROMOTE, groups, scope, at)
