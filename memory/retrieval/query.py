"""A query, read once for what every later stage asks of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from memory.core.language.answer_shapes import Shape, shape_asked
from memory.core.language.attributes import asked_attributes, stated_attributes
from memory.core.language.subjects import Subjects, subjects_asked
from memory.core.language.terms import content_words, stem
from memory.core.language.third_person import in_first_person
from memory.core.language.topics import meanings_of, senses_of
from memory.core.record import MemoryRecord
from memory.core.text import Language, language_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    text: str
    language: Language
    words: frozenset[str]
    attributes: frozenset[str]
    shape: Shape | None
    subjects: Subjects
    user_names: frozenset[str]  # What the user is called, as far as the scope and the candidates tell.
    speakers: frozenset[str]  # Who the candidates were said by.

    @classmethod
    def read(cls, text: str, user: str, candidates: Sequence[MemoryRecord]) -> Self:
        introductions = (m.text for m in candidates if "name" in m.attributes and not m.source.speaker)
        names = [user, *(stated_attributes(said).get("name", "") for said in introductions)]
        user_names = frozenset(content_words(" ".join(names)))
        speakers = [memory.source.speaker for memory in candidates]
        speakers += [item.speaker for memory in candidates if memory.card for item in memory.card.items]
        return cls(
            text=text,
            language=language_of(text),
            words=frozenset(content_words(text)),
            attributes=frozenset(asked_attributes(in_first_person(text, user_names))),
            shape=shape_asked(text),
            subjects=subjects_asked(in_first_person(text, ())),
            user_names=user_names,
            speakers=frozenset(filter(None, speakers)),
        )

    def names(self, speaker: str) -> bool:
        return not set(map(stem, self.words)).isdisjoint(map(stem, content_words(speaker)))

    def asks_of(self, word: str) -> bool:
        """Whether the query has this word, a synonym, or a word for its topic."""
        return any(stem(own) == stem(word) or senses_of(own) & meanings_of(word) for own in self.words)

    def is_user(self, speaker: str | None) -> bool:
        """In a log with one named speaker, that is the user. Among several, it takes the user's name."""
        if speaker is None or len(self.speakers) <= 1:
            return True
        return not self.user_names.isdisjoint(content_words(speaker))
