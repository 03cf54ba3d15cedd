"""How much each sentence of an episode would be missed: people later ask who did what, and when."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from memory.core.language import cues
from memory.core.language.dates import names_a_time
from memory.core.language.patterns import KO_WORD_END, KO_WORD_START, Cue, normalise
from memory.core.language.signals import assess, entities
from memory.core.language.speech import Act, act_of
from memory.core.language.terms import words
from memory.core.record import MemoryRecord
from memory.core.text import Span, count_tokens, sentence_spans

_SPECIFIC = 2  # A name, a number or a time counts as this many words more.
_FAVOUR = 1.5  # Every cue weighs the same, for or against.
_ANSWER_LENGTH = 2  # The statements that open a reply are taken for the answer.
_OVERHEAD = 10  # Tokens added to every sentence, or fragments that say nothing alone would win.

_SECOND_PERSON = Cue(
    "you, your, yours, yourself",
    f"{KO_WORD_START}(?:너|넌|널|네가|니가|너희|당신)(?:은|는|도|의|를|가|이|랑|한테)?{KO_WORD_END}",
)


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    memory: MemoryRecord
    number: int  # Within its memory.
    span: Span
    tokens: int
    importance: float
    merit: float  # For each token. Nothing for a question, small talk or a repetition.


def judged(episode: Sequence[MemoryRecord]) -> Iterator[Sentence]:
    speakers = {memory.source.speaker for memory in episode}
    seen = {word for speaker in speakers if speaker for word in words(speaker)}
    askers: set[str | None] = set()
    for memory in episode:
        answers_left = _ANSWER_LENGTH if memory.context or askers - {memory.source.speaker} else 0
        askers = set()
        for number, (start, end) in enumerate(sentence_spans(memory.text)):
            text = memory.text[start:end]
            act, tokens = act_of(text), count_tokens(text)
            importance, merit = assess(text, memory.occurred_at).importance, 0.0
            if act is Act.QUESTION:
                askers.add(memory.source.speaker)
            elif act is Act.STATEMENT:
                new_words = set(words(text)) - seen
                seen |= new_words
                weight = _weight(text, answers=answers_left > 0) * importance
                merit = _news(text, len(new_words), speakers) * weight / (tokens + _OVERHEAD)
                answers_left -= 1
            yield Sentence(memory, number, (start, end), tokens, importance, merit)


def _news(sentence: str, new_words: int, speakers: Collection[str | None]) -> int:
    names = sum(name not in speakers for name in entities(sentence))
    is_exact = any(map(str.isdigit, sentence)) or names_a_time(normalise(sentence))
    return new_words and new_words + _SPECIFIC * (names + is_exact)


def _weight(sentence: str, *, answers: bool) -> float:
    text = normalise(sentence)
    # People are the source on themselves. What they say about the listener is mostly a reaction.
    in_favour = answers + cues.FIRST_PERSON.found_in(text)
    against = _SECOND_PERSON.found_in(text) + cues.VAGUE.found_in(text)
    return _FAVOUR ** (in_favour - against)
