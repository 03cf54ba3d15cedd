"""Removing the `<think>` blocks in which reasoning models deliberate."""

from collections.abc import Iterable, Iterator

_OPEN, _CLOSE = "<think>", "</think>"


def without_thinking(pieces: Iterable[str]) -> Iterator[str]:
    """The reply as it arrives, less its thinking and any leading whitespace. A tag may span pieces."""
    started = False
    for piece in _outside_blocks(pieces):
        if visible := piece if started else piece.lstrip():
            started = True
            yield visible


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
