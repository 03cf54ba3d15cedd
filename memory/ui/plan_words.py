"""What a plan does, in words."""

from collections import Counter
from enum import Enum

from memory.core.plan import Change, Job, Plan
from memory.core.record import Status
from memory.core.text import counted
from memory.ui import words

JOB_NAMES = {
    Job.REMEMBER: "Remember",
    Job.IMPORT: "Import",
    Job.RENEW: "Citation",
    Job.EDIT: "Edit",
    Job.TRASH: "Forget",
    Job.SUPERSEDE: "Replace",
    Job.GC: "GC",
    Job.SUMMARIZE: "Summarize",
    Job.PROMOTE: "Promote",
    Job.DEMOTE: "Archive",
    Job.MERGE: "Merge",
    Job.REJECT: "Reject",
    Job.BUDGET: "Size budget",
    Job.END_TASK: "End of task",
    Job.RESTORE: "Restore",
    Job.PURGE: "Purge",
}


class Effect(Enum):
    """Each as a table's cell, as an order, and as a report."""

    CARD = ("New card", "make {}", "made {}")
    EXPIRE = ("Expires now", "expire {}", "expired {}")
    TRASH = ("To the trash", "move {} to the trash", "moved {} to the trash")
    PIN = ("Pinned", "pin {}", "pinned {}")
    PURGE = ("Purged for good", "purge {} for good", "purged {} for good")
    EDIT = ("Updated", "update {}", "updated {}")

    def __init__(self, cell: str, order: str, report: str) -> None:
        self.cell, self.order, self.report = cell, order, report


def effect_of(change: Change) -> Effect:
    if change.before is None:
        return Effect.CARD
    if change.after is None:
        return Effect.PURGE
    if change.after.status is Status.TRASHED:
        return Effect.TRASH
    if change.after.expires_at == change.before.expires_at:
        return Effect.EDIT
    return Effect.PIN if change.after.pinned else Effect.EXPIRE


def sentence(plan: Plan, *, done: bool) -> str:
    """Such as "Make 2 cards and expire 41 memories"."""
    counts = Counter(map(effect_of, plan.changes()))
    *others, last = [
        (effect.report if done else effect.order).format(
            counted(counts[effect], "card") if effect is Effect.CARD else words.memories(counts[effect])
        )
        for effect in Effect
        if counts[effect]
    ]
    return (f"{', '.join(others)} and {last}" if others else last).capitalize()
