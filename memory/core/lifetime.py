"""When a memory expires, and what extends that."""

from dataclasses import replace
from datetime import datetime

from memory.core.policy import Policy
from memory.core.record import Factuality, MemoryRecord, Status, Tier


def expiry(memory: MemoryRecord, policy: Policy, *, start: datetime) -> datetime:
    """The end of a lifetime that starts, or restarts, at `start`."""
    if memory.ttl is not None:
        return start + memory.ttl
    end = _capped(start + policy.lifetime(memory.tier), memory, policy)
    return max(end, memory.event_at + policy.event_grace) if memory.event_at else end


def restarted(memory: MemoryRecord, policy: Policy, now: datetime) -> MemoryRecord:
    """The memory with its lifetime restarted, which never shortens it."""
    if memory.expires_at is None:
        return memory
    return replace(memory, expires_at=max(memory.expires_at, expiry(memory, policy, start=now)))


def referenced(memory: MemoryRecord, policy: Policy, now: datetime) -> MemoryRecord:
    """The memory after a supported citation or a thumbs-up."""
    renewed = replace(restarted(memory, policy, now), references=memory.references + 1, last_cited_at=now)
    if renewed.expires_at is None or renewed.queued_at or not is_promotable(renewed, policy):
        return renewed
    # It waits in the promotion queue long enough for a person to get to it.
    held_until = _capped(now + policy.promotion_hold, renewed, policy)
    return replace(renewed, queued_at=now, expires_at=max(renewed.expires_at, held_until))


def is_promotable(memory: MemoryRecord, policy: Policy) -> bool:
    return (
        memory.status is Status.LIVE
        and memory.tier is not Tier.LONG
        and memory.factuality is not Factuality.GENERATED
        and memory.quality >= policy.promotion_quality
        and memory.references >= policy.promotion_references
    )


def outlives(card: MemoryRecord, source: MemoryRecord, policy: Policy, at: datetime) -> bool:
    """Whether the card will last well beyond a source that is gone by `at`.

    Not every card does: one that was made at the same time as a long-tier memory expires minutes after it.
    """
    if card.expires_at is None:
        return True
    gone_at = min(source.expires_at or at, at)
    return card.expires_at > at and card.expires_at - gone_at >= policy.long_lifetime / 2


def _capped(end: datetime, memory: MemoryRecord, policy: Policy) -> datetime:
    # Counted from storing: citing a price does not make it current again.
    cap = policy.cap(memory.sensitivity)
    return min(end, memory.stored_at + cap) if cap else end
