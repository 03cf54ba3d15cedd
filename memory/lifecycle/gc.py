"""Plans garbage collection: expired memories go to the trash, and the important ones leave a card."""

from datetime import datetime

from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import Status
from memory.core.scope import Scope
from memory.lifecycle.cards import summaries
from memory.store.store import Transaction


def plan_gc(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    memories, policy = tx.memories(scope, at), tx.policy
    trashing = {memory.id: Change.retire(memory, Status.TRASHED, at) for memory in memories.expired()}
    important = memories.without_card(Status.EXPIRED, min_importance=policy.card_importance)
    groups = [
        # One group, so that a memory is never trashed without the card that was promised for it.
        Group(
            "Expired, and kept on a card",
            (Change.create(summary.card), *(trashing.pop(memory.id) for memory in summary.sources)),
        )
        for summary in summaries(important, policy, at)
    ]
    groups += [Group("Expired", (change,)) for change in trashing.values()]
    return tx.plan(Job.GC, groups, scope, at)
