"""Plans summary cards for conversations and for what is about to be forgotten."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import Factuality, Kind, MemoryRecord, Sensitivity, Status, Tier
from memory.core.scope import Scope
from memory.core.text import counted
from memory.lifecycle.cards.extractive import summaries
from memory.lifecycle.manual.bulk_actions import Obstacles, sift
from memory.lifecycle.review.supersede import in_dispute
from memory.store.database.store import Transaction

_UNQUOTABLE: Obstacles = {
    "Only live memories are summarised.": lambda m: m.status is not Status.LIVE,
    "A card is never summarised again.": lambda m: m.card,
    "A card does not quote a model's words.": lambda m: m.factuality is Factuality.GENERATED,
    "A card would keep for months what is meant to expire soon.": lambda m: not _may_last(m),
}


def plan_summarize(tx: Transaction, scope: Scope, at: datetime, *, expire: bool = True) -> Plan:
    """With `expire`, the summarised messages expire now, and the next GC collects them."""
    sources = list(filter(_is_worth_summarising, tx.memories(scope, at).quotable(Status.LIVE)))
    return _plan(sources, tx, scope, at, expire=expire)


def plan_summarize_chosen(
    tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Collection[str]
) -> Plan:
    chosen, left_out = sift(tx.memories(scope, at), memory_ids, _UNQUOTABLE)
    chosen.sort(key=lambda memory: (memory.occurred_at, memory.id))
    return replace(_plan(chosen, tx, scope, at, expire=True, chosen=True), left_out=left_out)


def _plan(
    sources: Sequence[MemoryRecord],
    tx: Transaction,
    scope: Scope,
    at: datetime,
    *,
    expire: bool,
    chosen: bool = False,
) -> Plan:
    cards = tx.memories(scope, at).cards_by_source([memory.id for memory in sources])
    expiring = {m.id: Change.edit(m, expires_at=at) for m in sources if expire and _card_replaces(m)}
    # A card may quote only one side of a possible update, and a person has yet to decide on it.
    for memory_id in in_dispute(sources, tx, scope, at) if expiring else ():
        expiring.pop(memory_id, None)

    groups = []
    for summary in summaries((memory for memory in sources if memory.id not in cards), tx.policy, at):
        if _repeats_a_lasting_memory(summary.sources) and not chosen:
            continue
        expiries = [expiring.pop(memory.id) for memory in summary.sources if memory.id in expiring]
        reason = f"Summarizes {counted(len(summary.sources), 'memory', 'memories')}"
        groups.append(Group(reason, (Change.create(summary.card), *expiries), relies_on=summary.sources))
    for card in {
        card.id: card for own in cards.values() for card in own if card.status is Status.LIVE
    }.values():
        if expiries := [expiring.pop(source) for source in card.derived_from if source in expiring]:
            groups.append(Group("Already on a card", tuple(expiries), relies_on=(card,)))
    return tx.plan(Job.SUMMARIZE, groups, scope, at)


def _is_worth_summarising(memory: MemoryRecord) -> bool:
    # A card would only repeat a document or a lasting fact.
    return (memory.tier is not Tier.LONG or memory.conversation is not None) and _may_last(memory)


def _repeats_a_lasting_memory(sources: Sequence[MemoryRecord]) -> bool:
    return len(sources) == 1 and sources[0].tier is Tier.LONG and not _card_replaces(sources[0])


def _may_last(memory: MemoryRecord) -> bool:
    """False for what is highly time-sensitive, such as a price, or was given its own lifetime."""
    return memory.sensitivity is not Sensitivity.HIGH and memory.ttl is None


def _card_replaces(memory: MemoryRecord) -> bool:
    if memory.pinned or memory.queued_at:
        return False
    if memory.imported_message:
        return True
    still_needed = memory.kind in (Kind.DECISION, Kind.PREFERENCE) or (
        memory.kind is Kind.PLAN and not memory.done
    )
    return memory.tier is not Tier.LONG and not still_needed and memory.key is None
