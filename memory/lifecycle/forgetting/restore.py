"""Plans the return of trashed, archived or expired memories, each with a fresh lifetime."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from memory.core.card import CardItem
from memory.core.lifetime import expiry
from memory.core.plan import Change, Group, Job, Plan, Skipped
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.text import sentence_spans, shorten
from memory.store.database.store import Transaction
from memory.store.memories.chunks import Chunks
from memory.store.memories.reads import Memories
from memory.store.memories.retention import Retention
from memory.store.memories.rows import could_be_id
from memory.writing.card_quotes import summary_without

_QUOTED_LENGTH = 60


def plan_restore(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Collection[str]) -> Plan:
    """What cannot come back is in `left_out`, with the reason."""
    memories, policy = tx.memories(scope, at), tx.policy
    found = memories.by_id(filter(could_be_id, memory_ids))
    groups: dict[str, Group] = {}
    left_out = [
        Skipped((id_,), f"No memory has the id {id_!r} here. It may have been purged.")
        for id_ in memory_ids
        if id_ not in found
    ]
    chunks, retention = Chunks(tx.connection, scope, at), Retention(tx.connection, scope, at)
    siblings: dict[str, frozenset[str]] = {}
    for memory in list(found.values()):
        whole = chunks.of_the_same_text(memory)
        ids = frozenset(chunk.id for chunk in whole)
        siblings |= dict.fromkeys(ids, ids)
        found |= {chunk.id: chunk for chunk in whole if _left_together(memory, chunk)}
    # Newest first, so that if two have the same text or key, the newer one is restored.
    for memory in sorted(found.values(), key=lambda memory: (memory.occurred_at, memory.id), reverse=True):
        rivals = [
            other
            for other in retention.same_text_or_key(memory)
            if other.id not in siblings[memory.id]
            and (_share_a_key(memory, other) or memory.identity == other.identity)
        ]
        standing = [rival for rival in rivals if rival.status is Status.LIVE or rival.id in groups]
        corrected = _without_outdated_quotes(memory, memories, retention)
        restored = corrected and _renewed(corrected, policy, at)
        if obstacle := _obstacle(memory, restored, standing):
            quote = shorten(memory.text, _QUOTED_LENGTH)
            left_out.append(Skipped((memory.id,), f"“{quote}” was not restored: {obstacle}."))
        else:
            groups[memory.id] = Group("Restored", (Change(memory, restored),), relies_on=tuple(rivals))
    return replace(tx.plan(Job.RESTORE, groups.values(), scope, at), left_out=tuple(left_out))


def _left_together(memory: MemoryRecord, sibling: MemoryRecord) -> bool:
    """A chunk that was forgotten at another time comes back only if it is asked for."""
    can_return = memory.status not in (Status.LIVE, Status.SUPERSEDED)
    return can_return and (sibling.status, sibling.retired_at) == (memory.status, memory.retired_at)


def _obstacle(
    memory: MemoryRecord, restored: MemoryRecord | None, standing: Iterable[MemoryRecord]
) -> str | None:
    if memory.status is Status.LIVE:
        return "it is live already"
    if memory.status is Status.SUPERSEDED:
        return "a newer memory has replaced it"
    if restored is None:
        return "all that it quotes has since been edited or replaced"
    for rival in standing:
        if _share_a_key(memory, rival):
            return f"the key {memory.key!r} holds “{shorten(rival.text, _QUOTED_LENGTH)}”"
        return "a live memory says the same"
    return None


def _renewed(memory: MemoryRecord, policy: Policy, at: datetime) -> MemoryRecord:
    # A lifetime given by hand starts now, and so does any cap on it.
    expires_at = None if memory.pinned else expiry(replace(memory, stored_at=at), policy, start=at)
    return replace(memory, status=Status.LIVE, retired_at=None, queued_at=None, expires_at=expires_at)


def _without_outdated_quotes(
    memory: MemoryRecord, memories: Memories, retention: Retention
) -> MemoryRecord | None:
    """Drop a card's outdated quotes. Edits to its sources did not reach it in the trash or archive."""
    if memory.card is None:
        return memory
    sources = memories.by_id(memory.derived_from)
    # A merge supersedes an item's sources and appends its own id, so only the last source counts.
    merged = {id_ for item in memory.card.items for id_ in item.sources[:-1]}
    outdated = {id_ for id_, source in sources.items() if source.status is Status.SUPERSEDED} - merged
    outdated |= {
        source.id
        for item in memory.card.items
        if (source := sources.get(item.sources[-1])) and _was_reworded(source, item, memories)
    }
    purged = [item for item in memory.card.items if item.slot and item.sources[-1] not in sources]
    if purged and memory.retired_at:
        rewritten = retention.slots_written_since(memory, memory.retired_at)
        outdated |= {item.sources[-1] for item in purged if item.slot in rewritten}
    return summary_without(memory, outdated, memories) if outdated else memory


def _was_reworded(source: MemoryRecord, item: CardItem, memories: Memories) -> bool:
    # By whole sentences, or "The code is 447" would still be found in "The code is 4471".
    spans = sentence_spans(source.text)
    ends = {end for _, end in spans}
    if any(
        source.text.startswith(item.quote, start) and start + len(item.quote) in ends for start, _ in spans
    ):
        return False
    if len(item.sources) == 1:
        return True
    # A merged memory has the text of its best source, which may not be the one that this item quotes. It was
    # edited only if it matches none of them, and that is unknown if one has been purged.
    wordings = [merged.text for merged in memories.by_id(source.supersedes).values()]
    return len(wordings) == len(source.supersedes) and source.text not in wordings


def _share_a_key(one: MemoryRecord, other: MemoryRecord) -> bool:
    # A preference is stored with no task, but still shares its key with the task that stated it.
    same_place = one.scope == other.scope or Kind.PREFERENCE in (one.kind, other.kind)
    return one.key is not None and one.key == other.key and same_place
