"""Plans for a person's decision on the proposals that they were shown."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import combinations

from memory.core.pair import pair_ids
from memory.core.plan import Change, Group, Job, Plan, Skipped
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.text import shorten
from memory.lifecycle.forgetting.demote import demoting
from memory.lifecycle.review.merge import merging
from memory.lifecycle.review.promote import promoting
from memory.lifecycle.review.proposal import Proposal
from memory.lifecycle.review.supersede import superseding
from memory.store.database.store import Transaction
from memory.store.memories.reads import Memories
from memory.writing.edits import with_rewording

# Applied in this order, which loses least when one memory is in several proposals: a merge keeps a promotion.
ACCEPTING = {Job.PROMOTE: promoting, Job.SUPERSEDE: superseding, Job.MERGE: merging, Job.DEMOTE: demoting}


def plan_accept(tx: Transaction, scope: Scope, at: datetime, *, shown: Sequence[Proposal]) -> Plan:
    """The proposals must all be of one job."""
    job = shown[0].job
    standing, left_out = _standing(shown, tx.memories(scope, at))
    return replace(tx.plan(job, ACCEPTING[job](standing, tx, scope, at), scope, at), left_out=left_out)


def plan_accept_edited(tx: Transaction, scope: Scope, at: datetime, *, shown: Proposal, text: str) -> Plan:
    """Accept the proposal, and give this text to the memory that results."""
    plan = plan_accept(tx, scope, at, shown=[shown])
    if not plan:
        return plan
    (group,) = plan.groups
    kept = plan.created[0] if plan.created else shown.memory
    changes = with_rewording(group.changes, kept.id, text, tx.memories(scope, at), tx.policy, at)
    return replace(plan, groups=(replace(group, changes=changes),))


def plan_reject(
    tx: Transaction, scope: Scope, at: datetime, *, shown: Sequence[Proposal]
) -> tuple[Plan, list[Proposal]]:
    """The plan, and the proposals that it rejects.

    Every memory concerned gets a new version, even if nothing else changes. That puts the rejection in the
    journal, and makes earlier plans for those memories stale.
    """
    standing, left_out = _standing(shown, tx.memories(scope, at))
    both_true = {ids for p in standing if p.job is Job.SUPERSEDE for ids in rejected_pairs(p)}
    changes = tuple(
        Change.edit(
            m, conflicts_with=tuple(i for i in m.conflicts_with if pair_ids(m.id, i) not in both_true)
        )
        for m in {memory.id: memory for proposal in standing for memory in proposal.memories}.values()
    )
    groups = [Group("Rejected in review", changes)] if changes else []
    return replace(tx.plan(Job.REJECT, groups, scope, at), left_out=left_out), standing


def rejected_pairs(proposal: Proposal) -> list[tuple[str, str]]:
    ids = sorted(memory.id for memory in proposal.memories)
    return list(combinations(ids, 2)) or [(ids[0], ids[0])]


def _standing(shown: Sequence[Proposal], memories: Memories) -> tuple[list[Proposal], tuple[Skipped, ...]]:
    """The proposals that are still valid, with their memories reloaded, and why the others are not."""
    now = memories.by_id({memory.id for proposal in shown for memory in proposal.memories})
    standing, left_out = [], []
    for proposal in shown:
        doubts = (_overtaken(memory, now.get(memory.id), proposal.job) for memory in proposal.memories)
        if reason := next(filter(None, doubts), None):
            left_out.append(Skipped(tuple(memory.id for memory in proposal.memories), reason))
        else:
            replaces = tuple(now[memory.id] for memory in proposal.replaces)
            standing.append(replace(proposal, memory=now[proposal.memory.id], replaces=replaces))
    return standing, tuple(left_out)


def _overtaken(shown: MemoryRecord, now: MemoryRecord | None, job: Job) -> str | None:
    if now is None:
        return "One of its memories has been removed since it was shown."
    if now.status is not Status.LIVE:
        return f"“{shorten(now.text, 60)}” is {now.status} now."
    # A new citation or pin is a reason not to archive a memory, but it does not stop a merge.
    moved = now.version != shown.version if job is Job.DEMOTE else now.text != shown.text
    return f"“{shorten(now.text, 60)}” has changed since it was shown." if moved else None
