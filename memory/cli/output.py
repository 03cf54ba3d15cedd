"""Printing. Stored text is never read as markup, and cannot send a terminal commands."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

# Control characters but for tab and line feed, overrides of text direction, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_LINES = 10


def inert(text: str) -> str:
    """The text with its control characters spelled out, in a form that JSON reads back unchanged."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str, *, end: str = "\n") -> None:
    print(inert(text), end=end, flush=True)


def warn(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def show(document: Mapping[str, object], lines: Iterable[str], *, as_json: bool) -> None:
    """One result, for a program or for a person."""
    if as_json:
        lines = [json.dumps(document, ensure_ascii=False, indent=2, default=datetime.isoformat)]
    for line in lines:
        say(line)


def capped(lines: Sequence[str]) -> Iterator[str]:
    """The first few lines of a list, indented, and how many are left out."""
    yield from (f"  {line}" for line in lines[:_MOST_LINES])
    if len(lines) > _MOST_LINES:
        yield f"  … and {len(lines) - _MOST_LINES:,} more; --json lists them all."
