"""A memory on its way through a recall. Each stage fills in its own fields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from memory.core.record import MemoryRecord
from memory.core.text import Span
from memory.core.trace import Candidate, Fate, Hit, Score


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
    reranked: Hit | None = None
    support: float | None = None
    score: Score | None = None

    @property
    def total(self) -> float:
        return self.score.total if self.score else 0.0

    def candidate(self) -> Candidate:
        return Candidate(
            memory_id=self.memory.id,
            version=self.memory.version,
            fate=self.fate or Fate.NOT_RERANKED,
            dense=self.dense,
            keyword=self.keyword,
            fused=self.fused,
            reranked=self.reranked,
            score=self.score,
            support=self.support,
            excerpt=self.excerpt,
        )


def best_first(contenders: Iterable[Contender], by: Callable[[Contender], float]) -> list[Contender]:
    """Ties go to the newer memory, so that an order never depends on chance."""
    return sorted(contenders, key=lambda c: (by(c), c.memory.occurred_at, c.memory.id), reverse=True)
