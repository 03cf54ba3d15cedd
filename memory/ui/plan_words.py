"""What a plan does, in words."""

from collections import Counter
from collections.abc import Iterable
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
    Job.TRASH: "Trash",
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
    STORE = ("New memory", "store {}", "stored {}")
    EXPIRE = ("Expires now", "expire {}", "expired {}")
    TRASH = ("To the trash", "move {} to the trash", "moved {} to the trash")
    ARCHIVE = ("To the archive", "archive {}", "archived {}")
    REPLACE = ("Replaced", "replace {}", "replaced {}")
    RESTORE = ("Restored", "restore {}", "restored {}")
    PIN = ("Pinned", "pin {}", "pinned {}")
    UNPIN = ("Unpinned", "unpin {}", "unpinned {}")
    EXTEND = ("Extended", "extend {}", "extended {}")
    RETIER = ("New tier", "change the tier of {}", "changed the tier of {}")
    MOVE = ("Moved", "move {}", "moved {}")
    TAG = ("New tags", "change the tags of {}", "changed the tags of {}")
    PURGE = ("Purged for good", "purge {} for good", "purged {} for good")
    EDIT = ("Updated", "update {}", "updated {}")

    def __init__(self, cell: str, order: str, report: str) -> None:
        self.cell, self.order, self.report = cell, order, report


_PUT_AWAY = {Status.TRASHED: Effect.TRASH, Status.ARCHIVED: Effect.ARCHIVE, Status.SUPERSEDED: Effect.REPLACE}


def effect_of(change: Change) -> Effect:
    old, new = change.before, change.after
    if old is None:
        return Effect.CARD if change.memory.card else Effect.STORE
    if new is None:
        return Effect.PURGE
    if new.status is not old.status:
        return _PUT_AWAY.get(new.status, Effect.RESTORE)
    if new.tier is not old.tier:
        return Effect.RETIER
    if new.expires_at != old.expires_at:
        if new.expires_at is None or old.expires_at is None:
            return Effect.PIN if new.pinned else Effect.UNPIN
        return Effect.EXTEND if new.expires_at > old.expires_at else Effect.EXPIRE
    if new.scope != old.scope:
        return Effect.MOVE
    return Effect.TAG if new.tags != old.tags and new.text == old.text else Effect.EDIT


def sentence(plan: Plan, *, done: bool) -> str:
    """Such as "Make 2 cards and expire 41 memories"."""
    return of_changes(plan.changes(), done=done)


def of_changes(changes: Iterable[Change], *, done: bool) -> str:
    counts = Counter(map(effect_of, changes))
    *others, last = [
        (effect.report if done else effect.order).format(
            counted(counts[effect], "card") if effect is Effect.CARD else words.memories(counts[effect])
        )
        for effect in Effect
        if counts[effect]
    ]
    return (f"{', '.join(others)} and {last}" if others else last).capitalize()
