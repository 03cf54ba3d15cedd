"""How a message was read: what each of its sentences does, and who says so."""

from dataclasses import dataclass
from enum import StrEnum

from memory.core.record import Choice, Kind, Stance, Tier
from memory.core.text import Language

NOT_KEPT = "[not kept]"  # Stands in the chat log for what a person asked not to have kept.


class Act(Choice):
    TELLS = "tells"
    ASKS = "asks"
    TELLS_IN_QUESTION = "tells_in_question"
    CORRECTS = "corrects"
    FORGET = "forget"
    DO_NOT_KEEP = "do_not_keep"
    SUPPOSES = "supposes"
    QUOTES = "quotes"
    SMALL_TALK = "small_talk"

    @property
    def stance(self) -> Stance | None:
        """The label on its memory, or None if nothing of it is stored."""
        return _STANCES.get(self)

    @property
    def asks(self) -> bool:
        return self in (Act.ASKS, Act.TELLS_IN_QUESTION)


_STANCES = {
    Act.TELLS: Stance.STATED,
    Act.TELLS_IN_QUESTION: Stance.STATED,
    Act.CORRECTS: Stance.STATED,
    Act.SUPPOSES: Stance.SUPPOSED,
    Act.QUOTES: Stance.REPORTED,
}


class ReadBy(StrEnum):
    RULES = "rules"
    MODEL = "model"
    PERSON = "person"


@dataclass(frozen=True, slots=True)
class Fact:
    quote: str  # The person's own words, which are the evidence.
    wording: str  # A chat model's, made to stand alone. It only helps a search to find the quote.


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadSentence:
    text: str
    act: Act
    why: str
    by: ReadBy = ReadBy.RULES
    kind: Kind = Kind.FACT  # The kind and tier that it has if it is stored.
    tier: Tier = Tier.LONG
    context: str | None = None  # The earlier words that it needs in order to stand alone.
    facts: tuple[Fact, ...] = ()
    memory_id: str | None = None  # Where it went, once it is stored.


@dataclass(frozen=True, slots=True)
class Reading:
    sentences: tuple[ReadSentence, ...] = ()
    problem: str | None = None  # Why the chat model's reading is missing.
    language: Language | None = None  # Of a message whose words were not kept.

    def having(self, act: Act) -> list[ReadSentence]:
        return [sentence for sentence in self.sentences if sentence.act is act]

    @property
    def told(self) -> list[ReadSentence]:
        """The sentences that are stored."""
        return [sentence for sentence in self.sentences if sentence.act.stance]

    @property
    def question(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences if sentence.act.asks)
