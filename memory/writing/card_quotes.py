"""Retires memories and removes their quotes from cards, through which they would still be recalled."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.plan import Change
from memory.core.record import MemoryRecord, Status
from memory.store.memories.reads import Memories


def withdraw(
    old: Sequence[MemoryRecord],
    status: Status,
    memories: Memories,
    now: datetime,
    *,
    purged: Collection[str] = (),
) -> list[Change]:
    """The `purged` ids have no row left to retire, so they are only removed from their cards."""
    if not old and not purged:
        return []
    retired = [Change.retire(memory, status, now) for memory in old]
    return retired + card_corrections({*purged, *(memory.id for memory in old)}, memories, now)


def card_corrections(withdrawn: Collection[str], memories: Memories, now: datetime) -> list[Change]:
    changes = []
    for memory in memories.current_with_label("derived_from", withdrawn):
        if memory.card is None or memory.id in withdrawn:
            continue
        if left := summary_without(memory, withdrawn, memories):
            changes.append(Change(memory, left))
        else:
            changes.append(Change.retire(memory, Status.TRASHED, now))
    return changes


def summary_without(
    memory: MemoryRecord, withdrawn: Collection[str], memories: Memories
) -> MemoryRecord | None:
    """The card without the items, tags and links of these sources, or None if no item is left."""
    assert memory.card is not None
    card = memory.card.without(withdrawn)
    if not card.items:
        return None
    quoted = dict.fromkeys(source for item in card.items for source in item.sources)
    found = memories.by_id(quoted)
    return replace(
        memory,
        card=card,
        text=card.text,
        derived_from=tuple(source for source in memory.derived_from if source not in withdrawn),
        tags=tuple(dict.fromkeys(tag for id_ in quoted if id_ in found for tag in found[id_].tags)),
    )
