"""Sending memories to the trash together with the cards that stand for them."""

from collections.abc import Iterable
from datetime import datetime

from memory.core.plan import Change, Group
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Sensitivity, Status
from memory.lifecycle.cards.extractive import Summary
from memory.understanding.signals import assess


def lasting(memories: Iterable[MemoryRecord], policy: Policy) -> list[MemoryRecord]:
    """The memories that may go on a card. A card lasts for months, so today's price may not."""
    return [
        memory
        for memory in memories
        if memory.sensitivity is not Sensitivity.HIGH
        and (memory.ttl is None or _outweighs_ttl(memory, policy))
    ]


def _outweighs_ttl(memory: MemoryRecord, policy: Policy) -> bool:
    """Its writer said when to forget it, and an importance that the rules guessed does not overrule that."""
    if memory.kind in (Kind.DECISION, Kind.PREFERENCE):
        return True
    guessed = assess(memory.text, memory.occurred_at).importance
    return memory.importance >= policy.card_importance and memory.importance != guessed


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
