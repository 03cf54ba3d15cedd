"""Collecting the token usage of the chat-model calls that a piece of work makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from memory.core.usage import Usage

_meters: ContextVar[tuple[list[Usage], ...]] = ContextVar("meters", default=())


@contextmanager
def metered() -> Iterator[list[Usage]]:
    """A list that gains an entry for each call that a server answers inside the block, even in part.

    Blocks may nest. Work on another thread is counted if it runs in `contextvars.copy_context()`.
    """
    calls: list[Usage] = []
    token = _meters.set((*_meters.get(), calls))
    try:
        yield calls
    finally:
        _meters.reset(token)


def record(usage: Usage) -> None:
    for calls in _meters.get():
        calls.append(usage)
