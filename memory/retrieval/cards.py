"""Stage 2: narrow each summary card to the items that bear on the query.

A card speaks only for originals that are gone, so it neither repeats a live memory nor takes its place.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from memory.core.text import Span
from memory.core.trace import Fate
from memory.index.sparse import keyword_text
from memory.retrieval.contender import Contender
from memory.retrieval.matching import Matcher, vocabulary

_ITEMS_KEPT = 3
_ITEMS_EMBEDDED = 30  # They take about as long as ten reranked pairs.


def narrow_cards(running: Sequence[Contender], live: Collection[str], matcher: Matcher) -> None:
    """Set `excerpt`, best item first, and `coverage`; or `fate`, if every item's original is in `live`."""
    for contender in running:
        if (card := contender.memory.card) is None:
            continue
        lines = (line.span() for line in re.finditer(r"[^\n]+", contender.memory.text))
        coverage = {
            span: matcher.coverage(vocabulary(keyword_text(_narrowed(contender, span).passage)))
            for span, item in zip(lines, card.items, strict=True)
            if not any(source in live for source in item.sources)
        }
        if not coverage:
            contender.fate = Fate.REPEATS
            continue
        contender.coverage = max(coverage.values())
        close = [span for span in coverage if coverage[span] >= contender.coverage / 2]
        close.sort(key=lambda span: -coverage[span])
        contender.excerpt = tuple(close[:_ITEMS_KEPT] if contender.coverage else close)


def weigh_items(finalists: Sequence[Contender], cosines: Callable[[list[str]], Sequence[float]]) -> None:
    """Give the leading cards the `cosine` of their closest item, and put that item first.

    A card's own vector is a blur of ten unrelated lines.
    """
    items = [(c, span) for c in finalists if c.memory.card for span in c.excerpt][:_ITEMS_EMBEDDED]
    texts = [_narrowed(contender, span).passage.search_text for contender, span in items]
    measured = dict(zip(items, cosines(texts), strict=False))  # There are none if the embedder is out.
    for contender in dict.fromkeys(contender for contender, _ in measured):
        own = {span: measured.get((contender, span), 0.0) for span in contender.excerpt}
        contender.excerpt = tuple(sorted(own, key=own.__getitem__, reverse=True)[:_ITEMS_KEPT])
        contender.cosine = max(own.values())


def _narrowed(card: Contender, item: Span) -> Contender:
    return replace(card, excerpt=(item,))
