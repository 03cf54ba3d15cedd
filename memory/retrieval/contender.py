"""A memory on its way through a recall. Each stage fills in its own fields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from memory.core.record import MemoryRecord
from memory.core.text import Span
from memory.core.trace import Candidate, Evidence, Fate, Hit, Score, Signals, excerpt_of
from memory.store.memories.writes import Vector

NEIGHBOURS = (-2, -1, 1, 2)  # The other speaker's messages on either side, and the same speaker's.


@dataclass(slots=True, eq=False)
class Contender:
    memory: MemoryRecord
    fate: Fate | None = None  # None while it is still in the running.
    dense: Hit | None = None
    keyword: Hit | None = None
    cosine: float | None = None  # Against the query itself, however it was found.
    coverage: float = 0.0
    fused: Hit | None = None
    excerpt: tuple[Span, ...] = ()
    sentence: Span | None = None
    vector: Vector | None = None  # Of its best sentence or item.
    context: tuple[Span, ...] = ()
    items: dict[Span, float] = field(default_factory=dict)  # How well each item of a card matches.
    reranked: Hit | None = None
    signals: Signals | None = None
    support: float | None = None
    score: Score | None = None
    rivals: list[str] = field(default_factory=list)
    alongside: list[str] = field(default_factory=list)

    @property
    def passage(self) -> MemoryRecord:
        """What is judged: the memory's excerpt, or a card's best item as its speaker said it."""
        memory = self.memory
        if memory.card is None:
            return replace(memory, text=excerpt_of(memory.text, self.excerpt)) if self.excerpt else memory
        quote = Evidence(0, memory, self.candidate()).quotes[0]
        return replace(
            memory,
            text=quote.text,
            source=replace(memory.source, speaker=quote.speaker),
            occurred_at=quote.occurred_at,
            card=None,
        )

    @property
    def statement(self) -> MemoryRecord:
        """The passage, cut down to the sentence that matches best."""
        span = self.sentence
        return replace(self.memory, text=self.memory.text[span[0] : span[1]]) if span else self.passage

    @property
    def total(self) -> float:
        return self.score.total if self.score else 0.0

    def candidate(self) -> Candidate:
        return Candidate(
            memory_id=self.memory.id,
            version=self.memory.version,
            length=len(self.memory.text),
            fate=self.fate or Fate.NOT_RERANKED,
            dense=self.dense,
            keyword=self.keyword,
            fused=self.fused,
            reranked=self.reranked,
            score=self.score,
            support=self.support,
            signals=self.signals,
            excerpt=self.excerpt,
            sentence=self.sentence,
            context=self.context,
            rivals=tuple(dict.fromkeys(self.rivals)),
            alongside=tuple(self.alongside),
        )


def best_first(contenders: Iterable[Contender], by: Callable[[Contender], float]) -> list[Contender]:
    """Ties go to the newer memory, so that an order never depends on chance."""
    return sorted(contenders, key=lambda c: (by(c), c.memory.occurred_at, c.memory.id), reverse=True)
