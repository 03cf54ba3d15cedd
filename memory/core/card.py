"""A summary card: quotes worth keeping from some memories, each linked to its source."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

FEWEST_SUMMARY_LINES = 5
MOST_SUMMARY_LINES = 10


class Section(StrEnum):
    FACTS = "facts"
    DECISIONS = "decisions"
    CONSTRAINTS = "constraints"
    OPEN_QUESTIONS = "open_questions"


@dataclass(frozen=True, slots=True, kw_only=True)
class CardItem:
    section: Section
    quote: str
    sources: tuple[str, ...]
    speaker: str | None
    occurred_at: datetime
    essential: bool = False  # A model that rewrites the card cannot drop it.
    slot: str | None = None  # The source's slot, so that a new value corrects the card even after a purge.

    @property
    def line(self) -> str:
        quote = " ".join(self.quote.split())
        return f"{self.speaker}: {quote}" if self.speaker else quote


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    summary_text: str
    items: tuple[CardItem, ...]
    entities: tuple[str, ...]
    generated: bool = False  # A model wrote `summary_text`, which then helps search but is never evidence.

    @classmethod
    def extractive(cls, items: Sequence[CardItem], entities: Sequence[str]) -> "Card":
        summary_text = "\n".join(item.line for item in items[:MOST_SUMMARY_LINES])
        return cls(summary_text=summary_text, items=tuple(items), entities=tuple(entities))

    @property
    def text(self) -> str:
        """The card as a memory's text: line n is item n."""
        return "\n".join(item.line for item in self.items)

    def section(self, section: Section) -> tuple[CardItem, ...]:
        return tuple(item for item in self.items if item.section is section)

    def without(self, sources: Collection[str]) -> "Card":
        """The card without these memories' items. A model's summary goes too, since it may repeat them."""
        items = tuple(item for item in self.items if not any(source in sources for source in item.sources))
        if items == self.items and not self.generated:
            return self
        left = Card.extractive(items, ())
        return replace(left, entities=tuple(name for name in self.entities if name in left.text))
