"""Plans a merge by hand: a person chooses the memories and writes the merged text."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.errors import InvalidInputError
from memory.core.plan import Job, Plan
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.lifecycle.review.merge import merging
from memory.lifecycle.review.proposal import Proposal, oldest_first
from memory.store.database.store import Transaction
from memory.writing.edits import with_rewording

MOST_JOINED = 50


def plan_join(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Collection[str], text: str) -> Plan:
    """One new memory with this text, which supersedes the chosen ones."""
    memories = tx.memories(scope, at)
    chosen = oldest_first(map(memories.get, dict.fromkeys(memory_ids)))
    if obstacle := obstacle_to_joining(chosen):
        raise InvalidInputError(obstacle)
    kept = max(reversed(chosen), key=lambda memory: (memory.key is not None, memory.text == text))
    others = tuple(memory for memory in chosen if memory is not kept)
    proposal = Proposal(job=Job.MERGE, memory=kept, replaces=others, reason="Merged by hand")
    (group,) = merging([proposal], tx, scope, at)
    changes = with_rewording(group.changes, group.changes[0].memory.id, text, memories, tx.policy, at)
    return tx.plan(Job.MERGE, [replace(group, changes=changes)], scope, at)


def obstacle_to_joining(chosen: Sequence[MemoryRecord]) -> str | None:
    if not 2 <= len(chosen) <= MOST_JOINED:
        return f"Choose from 2 to {MOST_JOINED} memories to merge into one."
    if any(memory.status is not Status.LIVE for memory in chosen):
        return "Only live memories can be merged. Restore the others, or leave them out."
    if any(memory.card or memory.source.chunk for memory in chosen):
        return "Cards, and chunks of a long text, cannot be merged. Leave them out."
    shared: dict[str, set[object]] = {
        "speaker": {memory.source.speaker for memory in chosen},
        "factuality": {memory.factuality for memory in chosen},
        "task or agent": {memory.scope for memory in chosen},
        "key": {memory.key for memory in chosen if memory.key},
    }
    differing = next((name for name, values in shared.items() if len(values) > 1), None)
    return differing and f"These differ in {differing}, and a memory has only one. Summarize them instead."


def joined_text(chosen: Sequence[MemoryRecord]) -> str:
    """Their texts together, as a first draft for the person to shorten."""
    return "\n".join({memory.text_hash: memory.text for memory in oldest_first(chosen)}.values())
