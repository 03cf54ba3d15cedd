"""The values that the later stages of a recall hand on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from memory.core.record import MemoryRecord
from memory.core.text import Span
from memory.core.trace import Candidate, Hit, excerpt_of
from memory.store.memories.writes import Vector

NEIGHBOURS = (-2, -1, 1, 2)  # The other speaker's messages on either side, and the same speaker's.


@dataclass(frozen=True, eq=False)
class Passage:
    """A memory, narrowed to the part that bears on the query."""

    memory: MemoryRecord
    coverage: float = 0.0
    cosine: float | None = None  # Of its best sentence or item, as is the vector.
    vector: Vector | None = None
    excerpt: tuple[Span, ...] = ()
    sentence: Span | None = None
    items: Mapping[Span, float] = field(default_factory=dict)  # How well each item of a card matches.

    @property
    def id(self) -> str:
        return self.memory.id

    @cached_property
    def judged(self) -> MemoryRecord:
        """The memory's excerpt, or a card's best item as its speaker said it."""
        memory = self.memory
        if memory.card is None:
            return replace(memory, text=excerpt_of(memory.text, self.excerpt)) if self.excerpt else memory
        item = memory.card.items[memory.text.count("\n", 0, self.excerpt[0][0])]
        source = replace(memory.source, speaker=item.speaker)
        return replace(memory, text=item.quote, source=source, occurred_at=item.occurred_at, card=None)

    @cached_property
    def statement(self) -> MemoryRecord:
        """The same, cut down to the sentence that matches best."""
        span = self.sentence
        return replace(self.memory, text=self.memory.text[span[0] : span[1]]) if span else self.judged


@dataclass(frozen=True, slots=True, eq=False)
class Finalist:
    """A passage that has been scored."""

    passage: Passage
    candidate: Candidate

    @property
    def id(self) -> str:
        return self.passage.id

    @property
    def memory(self) -> MemoryRecord:
        return self.passage.memory

    @property
    def total(self) -> float:
        return self.candidate.score.total if self.candidate.score else 0.0

    @property
    def support(self) -> float:
        return self.candidate.support or 0.0

    def marked(self, **fields: Any) -> Self:
        return replace(self, candidate=replace(self.candidate, **fields))


T = TypeVar("T", Passage, Finalist)


def best_first(items: Iterable[T], by: Callable[[T], float]) -> list[T]:
    """Ties go to the newer memory, so that an order never depends on chance."""
    return sorted(items, key=lambda item: (by(item), item.memory.occurred_at, item.id), reverse=True)


def ranked_by(scores: Mapping[Passage, float]) -> dict[str, Hit]:
    ordered = best_first(scores, scores.__getitem__)
    return {passage.id: Hit(rank, scores[passage]) for rank, passage in enumerate(ordered, start=1)}


def leans_on(fragment: Finalist, other: Finalist) -> bool:
    context = fragment.memory.context
    return context is not None and fragment.id != other.id and " ".join(other.memory.text.split()) in context


def in_order(group: Sequence[Finalist], link: str, step: float, ceiling: float = 0.0) -> dict[str, Finalist]:
    """Each names the others under `link`. The first scores as well as the best did; the rest step down."""
    ceiling = max([ceiling, *(finalist.total for finalist in group)])
    ordered: list[Finalist] = []
    for finalist in group:
        others = tuple(other.id for other in group if other is not finalist)
        if (score := finalist.candidate.score) and others:
            shared = replace(score, relevance=min(1.0, ceiling / replace(score, relevance=1.0).total))
            currency = min(1.0, ordered[-1].total / shared.total) * step if ordered else 1.0
            finalist = finalist.marked(score=replace(shared, currency=currency), **{link: others})
        ordered.append(finalist)
    return {finalist.id: finalist for finalist in ordered}
