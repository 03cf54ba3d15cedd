"""The regular expressions that a workspace's policy adds to the built-in masking."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import regex

from memory.core.errors import InvalidInputError

_CHARACTERS_PER_SECOND = 100_000  # Far slower than any pattern that does not backtrack without end.

_in_force: ContextVar[Sequence[str]] = ContextVar("mask_patterns", default=())


def checked_pattern(pattern: str) -> str:
    try:
        if regex.fullmatch(pattern, "", timeout=1):
            raise ValueError(f"“{pattern}” matches empty text. Make it match at least one character")
    except regex.error as error:
        raise ValueError(f"“{pattern}” is not a regular expression: {error}") from None
    return pattern


@contextmanager
def also_masking(patterns: Sequence[str]) -> Iterator[None]:
    """Inside the block, whatever is masked has the matches of these patterns masked too."""
    token = _in_force.set(patterns)
    try:
        yield
    finally:
        _in_force.reset(token)


def mask_matches(text: str, mask: str) -> str:
    for number, pattern in enumerate(_in_force.get(), start=1):
        outside_masks = f"{regex.escape(mask)}(*SKIP)(*FAIL)|{pattern}"
        seconds = 1 + len(text) / _CHARACTERS_PER_SECOND
        try:
            text = regex.sub(outside_masks, lambda match: match[0] and mask, text, timeout=seconds)
        except TimeoutError:
            raise InvalidInputError(
                f"The policy's masking pattern number {number} is too slow on this text, so the text was "
                "not taken. Simplify the pattern in Settings."
            ) from None
    return text
