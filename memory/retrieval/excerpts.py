"""Stage 3: narrow a long text or a card to the part that bears on the query.

The reranker reads the excerpt, a quoted answer quotes it, and of a card nothing else is evidence.
"""

import re
from collections.abc import Sequence

from memory.core.language.terms import terms
from memory.core.text import Span, count_tokens, sentence_spans
from memory.core.trace import Fate
from memory.retrieval.contender import Contender
from memory.retrieval.matching import Matcher

_EXCERPT_TOKENS = 120
_CARD_ITEMS = 3


def choose_excerpts(contenders: Sequence[Contender], running: Sequence[Contender], matcher: Matcher) -> None:
    originals = {contender.memory.id for contender in running}
    for contender in contenders:
        memory = contender.memory
        if memory.card:
            lines = [line.span() for line in re.finditer(r"[^\n]+", memory.text)]
            items = zip(lines, memory.card.items, strict=True)
            only_here = [span for span, item in items if originals.isdisjoint(item.sources)]
            contender.excerpt = _best_items(memory.text, only_here, matcher)
            if not only_here:
                contender.fate = Fate.REPEATS
        elif memory.tokens > _EXCERPT_TOKENS:
            contender.excerpt = _best_sentences(memory.text, matcher)


def _best_items(text: str, spans: Sequence[Span], matcher: Matcher) -> tuple[Span, ...]:
    coverage = _coverage(text, spans, matcher)
    best = max(coverage.values(), default=0.0)
    if best == 0:
        return tuple(spans)
    close = [span for span in spans if coverage[span] >= best / 2]
    return tuple(sorted(close, key=lambda span: -coverage[span])[:_CARD_ITEMS])


def _best_sentences(text: str, matcher: Matcher) -> tuple[Span, ...]:
    """The run of sentences that fits and covers most. Empty if no word matches: only meaning found it."""
    spans = sentence_spans(text)
    sizes = [count_tokens(text[start:end]) for start, end in spans]
    found = [set(terms(text[start:end])) for start, end in spans]
    best: tuple[float, float] = (0.0, 0.0)
    chosen: tuple[Span, ...] = ()
    for first in range(len(spans)):
        last, size = first, sizes[first]
        while last + 1 < len(spans) and size + sizes[last + 1] <= _EXCERPT_TOKENS:
            last += 1
            size += sizes[last]
        # Of two runs that cover as much, the one that opens with the match reads better.
        merit = matcher.coverage(set().union(*found[first : last + 1])), matcher.coverage(found[first])
        if merit > best:
            best, chosen = merit, ((spans[first][0], spans[last][1]),)
    return chosen


def _coverage(text: str, spans: Sequence[Span], matcher: Matcher) -> dict[Span, float]:
    return {(start, end): matcher.coverage(set(terms(text[start:end]))) for start, end in spans}
