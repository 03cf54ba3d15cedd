"""Plans summary cards for conversations and for what is about to be forgotten."""

from datetime import datetime

from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import Kind, MemoryRecord, Sensitivity, Status, Tier
from memory.core.scope import Scope
from memory.core.text import counted
from memory.lifecycle.cards import summaries
from memory.store.store import Transaction


def plan_summarize(tx: Transaction, scope: Scope, at: datetime, *, expire: bool = True) -> Plan:
    """With `expire`, the messages that a card stands for expire now, for GC to collect."""
    sources = filter(_is_worth_summarising, tx.memories(scope, at).without_card(Status.LIVE))
    groups = []
    for summary in summaries(sources, tx.policy, at):
        expiries = [Change.edit(m, expires_at=at) for m in summary.sources if expire and _card_replaces(m)]
        reason = f"Summarises {counted(len(summary.sources), 'memory', 'memories')}"
        groups.append(Group(reason, (Change.create(summary.card), *expiries), relies_on=summary.sources))
    return tx.plan(Job.SUMMARIZE, groups, scope, at)


def _is_worth_summarising(memory: MemoryRecord) -> bool:
    # A card would only repeat a document or a lasting fact, and would keep today's price for months.
    is_passing = memory.tier is not Tier.LONG or memory.conversation is not None
    return is_passing and memory.sensitivity is not Sensitivity.HIGH


def _card_replaces(memory: MemoryRecord) -> bool:
    if memory.pinned or memory.queued_at:
        return False
    if memory.imported_message:
        return True
    still_needed = memory.kind in (Kind.DECISION, Kind.PREFERENCE) or (
        memory.kind is Kind.PLAN and not memory.done
    )
    return memory.tier is not Tier.LONG and not still_needed and memory.key is None
