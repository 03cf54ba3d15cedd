"""Lets a server know that the request in hand is about to wait on a chat model, so that it can refuse."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_admit: ContextVar[Callable[[], None] | None] = ContextVar("admit", default=None)


@contextmanager
def admitted_by(admit: Callable[[], None]) -> Iterator[None]:
    """`admit` refuses by raising. It is called for each wait, and in any thread that has this context."""
    token = _admit.set(admit)
    try:
        yield
    finally:
        _admit.reset(token)


def ask_to_wait() -> None:
    if admit := _admit.get():
        admit()
