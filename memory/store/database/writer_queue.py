"""Gives SQLite's writers their turns in order.

SQLite has no queue: a waiting writer sleeps and tries again, so one that commits and begins at once keeps
the lock for as long as it likes.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from memory.core.errors import StoreError
from memory.store.database.locks import file_lock


class WriterQueue:
    def __init__(self, locks: Path, wait: float) -> None:
        self._locks = locks
        self._wait = wait
        self._moved = threading.Condition()
        self._line: deque[object] = deque()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._first_in_line(), ExitStack() as held:
            # Only the holder of "next-writer" asks for "writer", so a process that has just written
            # cannot write again before the one that was waiting.
            with file_lock(self._locks, "next-writer", self._wait):
                if not held.enter_context(file_lock(self._locks, "writer", self._wait)):
                    raise self._gave_up()
            yield

    @contextmanager
    def _first_in_line(self) -> Iterator[None]:
        """Among this process's threads."""
        ticket = object()
        try:
            with self._moved:
                self._line.append(ticket)
                if not self._moved.wait_for(lambda: self._line[0] is ticket, self._wait):
                    raise self._gave_up()
            yield
        finally:
            with self._moved:
                self._line.remove(ticket)
                self._moved.notify_all()

    def _gave_up(self) -> StoreError:
        return StoreError(
            f"Another writer kept the database in {self._locks.parent} locked for {self._wait:g} s. "
            "Try again, and look for a stuck process if it keeps happening."
        )
