"""Chooses, by rule, the sentences of an episode that are worth keeping on a card."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Tier
from memory.core.text import count_tokens
from memory.lifecycle.cards.sentence_scores import Sentence, judged

_LEAST_TOKENS = 80  # A card's smallest budget. A share of a short episode would not fit two sentences.
_WHOLE_UP_TO = 80
_HANDFUL = 6
_VITAL = 0.85  # The importance that the rules give to someone's health, and to "remember that".

Quotes = dict[str, list[str]]
_Place = tuple[str, int]


@dataclass(frozen=True, slots=True)
class Picked:
    """Quotes by memory id. Each is an unbroken stretch of that memory's text."""

    quotes: Quotes
    essential: Quotes  # The parts of them that are kept whatever they cost.

    def is_essential(self, memory_id: str, quote: str) -> bool:
        return any(part in quote for part in self.essential.get(memory_id, ()))


def pick(episode: Sequence[MemoryRecord], policy: Policy) -> Picked:
    """The essential sentences, then the best of the rest until the card has its share of the tokens."""
    sentences = list(judged(episode))
    essential = set(_essential(sentences, policy))
    budget = max(_LEAST_TOKENS, policy.card_share * sum(memory.tokens for memory in episode))
    chosen: dict[_Place, Sentence] = {}
    for sentence in sorted(sentences, key=lambda s: (s in essential, s.merit), reverse=True):
        cost = _cost(sentence, chosen)
        if sentence in essential or (sentence.merit > 0 and cost <= budget):
            chosen[sentence.memory.id, sentence.number] = sentence
            budget -= cost
    return Picked(_quotes(chosen.values()), _quotes(essential))


def _essential(sentences: Iterable[Sentence], policy: Policy) -> Iterator[Sentence]:
    """The sentences that a card must keep, all from important memories.

    If those are few and short, they are kept whole. Otherwise only notes, memories rated by their writer, and
    vital sentences are. The rules rate most of what people say about themselves as important, so a long chat
    would otherwise be copied in full.
    """
    important: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        if sentence.memory.importance >= policy.card_importance and _is_at_risk(sentence.memory):
            important.setdefault(sentence.memory.id, []).append(sentence)
    for own in important.values():
        memory = own[0].memory
        # Its writer or a model set its importance, since the rules would have given another.
        vouched_for = memory.importance != max(sentence.importance for sentence in own)
        is_a_note = memory.source.speaker is None and (len(own) == 1 or memory.kind is not Kind.FACT)
        if memory.tokens <= _WHOLE_UP_TO and (len(important) <= _HANDFUL or vouched_for or is_a_note):
            yield from own
        else:
            yield from (sentence for sentence in own if sentence.importance >= _VITAL)


def _is_at_risk(memory: MemoryRecord) -> bool:
    """Whether the memory may expire soon, and leave only the card."""
    return memory.tier is not Tier.LONG or (memory.expires_at is not None and not memory.conversation)


def _cost(sentence: Sentence, chosen: Collection[_Place]) -> int:
    """The tokens that it adds. Each line starts with the speaker, and adjacent sentences share a line."""
    memory = sentence.memory
    label = count_tokens(f"{memory.source.speaker}:") if memory.source.speaker else 0
    neighbours = sum((memory.id, sentence.number + step) in chosen for step in (-1, 1))
    return sentence.tokens + label * (1 - neighbours)


def _quotes(sentences: Iterable[Sentence]) -> Quotes:
    runs: dict[str, list[list[Sentence]]] = {}
    for sentence in sorted(sentences, key=lambda sentence: sentence.number):
        own = runs.setdefault(sentence.memory.id, [])
        if own and own[-1][-1].number == sentence.number - 1:
            own[-1].append(sentence)
        else:
            own.append([sentence])
    return {
        id_: [run[0].memory.text[run[0].span[0] : run[-1].span[1]] for run in own]
        for id_, own in runs.items()
    }
