"""A person's changes to a plan before it is applied."""

from collections.abc import Collection
from dataclasses import replace

from memory.core.plan import Change, Group, Job, Plan


def amended(plan: Plan, *, dropped: Collection[str] = (), pinned: Collection[str] = ()) -> Plan:
    """The plan without its changes to the `dropped` memories, and with the `pinned` ones pinned instead.

    Dropping a new card also spares the memories that it would have summarised.
    """
    spared = {*dropped, *pinned}
    groups = (_amended(group, spared, pinned, plan.job) for group in plan.groups)
    return replace(plan, groups=tuple(group for group in groups if group.changes))


def _amended(group: Group, spared: Collection[str], pinned: Collection[str], job: Job) -> Group:
    if not any(change.memory.id in spared for change in group.changes):
        return group
    pins = [
        Change.edit(change.before, expires_at=None)
        for change in group.changes
        if change.before and change.before.id in pinned and change.before.retired_at is None
    ]
    rest = [change for change in group.changes if change.memory.id not in spared]
    made = [change.memory for change in group.changes if change.before is None]
    # A card still works with one source fewer. Half of a merge or of a replacement would be wrong.
    divisible = bool(made) and all(memory.card and memory.id not in spared for memory in made)
    still_needed = job is Job.SUMMARIZE or any(change.before for change in rest)
    return replace(group, changes=(*(rest if divisible and still_needed else ()), *pins))
