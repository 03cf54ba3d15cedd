"""Plans for bulk actions on chosen memories. A memory that an action cannot take is left out, with why."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

from memory.core.plan import Change, Group, Job, Plan, Skipped
from memory.core.record import Kind, MemoryRecord, Status, Tier
from memory.core.scope import Scope
from memory.lifecycle.review.proposal import Partition
from memory.store.database.store import Transaction
from memory.store.memories.reads import Memories
from memory.writing.card_quotes import withdraw
from memory.writing.editable_fields import Edit, with_lifetime
from memory.writing.validation import checked_tags

Ids = Collection[str]
Obstacles = Mapping[str, Callable[[MemoryRecord], object]]  # Tests, keyed by the reason that is shown.

PUT_AWAY: Obstacles = {
    "What is superseded, archived or in the trash has no lifetime.": lambda m: m.retired_at
}
_HISTORY: Obstacles = {"What is superseded stays as history.": lambda m: m.status is Status.SUPERSEDED}


def sift(
    memories: Memories, ids: Ids, obstacles: Obstacles
) -> tuple[list[MemoryRecord], tuple[Skipped, ...]]:
    """Split the memories into those that pass, in the order given, and the rest, grouped by reason."""
    found = memories.by_id(ids)
    passed = []
    left_out = {"They have been purged or erased.": [id_ for id_ in ids if id_ not in found]}
    for memory in (found[id_] for id_ in dict.fromkeys(ids) if id_ in found):
        if reason := next((reason for reason, meets in obstacles.items() if meets(memory)), None):
            left_out.setdefault(reason, []).append(memory.id)
        else:
            passed.append(memory)
    return passed, tuple(Skipped(tuple(ids), reason) for reason, ids in left_out.items() if ids)


def plan_each(
    tx: Transaction,
    scope: Scope,
    at: datetime,
    memory_ids: Ids,
    *,
    reason: str,
    change: Callable[[MemoryRecord], MemoryRecord],
    unless: Obstacles,
    job: Job = Job.EDIT,
) -> Plan:
    """One group for each memory that `change` makes a difference to."""
    chosen, left_out = sift(tx.memories(scope, at), memory_ids, unless)
    groups = [Group(reason, (Change(old, new),)) for old in chosen if (new := change(old)) != old]
    return replace(tx.plan(job, groups, scope, at), left_out=left_out)


def plan_unpin(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Ids) -> Plan:
    return _plan_lifetime(tx, scope, at, memory_ids, "Its lifetime starts now", Edit(pinned=False))


def plan_retier(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Ids, tier: Tier) -> Plan:
    return _plan_lifetime(tx, scope, at, memory_ids, f"To the {tier} tier, from now", Edit(tier=tier))


def plan_tag(
    tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Ids, add: Ids = (), remove: Ids = ()
) -> Plan:
    added, removed = checked_tags(tuple(add)), checked_tags(tuple(remove))

    def tagged(memory: MemoryRecord) -> MemoryRecord:
        tags = dict.fromkeys(tag for tag in (*memory.tags, *added) if tag not in removed)
        return replace(memory, tags=checked_tags(tuple(tags)))

    reason = ", ".join([*(f"+{tag}" for tag in added), *(f"−{tag}" for tag in removed)])
    return plan_each(tx, scope, at, memory_ids, reason=reason, change=tagged, unless={})


def plan_move(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Ids, task: str | None) -> Plan:
    """With no `task`, they become visible from every task."""
    task = replace(scope, task=task).task
    arriving: dict[tuple[Scope, str], tuple[Scope, datetime]] = {}

    def moved(memory: MemoryRecord) -> MemoryRecord:
        return replace(memory, scope=replace(memory.scope, task=task))

    def clashes(memory: MemoryRecord) -> bool:
        # A key has one value in a task. The chunks of that value share where and when they were stored.
        if memory.key is None or memory.scope.task == task:
            return False
        there, value = moved(memory).scope, (memory.scope, memory.stored_at)
        first = arriving.setdefault((there, memory.key), value)
        return first != value or bool(tx.memories(there, at).current_under_key(memory.key))

    unless = {
        **_HISTORY,
        "A preference belongs to no task.": lambda m: task and m.kind is Kind.PREFERENCE,
        "Their key has another value there.": clashes,
    }
    reason = f"To the task {task}" if task else "To no task"
    return plan_each(tx, scope, at, memory_ids, reason=reason, change=moved, unless=unless)


def plan_archive(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Ids) -> Plan:
    """Archiving does not retract a memory, so a card may go on quoting it."""
    return plan_each(
        tx,
        scope,
        at,
        memory_ids,
        job=Job.DEMOTE,
        reason="Archived by hand",
        change=lambda memory: replace(memory, status=Status.ARCHIVED, retired_at=at),
        unless={**_HISTORY, "They are in the archive already.": lambda m: m.status is Status.ARCHIVED},
    )


def plan_trash_chosen(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Ids) -> Plan:
    """Trash exactly these, even one chunk of a longer text, and take their quotes off any cards."""
    memories = tx.memories(scope, at)
    unless = {**_HISTORY, "They are in the trash already.": lambda m: m.status is Status.TRASHED}
    chosen, left_out = sift(memories, memory_ids, unless)
    cards = memories.cards_by_source([memory.id for memory in chosen])
    groups = [
        Group(
            "Trashed by hand",
            tuple(withdraw(together, Status.TRASHED, memories, at))
            if any(memory.id in cards for memory in together)
            else tuple(Change.retire(memory, Status.TRASHED, at) for memory in together),
        )
        for together in _sharing_cards(chosen, cards)
    ]
    return replace(tx.plan(Job.TRASH, groups, scope, at), left_out=left_out)


def _plan_lifetime(tx: Transaction, scope: Scope, at: datetime, ids: Ids, reason: str, edit: Edit) -> Plan:
    change = partial(with_lifetime, edit=edit, policy=tx.policy, now=at)
    return plan_each(tx, scope, at, ids, reason=reason, change=change, unless=PUT_AWAY)


def _sharing_cards(
    chosen: Iterable[MemoryRecord], cards: Mapping[str, list[MemoryRecord]]
) -> Iterable[list[MemoryRecord]]:
    """Group the memories that share a card, because no row may be in two groups of a plan."""
    rows = Partition()
    for source, own in cards.items():
        for card in own:
            rows.join(source, card.id)
    together: dict[int, list[MemoryRecord]] = {}
    for memory in chosen:
        together.setdefault(id(rows.set_of(memory.id)), []).append(memory)
    return together.values()
