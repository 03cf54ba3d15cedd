"""Sending memories to the trash together with the cards that stand for them."""

from collections.abc import Iterable
from datetime import datetime

from memory.core.plan import Change, Group
from memory.core.record import MemoryRecord, Sensitivity, Status
from memory.lifecycle.cards import Summary


def lasting(memories: Iterable[MemoryRecord]) -> list[MemoryRecord]:
    """Those that may go on a card, which would keep today's price for months."""
    return [memory for memory in memories if memory.sensitivity is not Sensitivity.HIGH]


def to_the_trash(
    memories: Iterable[MemoryRecord], at: datetime, *, reason: str, cards: Iterable[Summary] = ()
) -> list[Group]:
    trashing = {memory.id: Change.retire(memory, Status.TRASHED, at) for memory in memories}
    groups = [
        # One group, so that a memory is never trashed without the card that was promised for it.
        Group(
            f"{reason}, and kept on a card",
            (Change.create(summary.card), *(trashing.pop(memory.id) for memory in summary.sources)),
        )
        for summary in cards
    ]
    return groups + [Group(reason, (change,)) for change in trashing.values()]
