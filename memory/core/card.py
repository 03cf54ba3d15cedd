"""A summary card: what is worth keeping of some memories, each item with the words that support it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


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

    @property
    def text(self) -> str:
        """The card as a memory's text: line n is item n."""
        return "\n".join(item.line for item in self.items)

    def section(self, section: Section) -> tuple[CardItem, ...]:
        return tuple(item for item in self.items if item.section is section)
