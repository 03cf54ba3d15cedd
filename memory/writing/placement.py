"""Where new memories go among the old: as a duplicate, a replacement, or a possible update."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.draft import Outcome, Written
from memory.core.language.attributes import contradicts
from memory.core.plan import Change, Group
from memory.core.record import MemoryRecord, SourceType, Status
from memory.core.scope import Scope
from memory.core.text import counted
from memory.store.memories import Memories
from memory.store.store import Transaction
from memory.writing.withdrawal import withdraw

_MOST_CONFLICTS = 5


def place(
    new: Sequence[MemoryRecord], *, supersedes: str | None, tx: Transaction, scope: Scope, now: datetime
) -> tuple[Group, Written]:
    """The changes that store one text, which is several memories if it was chunked."""
    memories = tx.memories(scope, now)
    distinct = {memory.text_hash: memory for memory in new}.values()
    pairs = [(_duplicate_of(memory, tx.memories(memory.scope, now)), memory) for memory in distinct]
    kept = {twin.id for twin, _ in pairs if twin}

    replaced = {old.id: old for old in _replaced_by(new[0], tx, scope, now)}
    if supersedes:
        replaced[supersedes] = memories.get(supersedes)
    old = [memory for memory in replaced.values() if memory.id not in kept]

    changes = []
    for twin, memory in pairs:
        placed = _restated(twin, memory) if twin else memory
        history = (*placed.supersedes, *(memory.id for memory in old))
        conflicts = [other for other in _conflicts(placed, memories) if other not in replaced]
        changes.append(Change(twin, replace(placed, supersedes=history, conflicts_with=tuple(conflicts))))

    ids = tuple(change.memory.id for change in changes)
    if len(kept) == len(pairs):
        written = Written(
            outcome=Outcome.DUPLICATE, reason="Already known, so it was renewed.", memory_ids=ids
        )
    else:
        written = Written(outcome=Outcome.STORED, reason=_stored_as(changes, old), memory_ids=ids)
    return Group(written.reason, (*changes, *withdraw(old, Status.SUPERSEDED, memories, now))), written


def _duplicate_of(memory: MemoryRecord, memories: Memories) -> MemoryRecord | None:
    def identity(of: MemoryRecord) -> tuple[object, ...]:
        return of.source.speaker, of.factuality, of.source.uri, of.key, of.card

    twins = (other for other in memories.same_text(memory.text_hash) if identity(other) == identity(memory))
    return next(twins, None)


def _restated(old: MemoryRecord, new: MemoryRecord) -> MemoryRecord:
    """The old memory, live again, with the higher tier and the later expiry."""
    old_lasts_longer = old.status is Status.LIVE and (
        old.expires_at is None or (new.expires_at is not None and old.expires_at > new.expires_at)
    )
    lasting = old if old_lasts_longer else new
    return replace(
        old,
        status=Status.LIVE,
        retired_at=None,
        tier=max(old.tier, new.tier, key=lambda tier: tier.rank),
        occurred_at=max(old.occurred_at, new.occurred_at),
        stored_at=new.stored_at,
        expires_at=lasting.expires_at,
        ttl=lasting.ttl,
        event_at=new.event_at,
        importance=max(old.importance, new.importance),
        tags=tuple(dict.fromkeys(old.tags + new.tags)),
    )


def _replaced_by(memory: MemoryRecord, tx: Transaction, scope: Scope, now: datetime) -> list[MemoryRecord]:
    # A preference is stored with no task, yet replaces what its task had under the same key.
    places = [tx.memories(where, now) for where in {scope, memory.scope}]
    if memory.key:
        return [old for place in places for old in place.current_under_key(memory.key)]
    if memory.source.uri and memory.source.type in (SourceType.WEB, SourceType.FILE):
        return [old for place in places for old in place.current_from_uri(memory.source.uri)]
    return []


def _conflicts(memory: MemoryRecord, memories: Memories) -> list[str]:
    if not memory.attributes:
        return []
    rivals = [
        other.id
        for other in memories.current_with_label("attributes", memory.attributes)
        if other.id != memory.id
        and other.status is Status.LIVE
        and other.source.speaker == memory.source.speaker
        and other.scope.task in (None, memory.scope.task)
        and other.scope.agent in (None, memory.scope.agent)
        and contradicts(other.text, memory.text)
    ]
    return rivals[-_MOST_CONFLICTS:]


def _stored_as(changes: Sequence[Change], replaced: Sequence[MemoryRecord]) -> str:
    first = changes[0].memory
    what = f"{len(changes)} chunks" if len(changes) > 1 else f"a {first.kind.replace('_', ' ')}"
    replacing = f", replacing {counted(len(replaced), 'memory', 'memories')}" if replaced else ""
    return f"Stored as {what} in the {first.tier} tier{replacing}."
