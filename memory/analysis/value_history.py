"""The values that a name's facts have had, each with the period for which it held."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.core.record import MemoryRecord, Status
from memory.lifecycle.review.proposal import Partition
from memory.store.memories.names import Link, Names
from memory.store.memories.reads import Memories

MOST_VALUES = 200
_KNOWN = (Status.LIVE, Status.SUPERSEDED)


@dataclass(frozen=True, slots=True)
class Value:
    memory: MemoryRecord
    since: datetime
    until: datetime | None  # None while it holds.

    @property
    def undecided(self) -> bool:
        """A later memory seems to update it, and nobody has said whether it does."""
        return self.until is not None and self.memory.status is Status.LIVE


@dataclass(frozen=True, slots=True)
class ValueHistory:
    facts: list[list[Value]]  # The last to change comes first. The values of each are oldest first.
    cut: bool  # Only the `MOST_VALUES` that were stored last are here.


def value_history(name: str, names: Names, memories: Memories) -> ValueHistory:
    """It includes values that lack the name, as "I moved to Porto" follows "I live in Lisbon"."""
    links, facts = names.links(), Partition()
    for link in links:
        facts.join(*link)
    naming = names.ids_naming(name, (id_ for link in links for id_ in link))
    its_facts = [members for members in facts.sets() if not members.isdisjoint(naming)]
    ids = sorted(id_ for members in its_facts for id_ in members)
    found = {id_: m for id_, m in memories.by_id(ids[-MOST_VALUES:]).items() if m.status in _KNOWN}
    values = _values(found, [link for link in links if link.earlier in found and link.later in found])
    changed = (
        sorted((values[id_] for id_ in members if id_ in values), key=lambda v: (v.since, v.memory.recency))
        for members in its_facts
    )
    latest_first = sorted(
        (fact for fact in changed if len(fact) > 1), key=lambda f: f[-1].since, reverse=True
    )
    return ValueHistory(latest_first, cut=len(ids) > MOST_VALUES)


def _values(found: Mapping[str, MemoryRecord], links: Iterable[Link]) -> dict[str, Value]:
    """Duplicates that were merged are one value, which has held since the first of them was said."""
    since = {id_: memory.occurred_at for id_, memory in found.items()}
    duplicates: set[str] = set()
    for memory in sorted(found.values(), key=lambda memory: memory.id):
        sources = _merged_into(memory, [found[id_] for id_ in memory.supersedes if id_ in found])
        since[memory.id] = min(since[each.id] for each in (memory, *sources))
        duplicates.update(source.id for source in sources)
    ends: dict[str, list[datetime]] = {}
    for link in links:
        old, new = found[link.earlier], found[link.later]
        if old.id not in new.supersedes:
            old, new = sorted((old, new), key=lambda memory: memory.recency)
        # A correction may be dated before what it replaces. That one then held until it was replaced.
        if new.occurred_at >= old.occurred_at:
            ends.setdefault(old.id, []).append(new.occurred_at)
    return {
        id_: Value(memory, since[id_], min(ends[id_]) if id_ in ends else memory.retired_at)
        for id_, memory in found.items()
        if id_ not in duplicates
    }


def _merged_into(memory: MemoryRecord, replaced: Sequence[MemoryRecord]) -> list[MemoryRecord]:
    """A merge retires several memories at once, and takes its words or its date from one of them."""
    for model in replaced:
        if model.text_hash == memory.text_hash or model.occurred_at == memory.occurred_at:
            together = [source for source in replaced if source.retired_at == model.retired_at]
            if len(together) > 1:
                return together
    return []
