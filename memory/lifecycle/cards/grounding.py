"""Checks a model's quotes against their sources, and makes card items of those that are really there."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from memory.core.card import CardItem, Section
from memory.core.language.patterns import normalise
from memory.core.record import MemoryRecord
from memory.core.text import Span, clean, sentence_spans


@dataclass(frozen=True, slots=True)
class Claim:
    section: Section
    quote: str
    source: str


def grounded(claims: Sequence[Claim], sources: Sequence[MemoryRecord]) -> list[CardItem]:
    """Items in the order they were said. If two claims quote one sentence, the first claim gets it.

    A quote grows to whole sentences, so that "allergic to nuts" cannot be cut out of its "not".
    """
    items = []
    for memory in sources:
        spans = sentence_spans(memory.text)
        sections: dict[Span, Section] = {}
        for claim in (claim for claim in claims if claim.source == memory.id):
            sections = dict.fromkeys(_holding(claim.quote, memory.text, spans), claim.section) | sections
        for section, group in groupby(spans, key=sections.get):
            run = list(group)
            if section:
                items.append(
                    CardItem(
                        section=section,
                        quote=memory.text[run[0][0] : run[-1][1]],
                        sources=(memory.id,),
                        speaker=memory.source.speaker,
                        occurred_at=memory.occurred_at,
                        slot=memory.slot,
                    )
                )
    return items


def _holding(quote: str, text: str, spans: Sequence[Span]) -> list[Span]:
    """The sentences that contain the quote, ignoring case, spacing and a closing full stop."""
    wanted = _compact(clean(quote)).rstrip(".")
    sentences = [_compact(text[start:end]) for start, end in spans]
    first = "".join(sentences).find(wanted)
    if first < 0 or not any(map(str.isalnum, wanted)):
        return []
    holding, position = [], 0
    for span, sentence in zip(spans, sentences, strict=True):
        if position < first + len(wanted) and first < position + len(sentence):
            holding.append(span)
        position += len(sentence)
    return holding


def _compact(text: str) -> str:
    return normalise(text).replace(" ", "")
