"""Plans for changes that a person makes to one memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from memory.core.arguments import check_period, check_share
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.language.attributes import contradicts
from memory.core.lifetime import expiry, restarted
from memory.core.plan import Change, Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Status, Tier
from memory.core.scope import Scope
from memory.core.text import shorten
from memory.store.memories import Memories
from memory.store.store import Transaction
from memory.writing.compose import compose
from memory.writing.validation import check_type, checked_tags, validated
from memory.writing.withdrawal import card_corrections, withdraw


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """None leaves a field as it is."""

    text: str | None = None
    tier: Tier | None = None
    ttl: timedelta | None = None
    pinned: bool | None = None
    importance: float | None = None
    tags: tuple[str, ...] | None = None


def plan_edit(tx: Transaction, scope: Scope, now: datetime, *, memory_id: str, edit: Edit) -> Plan:
    check_period("lifetime (ttl)", edit.ttl)
    check_share("importance", edit.importance)
    if edit.pinned is not None:
        check_type("pinned", edit.pinned, bool)
    memories = tx.memories(scope, now)
    old = memories.get(memory_id)
    new = old if edit.text is None else _reworded(old, edit.text, tx.policy)
    new = replace(
        _with_lifetime(new, edit, tx.policy, now),
        importance=old.importance if edit.importance is None else edit.importance,
        tags=old.tags if edit.tags is None else checked_tags(edit.tags),
    )
    corrections: list[Change] = []
    if new.text != old.text:
        new, corrections = _without_settled_conflicts(new, memories)
        corrections += card_corrections({old.id}, memories, now)
    groups = [Group("Edited", (Change(old, new), *corrections))] if new != old else []
    return tx.plan(Job.EDIT, groups, scope, now)


def plan_trash(tx: Transaction, scope: Scope, now: datetime, *, memory_id: str) -> Plan:
    memories = tx.memories(scope, now)
    changes = withdraw([memories.get(memory_id)], Status.TRASHED, memories, now)
    return tx.plan(Job.TRASH, [Group("Forgotten by hand", tuple(changes))], scope, now)


def plan_replace(tx: Transaction, scope: Scope, now: datetime, *, old_id: str, new_id: str) -> Plan:
    """Accept a possible update: the old memory becomes the new one's history."""
    memories = tx.memories(scope, now)
    old, new = _pair(old_id, new_id, memories)
    if new.status is not Status.LIVE or old.status is Status.SUPERSEDED:
        gone = old if new.status is Status.LIVE else new
        raise InvalidInputError(f"“{shorten(gone.text, 60)}” is {gone.status}, so nothing was replaced.")
    changes = replacements([(old, new)], memories, now)
    return tx.plan(Job.SUPERSEDE, [Group("Replaced by a newer memory", changes)], scope, now)


def replacements(
    pairs: Sequence[tuple[MemoryRecord, MemoryRecord]], memories: Memories, now: datetime
) -> tuple[Change, ...]:
    """For (old, new) pairs, with one change to each row: a new memory may be the old one of another pair."""
    outdated = list({old.id: old for old, _ in pairs}.values())
    changes = {change.memory.id: change for change in withdraw(outdated, Status.SUPERSEDED, memories, now)}
    for old, new in pairs:
        after = changes[new.id].memory if new.id in changes else new
        changes[new.id] = Change(new, replace(after, supersedes=(*after.supersedes, old.id)))
    return tuple(changes.values())


def with_rewording(
    changes: Sequence[Change], memory_id: str, text: str, memories: Memories, policy: Policy, now: datetime
) -> tuple[Change, ...]:
    """The same changes, leaving one of their memories with another text."""
    by_id = {change.memory.id: change for change in changes}
    target = by_id[memory_id]
    new = _reworded(target.memory, text, policy)
    if new.text == target.memory.text:
        return tuple(changes)
    new, settled = _without_settled_conflicts(new, memories)
    rows = {change.memory.id: change for change in settled} | by_id | {memory_id: Change(target.before, new)}
    # No card may go on quoting the words that were corrected, in any of their wordings.
    corrected = {memory_id, *(id_ for id_ in new.supersedes if id_ in by_id)}
    rows |= {change.memory.id: change for change in card_corrections(corrected, memories, now)}
    return tuple(rows.values())


def _pair(old_id: str, new_id: str, memories: Memories) -> tuple[MemoryRecord, MemoryRecord]:
    if old_id == new_id:
        raise InvalidInputError("A memory cannot update itself. Give two different ids.")
    return memories.get(old_id), memories.get(new_id)


def _without_settled_conflicts(memory: MemoryRecord, memories: Memories) -> tuple[MemoryRecord, list[Change]]:
    """The reworded memory, and the changes to later ones that no longer disagree with it."""
    earlier = memories.by_id(memory.conflicts_with).values()
    standing = tuple(other.id for other in earlier if contradicts(other.text, memory.text))
    settled = [
        Change.edit(later, conflicts_with=tuple(id_ for id_ in later.conflicts_with if id_ != memory.id))
        for later in memories.current_with_label("conflicts_with", [memory.id])
        if not contradicts(memory.text, later.text)
    ]
    return replace(memory, conflicts_with=standing), settled


def _reworded(memory: MemoryRecord, text: str, policy: Policy) -> MemoryRecord:
    if memory.kind is Kind.SUMMARY:
        raise InvalidInputError("A card quotes its sources, so its text cannot be edited. Edit a source.")
    draft = Draft(
        text=text, source=memory.source, factuality=memory.factuality, occurred_at=memory.occurred_at
    )
    draft = validated(draft)
    if not draft.text:
        raise InvalidInputError("The new text is empty. Type some words, or forget the memory instead.")
    fresh, *more = compose(draft, memory.scope, policy, memory.stored_at)
    if more:
        raise InvalidInputError(
            "The new text is too long for one memory. Remember it with supersedes= instead."
        )
    reworded = replace(
        memory, text=draft.text, quality=fresh.quality, event_at=fresh.event_at, attributes=fresh.attributes
    )
    # An event that was put off must still outlive its date.
    return restarted(reworded, policy, memory.stored_at) if fresh.event_at != memory.event_at else reworded


def _with_lifetime(memory: MemoryRecord, edit: Edit, policy: Policy, now: datetime) -> MemoryRecord:
    pinned = (memory.pinned and edit.ttl is None) if edit.pinned is None else edit.pinned
    tier = edit.tier or memory.tier
    if (pinned, tier, edit.ttl) == (memory.pinned, memory.tier, None):
        return memory
    if memory.retired_at:
        raise InvalidInputError(
            f"That memory is {memory.status}, so it has no lifetime to change. Remember its text again."
        )
    # A lifetime chosen by hand starts now, and so does any cap on it.
    ttl = edit.ttl or (memory.ttl if tier is memory.tier else None)
    memory = replace(memory, tier=tier, ttl=ttl, queued_at=None if tier is Tier.LONG else memory.queued_at)
    return replace(
        memory, expires_at=None if pinned else expiry(replace(memory, stored_at=now), policy, start=now)
    )
