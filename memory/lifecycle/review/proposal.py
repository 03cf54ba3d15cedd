"""A proposal in the review queue, and the helpers that turn proposals into plans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memory.core.plan import Job
from memory.core.record import MemoryRecord
from memory.store.memories.review import ReviewQueries


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    job: Job
    memory: MemoryRecord  # The memory to promote or demote, the best duplicate, or the newer of a pair.
    replaces: tuple[MemoryRecord, ...] = ()
    reason: str

    @property
    def memories(self) -> tuple[MemoryRecord, ...]:
        return self.memory, *self.replaces

    @property
    def id(self) -> str:
        return "-".join((self.job, *sorted(memory.id for memory in self.memories)))


@dataclass(frozen=True, slots=True)
class NearMiss:
    job: Job
    memory: MemoryRecord
    lacks: str
    progress: float  # How close it is to the threshold, from 0 to 1.


class Partition:
    """Ids in disjoint sets. Each starts alone."""

    def __init__(self) -> None:
        self._sets: dict[str, set[str]] = {}

    def set_of(self, id_: str) -> set[str]:
        return self._sets.setdefault(id_, {id_})

    def join(self, one: str, other: str) -> None:
        small, large = sorted((self.set_of(one), self.set_of(other)), key=len)
        if small is not large:
            large |= small
            self._sets.update(dict.fromkeys(small, large))

    def sets(self) -> list[set[str]]:
        return list({id(members): members for members in self._sets.values()}.values())


def entangled(proposals: Sequence[Proposal], review: ReviewQueries) -> list[list[Proposal]]:
    """Group the proposals that share a memory or a card, because no row may be in two groups of a plan."""
    rows = Partition()
    for proposal in proposals:
        for other in proposal.replaces:
            rows.join(proposal.memory.id, other.id)
    ids = {memory.id for proposal in proposals for memory in proposal.memories}
    for card in review.cards_of(ids):
        for source in ids.intersection(card.derived_from):
            rows.join(card.id, source)
    together: dict[int, list[Proposal]] = {}
    for proposal in proposals:
        together.setdefault(id(rows.set_of(proposal.memory.id)), []).append(proposal)
    return list(together.values())


def oldest_first(memories: Iterable[MemoryRecord]) -> list[MemoryRecord]:
    return sorted(memories, key=lambda memory: memory.recency)
