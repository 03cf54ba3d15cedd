"""Explains when a memory expires, and which rule set that date."""

from collections.abc import Callable, Iterator
from datetime import datetime

from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Status, Tier
from memory.services.values import Revision
from memory.ui import words
from memory.ui.memories.history import cause
from memory.ui.words import day_and_time, duration


def explain(
    memory: MemoryRecord, set_by: Callable[[], Revision | None], policy: Policy, now: datetime
) -> tuple[str, str]:
    """A headline, and the reason for it. `set_by` reads the history, so it is asked last."""
    if since := memory.retired_at:
        kept = {Status.TRASHED: policy.trash_kept, Status.SUPERSEDED: policy.history_kept}.get(memory.status)
        then = f"GC purges it after {words.day(since + kept)}." if kept else "It stays until you restore it."
        return f"{memory.status.capitalize()} on {words.day(since)}", f"It is not recalled. {then}"
    if (end := memory.expires_at) is None:
        return "Never expires", "It is pinned."
    why = next((why for due, why in _rules(memory, policy) if due == end), None) or _set_by(set_by())
    if memory.status is Status.EXPIRED:
        return f"Expired on {day_and_time(end)}", f"{why} The next GC moves it to the trash."
    if memory.scope.task and memory.tier is not Tier.LONG:
        why += " It goes sooner if its task ends."
    return f"Expires in {duration(end - now)}, on {words.until(end, now)}", why


def _rules(memory: MemoryRecord, policy: Policy) -> Iterator[tuple[datetime, str]]:
    """The end that each rule would give it."""
    length = memory.ttl or policy.lifetime(memory.tier)
    rule = "It was given a lifetime of" if memory.ttl else f"The {memory.tier} tier lasts"
    for start, event in ((memory.stored_at, "stored"), (memory.last_cited_at, "last cited")):
        if start:
            yield start + length, f"{rule} {duration(length)}, from when it was {event}."
    if cap := policy.cap(memory.sensitivity):
        why = f"Its time sensitivity is {memory.sensitivity}, which caps its life at {duration(cap)}."
        yield memory.stored_at + cap, why
    if memory.event_at:
        why = f"It lasts {duration(policy.event_grace)} past its event on {words.said_on(memory.event_at)}."
        yield memory.event_at + policy.event_grace, why
    if memory.queued_at:
        why = f"It is held for {duration(policy.promotion_hold)} while its promotion waits for review."
        yield memory.queued_at + policy.promotion_hold, why


def _set_by(revision: Revision | None) -> str:
    if revision:
        return f"That was set by “{cause(revision)}” on {day_and_time(revision.at)}."
    return "That was set by hand, or under an earlier policy."
