"""Cuts a tool's raw output down to the few lines that are worth remembering."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import sha256

from pydantic_core import to_json

from memory.core.errors import InvalidInputError
from memory.core.language.patterns import normalise
from memory.core.language.terms import terms
from memory.core.masking import mask_secrets
from memory.core.text import clean, count_tokens, sentences, shorten
from memory.understanding import cues

_MOST_TOKENS = 150
_LONGEST_LINE = 400
_READ_AT_EACH_END = 50_000  # Characters. A document opens with its point, and a log closes with it.
_ERROR_WEIGHT = 2.0
_NUMBER = re.compile(r"\d+")
_MOST_ALIKE = 3  # Lines that differ only in their numbers: a short table, but not a progress log.


def as_bytes(output: object) -> bytes:
    """Text as UTF-8, and any other value as JSON."""
    if isinstance(output, bytes):
        return output
    if isinstance(output, str):
        return output.encode(errors="replace")
    try:
        return to_json(output, fallback=str)
    except ValueError as error:
        raise InvalidInputError(
            f"The tool's output cannot be written as JSON ({error}). Pass text."
        ) from error


def digest_of(raw: bytes) -> str:
    return sha256(raw).hexdigest()


def compact(raw: bytes, goal: str | None) -> str:
    """Whole sentences in their own order: those about the goal or an error, or else the first."""
    lines = list(dict.fromkeys(shorten(line, _LONGEST_LINE) for line in sentences(_readable(raw))))
    costs = [count_tokens(line) for line in lines]
    worth = _worth(lines, goal) if sum(costs) > _MOST_TOKENS else [0.0] * len(lines)
    telling = [place for place, value in enumerate(worth) if value > 0]
    kept: list[int] = []
    left = _MOST_TOKENS
    for place in sorted(telling or range(len(lines)), key=lambda place: -worth[place]):
        if costs[place] > left and kept:
            break
        kept.append(place)
        left -= costs[place]
    return "\n".join(lines[place] for place in sorted(kept))


def _readable(raw: bytes) -> str:
    text = raw.decode(errors="replace")
    if text.lstrip().startswith(("{", "[")):
        text = _flattened(text)
    if len(text) > 2 * _READ_AT_EACH_END:
        # Without the words that were cut in two: half a key would not be recognised, and masked.
        head, tail = text[:_READ_AT_EACH_END].rsplit(None, 1), text[-_READ_AT_EACH_END:].split(None, 1)
        text = "\n".join((*head[:-1], *tail[1:]))
    return mask_secrets(clean(text))


def _flattened(text: str) -> str:
    try:
        return "\n".join(_fields(json.loads(text), ""))
    except (ValueError, RecursionError):
        return text  # It only began like JSON, as "[INFO] Started" does.


def _fields(value: object, path: str) -> Iterator[str]:
    """One line for each object, so that a row's values stay together."""
    if isinstance(value, list):
        for item in value:
            yield from _fields(item, path)
    elif isinstance(value, Mapping):
        nested = {name: item for name, item in value.items() if isinstance(item, list | dict)}
        plain = (f"{name}: {item}" for name, item in value.items() if name not in nested and item is not None)
        if row := ", ".join(plain):
            yield f"{path} – {row}" if path else row
        for name, item in nested.items():
            yield from _fields(item, f"{path}.{name}" if path else name)
    else:
        yield f"{path}: {value}" if path else str(value)


def _worth(lines: list[str], goal: str | None) -> list[float]:
    """A word of the goal counts for more the fewer lines have it."""
    wanted = set(terms(goal or ""))
    shared = [wanted.intersection(terms(line)) for line in lines]
    frequency = Counter(term for found in shared for term in found)
    alike: Counter[str] = Counter()
    worth = []
    for line, found in zip(lines, shared, strict=True):
        alike[shape := _NUMBER.sub("0", line)] += 1
        value = sum(math.log(1 + len(lines) / frequency[term]) for term in found)
        value += _ERROR_WEIGHT * cues.ERROR.found_in(normalise(line))
        worth.append(value if alike[shape] <= _MOST_ALIKE else -1.0)
    return worth
