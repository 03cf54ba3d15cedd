"""Plans cards for imported conversations, whose messages then go to the archive."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from memory.core.plan import Change, Group, Job, Plan, Skipped
from memory.core.record import Factuality, MemoryRecord, Sensitivity, Status
from memory.core.scope import Scope
from memory.core.text import counted
from memory.lifecycle.cards.extractive import summaries
from memory.lifecycle.review.supersede import in_dispute
from memory.store.database.store import Transaction
from memory.store.logs.imports import ImportedChats

_NOTHING_TO_QUOTE = "Their conversation has nothing that is worth a card."


def plan_distil(tx: Transaction, scope: Scope, at: datetime, *, receipt_id: str | None = None) -> Plan:
    """For the conversations of one import, or of all. Messages that are pinned or under review stay live."""
    messages = ImportedChats(tx.connection, scope, at).live_messages(receipt_id)
    on_a_card = tx.memories(scope, at).cards_by_source([message.id for message in messages])
    undecided = in_dispute(messages, tx, scope, at)
    policy, groups, left_out = tx.policy, [], []
    for _, said in groupby(messages, key=lambda message: message.conversation):
        conversation = list(said)
        quotable = [m for m in conversation if _may_be_quoted(m) and m.id not in on_a_card]
        cards = [Change.create(summary.card) for summary in summaries(quotable, policy, at)]
        carded = {message.id for message in conversation if message.id in on_a_card}
        carded.update(source for card in cards for source in card.memory.derived_from)
        if not carded:
            left_out.append(Skipped(tuple(message.id for message in conversation), _NOTHING_TO_QUOTE))
        elif changes := (*cards, *_archived(conversation, carded, undecided, at)):
            reason = f"Summarizes {counted(len(conversation), 'message')}"
            groups.append(Group(reason, changes, relies_on=tuple(quotable)))
    return replace(tx.plan(Job.SUMMARIZE, groups, scope, at), left_out=tuple(left_out))


def _may_be_quoted(message: MemoryRecord) -> bool:
    lasts = message.sensitivity is not Sensitivity.HIGH and message.ttl is None
    return lasts and message.factuality is not Factuality.GENERATED


def _archived(
    conversation: Sequence[MemoryRecord], carded: set[str], undecided: set[str], at: datetime
) -> Iterator[Change]:
    for message in conversation:
        # A preference that came up within a task has a scope of its own, and may have got no card.
        is_covered = message.id in carded or not _may_be_quoted(message)
        if is_covered and not (message.pinned or message.id in undecided):
            yield Change.retire(message, Status.ARCHIVED, at)
