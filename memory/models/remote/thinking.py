"""Removing the `<think>` blocks in which reasoning models deliberate."""

import itertools
import re
from collections.abc import Iterable, Iterator

from memory.models.interfaces import RESTART

_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(f"{_OPEN}|(?<!`){_CLOSE}")
_START_OF_A_TAG = re.compile(r"</?[think]{0,5}\Z")
_REASONING_MODEL = re.compile(r"qwen-?3|qwq|\br1\b|think", re.IGNORECASE)


class ThinkingFilter:
    """Some chat templates put the opening tag in the prompt, so that a reply only closes the block.

    Such a reply looks like any other until then. It is held back if the model's last reply was one, or at
    first if the model's name suggests it. Otherwise what has been passed on is withdrawn with `RESTART`.
    """

    def __init__(self, model: str) -> None:
        self._starts_inside = _REASONING_MODEL.search(model) is not None

    def visible(self, pieces: Iterable[str]) -> Iterator[str]:
        """The reply as it arrives, less its thinking and any leading whitespace. A tag may span pieces."""
        started = False
        for piece in self._outside(iter(pieces)):
            if piece is RESTART:
                if started:
                    yield RESTART
                started = False
            elif visible := piece if started else piece.lstrip():
                started = True
                yield visible

    def _outside(self, pieces: Iterator[str]) -> Iterator[str]:
        text, passed, holds = "", 0, self._starts_inside
        for piece in pieces:
            unread = max(len(text) - len(_CLOSE), 0)
            text += piece
            if tag := _TAG.search(text, unread):
                self._starts_inside = closes = tag[0] == _CLOSE
                if closes:
                    yield RESTART
                yield from _outside_blocks(itertools.chain([text[tag.end() if closes else passed :]], pieces))
                return
            if not holds:
                unfinished = _START_OF_A_TAG.search(text, passed)
                settled = unfinished.start() if unfinished else len(text)
                yield text[passed:settled]
                passed = settled
        self._starts_inside = False
        yield text[passed:]


def without_thinking(text: str) -> str:
    return "".join(ThinkingFilter("").visible([text]))


def _outside_blocks(pieces: Iterable[str]) -> Iterator[str]:
    held, awaited = "", _OPEN
    for piece in pieces:
        held += piece
        while awaited in held:
            before, _, held = held.partition(awaited)
            if awaited == _OPEN:
                yield before
            awaited = _CLOSE if awaited == _OPEN else _OPEN
        # Hold back only an ending that the next piece could complete into the tag.
        settled = next(index for index in range(len(held) + 1) if awaited.startswith(held[index:]))
        if awaited == _OPEN:
            yield held[:settled]
        held = held[settled:]
    if awaited == _OPEN:
        yield held
