"""Marks the words of a text that the keyword search matches with a query."""

import re
from collections.abc import Iterator

from memory.core.language.terms import content_words
from memory.core.text import Span, shorten
from memory.services.values import mentions, vocabulary
from memory.ui import markup

_WORD = re.compile(r"\w+(?:[._/'’-]\w+)*")
_IN_SIGHT = 44  # Characters, in the narrowest place that shows a line.
_LEAD_IN = 20
_LINE = 160


def marked(text: str, query: str) -> Iterator[str]:
    position = 0
    for start, end in _matches(text, query):
        yield text[position:start]
        yield markup.tag("mark", "", text[start:end])
        position = end
    yield text[position:]


def snippet(text: str, query: str) -> Iterator[str]:
    """One line, which starts late if the first match would otherwise be out of sight."""
    line = " ".join(text.split())
    first, _ = next(_matches(line, query), (0, 0))
    if first > _IN_SIGHT:
        start = min(first - _LEAD_IN, len(line) - _IN_SIGHT)
        line = "…" + line[line.find(" ", start, first) + 1 or first :]
    return marked(shorten(line, _LINE), query)


def _matches(text: str, query: str) -> Iterator[Span]:
    wanted = set(content_words(query))
    for word in _WORD.finditer(text):
        terms = vocabulary(word[0])
        if any(mentions(terms, own) for own in wanted):
            yield word.span()
