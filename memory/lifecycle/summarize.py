"""Plans summary cards for conversations and for what is about to be forgotten."""

from datetime import datetime

from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import Kind, MemoryRecord, Sensitivity, Status, Tier
from memory.core.scope import Scope
from memory.core.text import counted
from memory.lifecycle.cards import summaries
from memory.lifecycle.supersede import updates
from memory.store.store import Transaction


def plan_summarize(tx: Transaction, scope: Scope, at: datetime, *, expire: bool = True) -> Plan:
    """With `expire`, the messages that a card stands for expire now, for GC to collect."""
    memories = tx.memories(scope, at)
    sources = list(filter(_is_worth_summarising, memories.quotable(Status.LIVE)))
    cards = memories.cards_by_source([memory.id for memory in sources])
    expiring = {m.id: Change.edit(m, expires_at=at) for m in sources if expire and _card_replaces(m)}
    # A card may quote only one side of a possible update, and a person has yet to decide on it.
    for update in updates(tx, scope, at) if expiring else ():
        for memory in update.memories:
            expiring.pop(memory.id, None)

    groups = []
    for summary in summaries((memory for memory in sources if memory.id not in cards), tx.policy, at):
        expiries = [expiring.pop(memory.id) for memory in summary.sources if memory.id in expiring]
        reason = f"Summarises {counted(len(summary.sources), 'memory', 'memories')}"
        groups.append(Group(reason, (Change.create(summary.card), *expiries), relies_on=summary.sources))
    for card in {
        card.id: card for own in cards.values() for card in own if card.status is Status.LIVE
    }.values():
        if expiries := [expiring.pop(source) for source in card.derived_from if source in expiring]:
            groups.append(Group("Already on a card", tuple(expiries), relies_on=(card,)))
    return tx.plan(Job.SUMMARIZE, groups, scope, at)


def _is_worth_summarising(memory: MemoryRecord) -> bool:
    # A card would only repeat a document or a lasting fact, and would keep for months
    # today's price, or what its writer gave an hour to live.
    is_passing = memory.tier is not Tier.LONG or memory.conversation is not None
    return is_passing and memory.sensitivity is not Sensitivity.HIGH and memory.ttl is None


def _card_replaces(memory: MemoryRecord) -> bool:
    if memory.pinned or memory.queued_at:
        return False
    if memory.imported_message:
        return True
    still_needed = memory.kind in (Kind.DECISION, Kind.PREFERENCE) or (
        memory.kind is Kind.PLAN and not memory.done
    )
    return memory.tier is not Tier.LONG and not still_needed and memory.key is None
