"""Scores each sentence of an episode for a card. People later ask who did what, and when."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from memory.core.language.dates import names_a_time
from memory.core.language.entities import entities
from memory.core.language.patterns import EN_PAST, KO_PAST, KO_WORD_END, KO_WORD_START, Cue, normalise
from memory.core.language.terms import words
from memory.core.reading import Act
from memory.core.record import MemoryRecord
from memory.core.text import Span, count_tokens, sentence_spans
from memory.understanding import cues
from memory.understanding.acts import act_of
from memory.understanding.signals import assess

_SPECIFIC = 2  # A name, a number or a time counts as this many words more.
_WEIGHTY = 0.75  # What the rules give to a decision, preference, constraint or error.
_ANSWER_LENGTH = 2  # The statements that open a reply are taken for the answer.
_OVERHEAD = 10  # Tokens added to every sentence, or fragments that say nothing alone would win.

# Praise, feelings and all-purpose words fill much of any chat, and answer no later question.
_HOLLOW = """
    amazing awesome great good nice cool wonderful fantastic incredible beautiful lovely special glad happy
    excited proud grateful thankful inspiring inspiration important meaningful rewarding fulfilling tough hard
    feel love hope thanks appreciate mean sure definitely totally super truly always never ever lot thing
    stuff way get make keep go know think see look like want even all more most very such too out up not no
    yeah yes wow oh hey well ok time life experience moment journey difference positive support help
    정말 진짜 너무 완전 엄청 아주 되게 많이 항상 그냥 약간 대박 최고 좋아 좋다 좋네 좋았어 좋겠다 멋지다 멋져
    대단해 행복해 기뻐 기분 느낌 생각 마음 감사 고마워 응원 다행 같아 같아요
"""
_HOLLOW_WORDS = frozenset(words(_HOLLOW))
_PAST = Cue(EN_PAST, KO_PAST)
_SECOND_PERSON = Cue(
    "you, your, yours, yourself",
    f"{KO_WORD_START}(?:너|넌|널|네가|니가|너희|당신)(?:은|는|도|의|를|가|이|랑|한테)?{KO_WORD_END}",
)

_Word = tuple[str, ...]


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
    names = {word for speaker in speakers if speaker for word in words(speaker)}
    seen: set[_Word] = set()
    askers: set[str | None] = set()
    for memory in episode:
        answers_left = _ANSWER_LENGTH if memory.context or askers - {memory.source.speaker} else 0
        askers = set()
        for number, (start, end) in enumerate(sentence_spans(memory.text)):
            text = memory.text[start:end]
            (act, _), tokens = act_of(text), count_tokens(text)
            importance, merit = assess(text, memory.occurred_at).importance, 0.0
            if act is Act.ASKS:
                askers.add(memory.source.speaker)
            elif act.stance:
                own_words = set(words(text)) - names
                cued = _cues(text, answers=answers_left > 0, weighty=importance >= _WEIGHTY)
                merit = _news(text, own_words, seen, speakers) * 2.0**cued / (tokens + _OVERHEAD)
                seen |= own_words
                answers_left -= 1
            yield Sentence(memory, number, (start, end), tokens, importance, merit)


def _news(sentence: str, own: set[_Word], seen: set[_Word], speakers: Collection[str | None]) -> float:
    if own <= seen:
        return 0.0
    names = sum(name not in speakers for name in entities(sentence))
    is_exact = any(map(str.isdigit, sentence)) or names_a_time(normalise(sentence))
    # A word that was said before still ties the sentence to its subject, so it counts for half.
    solid = sum(0.5 if word in seen else 1.0 for word in own - _HOLLOW_WORDS)
    return solid + _SPECIFIC * (names + is_exact)


def _cues(sentence: str, *, answers: bool, weighty: bool) -> int:
    """Those in its favour less those against it. Each doubles or halves its merit."""
    text = normalise(sentence)
    # People are the source on what they did. What they say about the listener is mostly a reaction.
    in_favour = answers + weighty + cues.FIRST_PERSON.found_in(text) + _PAST.found_in(text)
    return in_favour - _SECOND_PERSON.found_in(text) - cues.VAGUE.found_in(text)
