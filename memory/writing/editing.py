"""Plans for changes that a person makes to one memory."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from memory.core.arguments import check_period, check_share
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.lifetime import expiry
from memory.core.plan import Change, Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Status, Tier
from memory.core.scope import Scope
from memory.store.store import Transaction
from memory.writing.compose import compose
from memory.writing.validation import checked_tags, validated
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
    memories = tx.memories(scope, now)
    old = memories.get(memory_id)
    new = old if edit.text is None else _reworded(old, edit.text, tx.policy)
    new = replace(
        _with_lifetime(new, edit, tx.policy, now),
        importance=old.importance if edit.importance is None else edit.importance,
        tags=old.tags if edit.tags is None else checked_tags(edit.tags),
    )
    corrections = card_corrections({old.id}, memories, now) if new.text != old.text else []
    groups = [Group("Edited", (Change(old, new), *corrections))] if new != old else []
    return tx.plan(Job.EDIT, groups, scope, now)


def plan_trash(tx: Transaction, scope: Scope, now: datetime, *, memory_id: str) -> Plan:
    memories = tx.memories(scope, now)
    changes = withdraw([memories.get(memory_id)], Status.TRASHED, memories, now)
    return tx.plan(Job.TRASH, [Group("Forgotten by hand", tuple(changes))], scope, now)


def plan_replace(tx: Transaction, scope: Scope, now: datetime, *, old_id: str, new_id: str) -> Plan:
    """Accept a possible update: the old memory becomes the new one's history."""
    memories = tx.memories(scope, now)
    old, new = memories.get(old_id), memories.get(new_id)
    successor = Change.edit(new, supersedes=(*new.supersedes, old.id))
    changes = (successor, *withdraw([old], Status.SUPERSEDED, memories, now))
    return tx.plan(Job.SUPERSEDE, [Group("Replaced by a newer memory", changes)], scope, now)


def plan_keep_both(tx: Transaction, scope: Scope, now: datetime, *, old_id: str, new_id: str) -> Plan:
    """Reject a possible update, so that neither outranks the other."""
    pair = (old_id, new_id)
    changes = tuple(
        Change.edit(memory, conflicts_with=tuple(id_ for id_ in memory.conflicts_with if id_ not in pair))
        for memory in map(tx.memories(scope, now).get, pair)
    )
    return tx.plan(Job.EDIT, [Group("Both are true", changes)], scope, now)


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
    return replace(
        memory, text=draft.text, quality=fresh.quality, event_at=fresh.event_at, attributes=fresh.attributes
    )


def _with_lifetime(memory: MemoryRecord, edit: Edit, policy: Policy, now: datetime) -> MemoryRecord:
    pinned = (memory.pinned and edit.ttl is None) if edit.pinned is None else edit.pinned
    tier = edit.tier or memory.tier
    if (pinned, tier, edit.ttl) == (memory.pinned, memory.tier, None):
        return memory
    # A lifetime chosen by hand starts now, and so does any cap on it.
    ttl = edit.ttl or (memory.ttl if tier is memory.tier else None)
    memory = replace(memory, tier=tier, ttl=ttl)
    return replace(
        memory, expires_at=None if pinned else expiry(replace(memory, stored_at=now), policy, start=now)
    )
