"""Narrows each summary card to the items that bear on the query.

A card speaks only for originals that are gone, so it neither repeats a live memory nor takes its place.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from memory.core.card import CardItem
from memory.core.policy import Policy
from memory.core.record import MemoryRecord
from memory.core.text import Span
from memory.retrieval.fusion import named_speakers, speaker_weight
from memory.retrieval.matching import Matcher
from memory.retrieval.passage import NEIGHBOURS, Finalist, Passage
from memory.retrieval.query import Query
from memory.store.memories.candidates import CandidateRow
from memory.store.memories.writes import Vector

Embed = Callable[[list[str]], Sequence[Vector]]

_ITEMS_KEPT = 3
_NEAR_THE_BEST = 0.4  # Low enough for the item beside the best one, if the same person said it.
_ITEMS_EMBEDDED = 30  # They take about as long as ten reranked pairs.


def narrow_cards(
    running: Sequence[CandidateRow], live: Collection[str], query: Query, matcher: Matcher, policy: Policy
) -> dict[str, Passage]:
    """Each card with its best item first. One is left out if all its originals are in `live`."""
    named, cards = named_speakers(query), {}
    for memory in (row.memory for row in running if row.is_card):
        lines = (line.span() for line in re.finditer(r"[^\n]+", memory.text))
        items = {
            span: item
            for span, item in zip(lines, memory.card.items if memory.card else (), strict=True)
            if not any(source in live for source in item.sources)
        }
        if not items:
            continue
        coverage = {span: matcher.coverage(_terms(memory, item)) for span, item in items.items()}
        weight = {span: speaker_weight(item.speaker, named) for span, item in items.items()}
        own = {span: coverage[span] * weight[span] for span in items}
        ranked = sorted(own, key=own.__getitem__, reverse=True)
        close = [span for span in ranked if own[span] >= own[ranked[0]] / 2]
        in_context = _in_context(items, coverage, policy.neighbour_weight)
        cards[memory.id] = Passage(
            memory,
            coverage=coverage[ranked[0]],
            excerpt=tuple(close[:_ITEMS_KEPT] if coverage[ranked[0]] else close),
            items={span: in_context[span] * weight[span] for span in items},
        )
    return cards


def weigh_items(passages: Sequence[Passage], query: Vector | None, embed: Embed) -> list[Passage]:
    """Give the leading cards the cosine of their closest item, and put that item first.

    A card's own vector is a blur of ten unrelated lines.
    """
    if query is None:
        return list(passages)
    items = [(p, span) for p in passages if p.memory.card for span in p.excerpt][:_ITEMS_EMBEDDED]
    texts = [replace(card, excerpt=(span,)).judged.search_text for card, span in items]
    vectors = dict(zip(items, embed(texts), strict=False))  # There are none if the embedder is out.

    def weighed(card: Passage) -> Passage:
        if not (own := {span: float(vectors[p, span] @ query) for p, span in vectors if p is card}):
            return card
        excerpt = tuple(sorted(own, key=own.__getitem__, reverse=True)[:_ITEMS_KEPT])
        return replace(card, excerpt=excerpt, cosine=own[excerpt[0]], vector=vectors[card, excerpt[0]])

    return [weighed(passage) for passage in passages]


def widen_cards(finalists: Sequence[Finalist]) -> list[Finalist]:
    """Keep each card's best item and those near the best of any finalist.

    So the card that holds the answer gives it with its context, and one that is barely related gives a line.
    """
    least = _NEAR_THE_BEST * max((finalist.passage.coverage for finalist in finalists), default=0.0)

    def widened(finalist: Finalist) -> Finalist:
        card = finalist.passage
        ranked = sorted(card.items, key=card.items.__getitem__, reverse=True)
        near = [span for span in ranked if card.items[span] >= least]
        excerpt = (card.excerpt[0], *(span for span in card.excerpt[1:] if span in near))
        return finalist.marked(excerpt=excerpt, context=tuple(span for span in near if span not in excerpt))

    return [widened(f) if f.passage.items and f.passage.coverage else f for f in finalists]


def _in_context(items: dict[Span, CardItem], coverage: dict[Span, float], weight: float) -> dict[Span, float]:
    """In a dialogue the answer is often an item or two from the words searched for. Notes stand alone."""
    spoken = [span for span, item in items.items() if item.speaker]
    by_place = {place: coverage[span] for place, span in enumerate(spoken)}
    beside = {
        span: max(by_place.get(place + n, 0.0) for n in NEIGHBOURS) for place, span in enumerate(spoken)
    }
    return {span: own + weight * beside.get(span, 0.0) * (1 - own) for span, own in coverage.items()}


def _terms(card: MemoryRecord, item: CardItem) -> list[str]:
    return replace(card, text=item.line, occurred_at=item.occurred_at, card=None).terms
