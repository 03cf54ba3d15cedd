"""One exchange in a chat, with everything that the engine did for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from memory.core.draft import Written
from memory.core.message import Message
from memory.core.reading import Reading
from memory.core.scope import Scope
from memory.core.text import Span
from memory.core.trace import Origin, Trace, Verdict
from memory.core.usage import Usage


class Intent(StrEnum):
    LOOKUP = "lookup"
    OVERVIEW = "overview"
    STATEMENT = "statement"
    SMALL_TALK = "small_talk"


class Grounding(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    UNCITED = "uncited"


class Checker(StrEnum):
    """What compared a sentence with its evidence."""

    MODEL = "model"  # The citation model, which reads English.
    WORDS = "words"


class Ruling(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    MISQUOTED = "misquoted"  # The judge said "supported", but its quote is not in the evidence.


@dataclass(frozen=True, slots=True)
class Judgement:
    """A chat model's view of a sentence. It points at its quote, and so holds no memory text."""

    ruling: Ruling
    memory_id: str | None = None
    quote: Span | None = None


@dataclass(frozen=True, slots=True)
class CheckedSentence:
    text: str
    grounding: Grounding
    numbers: tuple[int, ...]
    judgement: Judgement | None = None
    checker: Checker | None = None  # None if it cites nothing, is a quote, or is from an earlier release.


@dataclass(frozen=True, slots=True)
class OtherAnswer:
    """What the model said when it was given the same prompt again."""

    text: str  # Or why there is none.
    agrees: bool | None  # With the reply. None if the model failed.


@dataclass(frozen=True, slots=True)
class Citation:
    number: int
    memory_id: str | None  # None when the number names no evidence.
    supported: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Forgetting:
    """What came of a request to forget. With neither memories nor choices, nothing was found."""

    memory_ids: tuple[str, ...] = ()  # Moved to the trash.
    receipt_id: str | None = None  # Undoes that.
    choices: tuple[str, ...] = ()  # What it may have meant, when that was unclear.


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    id: str
    scope: Scope
    conversation: str
    at: datetime
    message: str
    intent: Intent
    origin: Origin = Origin.CHAT
    verdict: Verdict | None = None  # None until the turn has finished.
    reply: str = ""
    problem: str | None = None  # Why the chat model's answer is missing.
    model: str | None = None  # None when the reply quotes memory.
    prompt: tuple[Message, ...] = ()
    sentences: tuple[CheckedSentence, ...] = ()
    citations: tuple[Citation, ...] = ()
    other_answers: tuple[OtherAnswer, ...] = ()
    reading: Reading = field(default_factory=Reading)
    masked: bool = False  # The message had a secret in it.
    mark: str | None = None  # Set on a learned message, to know it when it is sent again.
    written: tuple[Written, ...] = ()
    forgettings: tuple[Forgetting, ...] = ()
    usage: tuple[Usage, ...] = ()  # Of each call to the chat model.
    retrieval_ms: float = 0.0
    model_ms: float = 0.0
    helpful: bool | None = None
    rewarded: bool = False  # A thumbs-up counts once, however often it is pressed.
    trace: Trace | None = None  # None once the trace log has moved past it.

    @property
    def text(self) -> str:
        return f"{self.problem}\n\n{self.reply}".strip() if self.problem else self.reply

    def worth_renewing(self, memory_ids: Iterable[str | None]) -> list[str]:
        """Of these cited memories, all but those that were only quoted as an earlier value."""
        outdated = {c.memory_id for c in self.trace.candidates if c.outdated} if self.trace else set()
        return [id_ for id_ in memory_ids if id_ and id_ not in outdated]

    @property
    def agreement(self) -> float | None:
        """The share of the other answers that agree with the reply."""
        votes = [other.agrees for other in self.other_answers if other.agrees is not None]
        return sum(votes) / len(votes) if votes else None
