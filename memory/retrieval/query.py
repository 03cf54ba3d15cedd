"""A query, read once for what every later stage asks of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from memory.core.language.periods import Period
from memory.core.language.terms import content_words, stem
from memory.core.text import Language, language_of
from memory.core.trace import Wants
from memory.retrieval.question import Question
from memory.store.memories.candidates import CandidateRow
from memory.understanding.question_form import is_about_asker, name_given
from memory.understanding.third_person import in_first_person


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    asked: str
    text: str  # Its topic, with "I" for the user, however it named them.
    period: Period | None
    wants: Wants
    language: Language
    words: frozenset[str]
    about_asker: bool
    user_names: frozenset[str]  # What the user is called, as far as the scope and the candidates tell.
    speakers: frozenset[str]  # Who the candidates were said by.

    @classmethod
    def read(cls, asked: str, question: Question, user: str, candidates: Sequence[CandidateRow]) -> Self:
        cards = (row.memory.card for row in candidates if row.is_card)
        speakers = [row.speaker for row in candidates]
        speakers += [item.speaker for card in cards if card for item in card.items]
        names = [user, *(name_given(row.text) for row in candidates if not row.speaker)]
        user_names = frozenset(content_words(" ".join(names)))
        text = in_first_person(question.topic, user_names)
        return cls(
            asked=asked,
            text=text,
            period=question.period,
            wants=question.wants,
            language=language_of(text),
            words=frozenset(content_words(text)),
            about_asker=is_about_asker(text),
            user_names=user_names,
            speakers=frozenset(filter(None, speakers)),
        )

    def shares_a_word_with(self, text: str) -> bool:
        return not set(map(stem, self.words)).isdisjoint(map(stem, content_words(text)))

    def is_user(self, speaker: str | None) -> bool:
        """In a log with one named speaker, that is the user. Among several, it takes the user's name."""
        if speaker is None or len(self.speakers) <= 1:
            return True
        return not self.user_names.isdisjoint(content_words(speaker))
