"""Stage 4: narrow a long text to the part that bears on the query, for the reranker and for quoting."""

from collections.abc import Sequence

from memory.core.text import Span, count_tokens, sentence_spans
from memory.retrieval.contender import Contender
from memory.retrieval.matching import Matcher, vocabulary

_EXCERPT_TOKENS = 120


def choose_excerpts(finalists: Sequence[Contender], matcher: Matcher) -> None:
    """Set `excerpt` for each long text."""
    for contender in finalists:
        if contender.memory.card is None and contender.memory.tokens > _EXCERPT_TOKENS:
            contender.excerpt = _best_sentences(contender.memory.text, matcher)


def _best_sentences(text: str, matcher: Matcher) -> tuple[Span, ...]:
    """The run of sentences that fits and covers most. Empty if no word matches: only meaning found it."""
    spans = sentence_spans(text)
    sizes = [count_tokens(text[start:end]) for start, end in spans]
    found = [vocabulary(text[start:end]) for start, end in spans]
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
