"""Plans the archiving of long-tier memories that are of low quality and are not being cited."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.text import counted
from memory.lifecycle.review.proposal import NearMiss, Proposal
from memory.store.database.store import Transaction

_NEARLY = 2 / 3  # A near miss has been idle for this share of the time that demotion needs.


def plan_demote(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    return tx.plan(Job.DEMOTE, demoting(demotions(tx, scope, at), tx, scope, at), scope, at)


def demotions(tx: Transaction, scope: Scope, at: datetime) -> list[Proposal]:
    policy = tx.policy
    return [
        Proposal(
            job=Job.DEMOTE,
            memory=memory,
            reason=f"Not cited for {counted(_idle(memory, at).days, 'day')}, quality {memory.quality:.2f}",
        )
        for memory in tx.review(scope, at).idle(policy, since=at - policy.demotion_idle)
    ]


def demoting(proposals: Sequence[Proposal], _tx: Transaction, _scope: Scope, at: datetime) -> list[Group]:
    # Archiving does not retract a memory, so a card may go on quoting it.
    return [Group(p.reason, (Change.retire(p.memory, Status.ARCHIVED, at),)) for p in proposals]


def nearly_demoted(tx: Transaction, scope: Scope, at: datetime) -> Iterator[NearMiss]:
    policy = tx.policy
    needed = policy.demotion_idle
    for memory in tx.review(scope, at).idle(policy, since=at - needed * _NEARLY):
        if (idle := _idle(memory, at)) < needed:
            yield NearMiss(Job.DEMOTE, memory, f"{idle.days} of {needed.days} days uncited", idle / needed)


def _idle(memory: MemoryRecord, at: datetime) -> timedelta:
    return at - max(memory.stored_at, memory.last_cited_at or memory.stored_at)
