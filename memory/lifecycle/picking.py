"""Chooses, by rule, the sentences of an episode that are worth keeping on a card."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.core.language.signals import assess, entities, is_first_person
from memory.core.language.speech import Act, act_of
from memory.core.language.terms import words
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Tier
from memory.core.text import Span, count_tokens, sentence_spans

_LEAST_TOKENS = 80  # A share of a short episode would be less than a sentence or two.
_WHOLE_UP_TO = 80
_NUMBER = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class _Sentence:
    memory: MemoryRecord
    span: Span
    tokens: int
    merit: float
    essential: bool


def pick(episode: Sequence[MemoryRecord], policy: Policy) -> dict[str, list[str]]:
    """The quotes to keep of each memory, by id. Each is an unbroken stretch of its text."""
    budget = max(_LEAST_TOKENS, policy.card_share * sum(memory.tokens for memory in episode))
    chosen: dict[MemoryRecord, list[Span]] = {}
    for sentence in sorted(_sentences(episode, policy), key=lambda s: (s.essential, s.merit), reverse=True):
        if sentence.essential or (sentence.merit > 0 and sentence.tokens <= budget):
            chosen.setdefault(sentence.memory, []).append(sentence.span)
            budget -= sentence.tokens
    return {memory.id: _stretches(memory.text, spans) for memory, spans in chosen.items()}


def _sentences(episode: Sequence[MemoryRecord], policy: Policy) -> Iterator[_Sentence]:
    speakers = {memory.source.speaker for memory in episode}
    seen: set[tuple[str, ...]] = set()
    for memory in episode:
        # The card may soon be all that is left of it.
        at_risk = memory.tier is not Tier.LONG or (memory.expires_at is not None and not memory.conversation)
        essential = at_risk and memory.importance >= policy.card_importance and memory.tokens <= _WHOLE_UP_TO
        for start, end in sentence_spans(memory.text):
            text = memory.text[start:end]
            new_words = set(words(text)) - seen
            seen |= new_words
            names = [name for name in entities(text) if name not in speakers]
            tokens = count_tokens(text)
            merit = _merit(text, memory, new_words=len(new_words), names=len(names)) / (tokens + 4)
            yield _Sentence(memory, (start, end), tokens, merit, essential)


def _merit(sentence: str, memory: MemoryRecord, *, new_words: int, names: int) -> float:
    """What people later ask about: who did what, with whom, and when."""
    if act_of(sentence) is not Act.STATEMENT or not new_words:
        return 0.0
    specific = new_words + 2 * names + 2 * bool(_NUMBER.search(sentence))
    return specific * (1 + is_first_person(sentence)) * assess(sentence, memory.occurred_at).importance


def _stretches(text: str, spans: Sequence[Span]) -> list[str]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            start = merged.pop()[0]
        merged.append((start, end))
    return [text[start:end] for start, end in merged]
