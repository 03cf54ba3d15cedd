"""Taking a memory back also takes its words off the cards that quote it, or they would still be recalled."""

from collections.abc import Collection, Sequence
from datetime import datetime

from memory.core.plan import Change
from memory.core.record import MemoryRecord, Status
from memory.store.memories import Memories


def withdraw(old: Sequence[MemoryRecord], status: Status, memories: Memories, now: datetime) -> list[Change]:
    if not old:
        return []
    retired = [Change.retire(memory, status, now) for memory in old]
    return retired + card_corrections({memory.id for memory in old}, memories, now)


def card_corrections(withdrawn: Collection[str], memories: Memories, now: datetime) -> list[Change]:
    changes = []
    for memory in memories.current_with_label("derived_from", withdrawn):
        if memory.card is None or memory.id in withdrawn:
            continue
        card = memory.card.without(withdrawn)
        sources = tuple(source for source in memory.derived_from if source not in withdrawn)
        if card.items:
            changes.append(Change.edit(memory, card=card, text=card.text, derived_from=sources))
        else:
            changes.append(Change.retire(memory, Status.TRASHED, now))
    return changes
