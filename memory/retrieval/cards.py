"""Stage 2: narrow each summary card to the items that bear on the query.

A card speaks only for originals that are gone, so it neither repeats a live memory nor takes its place.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from memory.core.card import CardItem
from memory.core.policy import Policy
from memory.core.record import MemoryRecord
from memory.core.text import Span
from memory.core.trace import Fate
from memory.index.sparse import keyword_text
from memory.retrieval.contender import NEIGHBOURS, Contender
from memory.retrieval.fusion import named_speakers, speaker_weight
from memory.retrieval.matching import Matcher, vocabulary
from memory.retrieval.query import Query
from memory.store.memories.writes import Vector

Embed = Callable[[list[str]], Sequence[Vector]]

_ITEMS_KEPT = 3
_NEAR_THE_BEST = 0.4  # Low enough for the item beside the best one, if the same person said it.
_ITEMS_EMBEDDED = 30  # They take about as long as ten reranked pairs.


def narrow_cards(
    running: Sequence[Contender], live: Collection[str], query: Query, matcher: Matcher, policy: Policy
) -> None:
    """Set `excerpt`, best item first, `coverage` and `items`; or `fate`, if every original is in `live`."""
    named = named_speakers(query)
    for contender in running:
        if (card := contender.memory.card) is None:
            continue
        lines = (line.span() for line in re.finditer(r"[^\n]+", contender.memory.text))
        items = {
            span: item
            for span, item in zip(lines, card.items, strict=True)
            if not any(source in live for source in item.sources)
        }
        if not items:
            contender.fate = Fate.REPEATS
            continue
        coverage = {
            span: matcher.coverage(_vocabulary(contender.memory, item)) for span, item in items.items()
        }
        weight = {span: speaker_weight(item.speaker, named) for span, item in items.items()}
        own = {span: coverage[span] * weight[span] for span in items}
        ranked = sorted(own, key=own.__getitem__, reverse=True)
        close = [span for span in ranked if own[span] >= own[ranked[0]] / 2]
        contender.coverage = coverage[ranked[0]]
        contender.excerpt = tuple(close[:_ITEMS_KEPT] if contender.coverage else close)
        in_context = _in_context(items, coverage, policy.neighbour_weight)
        contender.items = {span: in_context[span] * weight[span] for span in items}


def weigh_items(finalists: Sequence[Contender], query: Vector, embed: Embed) -> None:
    """Give the leading cards the `cosine` of their closest item, and put that item first.

    A card's own vector is a blur of ten unrelated lines.
    """
    items = [(c, span) for c in finalists if c.memory.card for span in c.excerpt][:_ITEMS_EMBEDDED]
    texts = [_narrowed(contender, span).passage.search_text for contender, span in items]
    vectors = dict(zip(items, embed(texts), strict=False))  # There are none if the embedder is out.
    for contender in dict.fromkeys(contender for contender, _ in vectors):
        own = {span: float(vectors[c, span] @ query) for c, span in vectors if c is contender}
        contender.excerpt = tuple(sorted(own, key=own.__getitem__, reverse=True)[:_ITEMS_KEPT])
        contender.cosine, contender.vector = max(own.values()), vectors[contender, contender.excerpt[0]]


def widen_cards(finalists: Sequence[Contender]) -> None:
    """From `items`, keep each card's best item and those near the best of any finalist, and set `context`.

    So the card that holds the answer gives it with its context, and one that is barely related gives a line.
    """
    least = _NEAR_THE_BEST * max((contender.coverage for contender in finalists), default=0.0)
    for contender in finalists:
        if contender.items and contender.coverage:
            ranked = sorted(contender.items, key=contender.items.__getitem__, reverse=True)
            near = [span for span in ranked if contender.items[span] >= least]
            best, *others = contender.excerpt
            contender.excerpt = (best, *(span for span in others if span in near))
            contender.context = tuple(span for span in near if span not in contender.excerpt)


def _in_context(items: dict[Span, CardItem], coverage: dict[Span, float], weight: float) -> dict[Span, float]:
    """In a dialogue the answer is often an item or two from the words searched for. Notes stand alone."""
    spoken = [span for span, item in items.items() if item.speaker]
    by_place = {place: coverage[span] for place, span in enumerate(spoken)}
    beside = {
        span: max(by_place.get(place + n, 0.0) for n in NEIGHBOURS) for place, span in enumerate(spoken)
    }
    return {span: own + weight * beside.get(span, 0.0) * (1 - own) for span, own in coverage.items()}


def _vocabulary(card: MemoryRecord, item: CardItem) -> set[str]:
    said = replace(card, text=item.line, occurred_at=item.occurred_at, card=None)
    return vocabulary(keyword_text(said))


def _narrowed(card: Contender, item: Span) -> Contender:
    return replace(card, excerpt=(item,))
