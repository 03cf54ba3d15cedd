"""A check is a question, with the memory that must answer it and those that must or must not come up."""

import re
from dataclasses import dataclass, field
from typing import Self

from memory.core.errors import InvalidInputError
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.text import fingerprint
from memory.core.trace import Candidate, Evidence, Fate, Filters

_EDGE = "(?:(?<![a-z0-9])|(?![a-z0-9]))"  # Anywhere but inside a Latin word or a number.


@dataclass(frozen=True, slots=True)
class Expected:
    """One memory, or without an id, any memory that has these words."""

    text: str
    memory_id: str | None = None
    speaker: str | None = None

    @classmethod
    def of(cls, memory: MemoryRecord) -> Self:
        return cls(memory.text, memory.id, memory.source.speaker)

    def names(self, memory: MemoryRecord) -> bool:
        """Whether this memory would meet it, if all of the memory were given as evidence."""
        whole = Candidate(memory_id=memory.id, version=memory.version, length=0, fate=Fate.EVIDENCE)
        return self.is_in(Evidence(0, memory, whole))

    def is_in(self, evidence: Evidence) -> bool:
        """Match by id or by text, since the same memory has another id in a workspace filled afresh."""
        if self.memory_id is None:
            return has_words(evidence.text, self.text)
        memory = evidence.memory
        merged = len(memory.supersedes) > 1 and memory.source.chunk is None
        if self.memory_id == memory.id or (merged and self.memory_id in memory.supersedes):
            return True
        if (memory.text_hash, memory.source.speaker) == (fingerprint(self.text), self.speaker):
            return True
        found_lines = evidence.text.split("\n")
        return any(
            self.memory_id in item.sources
            or (item.speaker == self.speaker and has_words(self.text, item.quote))
            for item in (memory.card.items if memory.card else ())
            if item.line in found_lines
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    question: str
    scope: Scope
    filters: Filters = field(default_factory=Filters)
    answer: Expected | None = None  # What the reply must lead with.
    must: tuple[Expected, ...] = ()  # If there are any, the gate must also answer.
    must_not: tuple[Expected, ...] = ()
    must_decline: bool = False
    must_say: tuple[str, ...] = ()  # Words of the reply.
    implied: bool = False  # Made from a recent answer, and not saved by anyone.

    def __post_init__(self) -> None:
        if not (self.needs_an_answer or self.must_not or self.must_decline):
            raise InvalidInputError(
                "This check could never fail. Name its answer, or a memory that it must or must not "
                "retrieve, or have it decline."
            )
        if self.needs_an_answer and self.must_decline:
            raise InvalidInputError("A check cannot both need evidence and decline. Choose one.")
        if set(self.needed) & set(self.must_not):
            raise InvalidInputError("A check cannot both need and forbid one memory. Choose one.")

    @property
    def needed(self) -> tuple[Expected, ...]:
        """All that must be among the evidence."""
        return tuple(dict.fromkeys((self.answer, *self.must))) if self.answer else self.must

    @property
    def needs_an_answer(self) -> bool:
        return bool(self.needed or self.must_say)

    @property
    def identity(self) -> tuple[object, ...]:
        return identity_of(self.question, self.scope, self.filters)


def identity_of(question: str, scope: Scope, filters: Filters) -> tuple[object, ...]:
    """Two checks with the same identity ask the same thing."""
    return fingerprint(question), scope, filters


def has_words(text: str, words: str) -> bool:
    """Ignores case and spacing. "447" is not in "4471", but a Korean word may take a particle."""
    text, words = (" ".join(part.casefold().split()) for part in (text, words))
    return words in text and re.search(rf"{_EDGE}{re.escape(words)}{_EDGE}", text) is not None
