"""Where new memories go among the old: as a duplicate, or as a replacement."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.draft import Outcome, Written
from memory.core.lifetime import restarted
from memory.core.plan import Change, Group
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, SourceType, Status, key_slot
from memory.core.scope import Scope
from memory.core.text import counted
from memory.store.database.store import Transaction
from memory.store.memories.chunks import Chunks
from memory.store.memories.reads import Memories
from memory.writing.card_quotes import withdraw


def place(
    new: Sequence[MemoryRecord], *, supersedes: str | None, tx: Transaction, scope: Scope, now: datetime
) -> tuple[Group, Written]:
    """The changes that store one text, which is several memories if it was chunked."""
    memories = tx.memories(scope, now)
    distinct = {(memory.source.section, memory.text_hash): memory for memory in new}.values()
    pairs = [(_duplicate_of(memory, tx.memories(memory.scope, now)), memory) for memory in distinct]
    kept = {twin.id for twin, _ in pairs if twin}

    replaced = {old.id: old for old in _replaced_by(new[0], tx, scope, now)}
    if supersedes:
        whole = Chunks(tx.connection, scope, now).of_the_same_text(memories.get(supersedes))
        replaced |= {chunk.id: chunk for chunk in whole}
    old = [m for m in replaced.values() if m.id not in kept and m.status is not Status.SUPERSEDED]

    changes = []
    for twin, memory in pairs:
        placed = _restated(twin, memory, tx.policy) if twin else memory
        history = tuple(dict.fromkeys([*placed.supersedes, *(memory.id for memory in old)]))
        conflicts = {*placed.conflicts_with, *memory.conflicts_with} - {placed.id, *replaced}
        changes.append(
            Change(twin, replace(placed, supersedes=history, conflicts_with=tuple(sorted(conflicts))))
        )

    ids = tuple(change.memory.id for change in changes)
    if len(kept) == len(pairs):
        written = Written(
            outcome=Outcome.DUPLICATE, reason="Already known, so it was renewed.", memory_ids=ids
        )
    else:
        written = Written(outcome=Outcome.STORED, reason=_stored_as(changes, old), memory_ids=ids)
    purged = _replaced_on_cards(new[0], tx, scope, now)
    withdrawn = withdraw(old, Status.SUPERSEDED, memories, now, purged=purged)
    return Group(written.reason, (*changes, *withdrawn)), written


def _duplicate_of(memory: MemoryRecord, memories: Memories) -> MemoryRecord | None:
    twins = (other for other in memories.same_text(memory.text_hash) if other.identity == memory.identity)
    # "Me too" says something else after other words.
    return next((twin for twin in twins if memory.context in (None, twin.context)), None)


def _restated(old: MemoryRecord, new: MemoryRecord, policy: Policy) -> MemoryRecord:
    """The old memory, live again, with the higher tier and the later expiry."""
    tier = max(old.tier, new.tier, key=lambda tier: tier.rank)
    new = restarted(replace(new, tier=tier), policy, new.stored_at)
    old_lasts_longer = old.status is Status.LIVE and (
        old.expires_at is None or (new.expires_at is not None and old.expires_at > new.expires_at)
    )
    lasting = old if old_lasts_longer else new
    return replace(
        old,
        status=Status.LIVE,
        retired_at=None,
        kind=new.kind if old.kind is Kind.NOTE else old.kind,
        tier=tier,
        source=replace(old.source, chunk=new.source.chunk, chunks=new.source.chunks),
        wordings=new.wordings or old.wordings,
        rationale=new.rationale or old.rationale,
        occurred_at=max(old.occurred_at, new.occurred_at),
        stored_at=new.stored_at,
        expires_at=lasting.expires_at,
        ttl=lasting.ttl,
        event_at=new.event_at,
        importance=max(old.importance, new.importance),
        tags=tuple(dict.fromkeys(old.tags + new.tags)),
    )


def _replaced_by(memory: MemoryRecord, tx: Transaction, scope: Scope, now: datetime) -> list[MemoryRecord]:
    if memory.key:
        # A preference is stored with no task, yet it shares its key with the task that stated it.
        return [
            old
            for where in {scope, replace(scope, task=None)}
            for old in tx.memories(where, now).current_under_key(memory.key)
            if where == scope or (Kind.PREFERENCE in (old.kind, memory.kind) and not scope.in_project)
        ]
    if memory.source.uri and memory.source.type in (SourceType.WEB, SourceType.FILE):
        # An agent's note about a page is not a new copy of the page.
        fetched = tx.memories(memory.scope, now).current_from_uri(memory.source.uri)
        return [old for old in fetched if old.factuality is memory.factuality]
    return []


def _replaced_on_cards(memory: MemoryRecord, tx: Transaction, scope: Scope, now: datetime) -> set[str]:
    """What `_replaced_by` would have found, had it not been purged."""
    if memory.key:
        preference, other = (key_slot(memory.key, preference=it_is) for it_is in (True, False))
        # A preference is stored with no task, so that is where its card is.
        no_task = tx.memories(replace(scope, task=None), now)
        shared = (preference, other) if memory.kind is Kind.PREFERENCE else (preference,)
        own = tx.memories(scope, now).purged_from_slots((preference, other))
        return own | no_task.purged_from_slots(shared) if scope.task and not scope.in_project else own
    if memory.slot and memory.source.type in (SourceType.WEB, SourceType.FILE):
        return tx.memories(memory.scope, now).purged_from_slots([memory.slot])
    return set()


def _stored_as(changes: Sequence[Change], replaced: Sequence[MemoryRecord]) -> str:
    first = changes[0].memory
    what = f"{len(changes)} chunks" if len(changes) > 1 else f"a {first.kind.replace('_', ' ')}"
    replacing = f", replacing {counted(len(replaced), 'memory', 'memories')}" if replaced else ""
    return f"Stored as {what} in the {first.tier} tier{replacing}."
