"""Plans for changes that a person makes to one memory."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.arguments import check_period
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.lifetime import restarted
from memory.core.plan import Change, Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.text import shorten
from memory.store.database.store import Transaction
from memory.store.memories.chunks import Chunks
from memory.store.memories.reads import Memories
from memory.writing.card_quotes import card_corrections, withdraw
from memory.writing.compose import compose
from memory.writing.editable_fields import Edit as Edit
from memory.writing.editable_fields import with_fields, with_lifetime
from memory.writing.validation import check_type, validated


class ConflictError(InvalidInputError):
    """The memory was changed after it was opened for editing."""

    def __init__(self, current: MemoryRecord) -> None:
        super().__init__(
            "This memory was changed elsewhere after you opened it, so nothing was saved. "
            "Look at how it stands now, then save again."
        )
        self.current = current


def plan_edit(
    tx: Transaction,
    scope: Scope,
    now: datetime,
    *,
    memory_id: str,
    edit: Edit,
    opened: MemoryRecord | None = None,
) -> Plan:
    """With the memory as it was `opened`, any change since but a citation is a `ConflictError`."""
    check_period("lifetime (ttl)", edit.ttl)
    for name, switch in (("pinned", edit.pinned), ("done", edit.done)):
        if switch is not None:
            check_type(name, switch, bool)
    memories, policy = tx.memories(scope, now), tx.policy
    old = memories.get(memory_id)
    if opened and _uncited(opened) != _uncited(old):
        raise ConflictError(old)
    new = with_fields(old, edit)
    if edit.text is not None or _testimony(new) != _testimony(old):
        new = _reworded(new, old.text if edit.text is None else edit.text, policy)
    new = with_lifetime(replace(new, stance=edit.stance or new.stance), edit, policy, now)
    corrections: list[Change] = []
    if _testimony(new) != _testimony(old):
        new, corrections = _unlinked(new, memories)
        corrections += card_corrections({old.id}, memories, now)
    groups = [Group("Edited", (Change(old, new), *corrections))] if new != old else []
    return tx.plan(Job.EDIT, groups, scope, now)


def plan_trash(tx: Transaction, scope: Scope, now: datetime, *, memory_id: str) -> Plan:
    return plan_forget(tx, scope, now, memory_ids=[memory_id])


def plan_forget(tx: Transaction, scope: Scope, now: datetime, *, memory_ids: Sequence[str]) -> Plan:
    """Trash these texts with all their chunks. No other memory goes on showing them as its context."""
    memories, chunks = tx.memories(scope, now), Chunks(tx.connection, scope, now)
    going = {
        chunk.id: chunk
        for memory_id in memory_ids
        for chunk in chunks.of_the_same_text(memories.get(memory_id))
        if chunk.id in memory_ids or chunk.status not in (Status.TRASHED, Status.SUPERSEDED)
    }
    leaning = {other.id: other for memory in going.values() for other in memories.leaning_on(memory)}
    changes = withdraw(list(going.values()), Status.TRASHED, memories, now)
    changes += [Change.edit(m, context=None, wordings=()) for id_, m in leaning.items() if id_ not in going]
    return tx.plan(Job.TRASH, [Group("Trashed by hand", tuple(changes))] if changes else [], scope, now)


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
    new, settled = _unlinked(new, memories)
    rows = {change.memory.id: change for change in settled} | by_id | {memory_id: Change(target.before, new)}
    # No card may go on quoting the words that were corrected, in any of their wordings.
    corrected = {memory_id, *(id_ for id_ in new.supersedes if id_ in by_id)}
    rows |= {change.memory.id: change for change in card_corrections(corrected, memories, now)}
    return tuple(rows.values())


def _uncited(memory: MemoryRecord) -> MemoryRecord:
    """The memory apart from what a citation, or the passing of time, changes in it."""
    return replace(
        memory,
        version=0,
        status=Status.LIVE if memory.status is Status.EXPIRED else memory.status,
        references=0,
        last_cited_at=None,
        queued_at=None,
        expires_at=None if memory.pinned else memory.stored_at,
    )


def _testimony(memory: MemoryRecord) -> tuple[object, ...]:
    """What a card's quote of it vouches for."""
    return memory.text, memory.source.speaker, memory.occurred_at, memory.factuality, memory.stance


def _pair(old_id: str, new_id: str, memories: Memories) -> tuple[MemoryRecord, MemoryRecord]:
    if old_id == new_id:
        raise InvalidInputError("A memory cannot update itself. Give two different ids.")
    return memories.get(old_id), memories.get(new_id)


def _unlinked(memory: MemoryRecord, memories: Memories) -> tuple[MemoryRecord, list[Change]]:
    """The reworded memory without its links to possible updates, which were made for other words."""
    unlinked = [
        Change.edit(later, conflicts_with=tuple(id_ for id_ in later.conflicts_with if id_ != memory.id))
        for later in memories.current_with_label("conflicts_with", [memory.id])
    ]
    return replace(memory, conflicts_with=()), unlinked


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
    reworded = replace(memory, text=draft.text, quality=fresh.quality, event_at=fresh.event_at)
    if draft.text != memory.text:
        reworded = replace(reworded, stance=fresh.stance, wordings=())
    # An event that was put off must still outlive its date.
    return restarted(reworded, policy, memory.stored_at) if fresh.event_at != memory.event_at else reworded
