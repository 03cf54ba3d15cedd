"""Traces that wait to be written, so that a recall never waits for a writer.

Every write transaction stores them first, which is how an erase reaches them.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from sqlalchemy import Connection

from memory.core.trace import Trace
from memory.store.logs.traces import add_traces

_DELAY_SECONDS = 0.2  # Recalls that come together share one commit.
_MOST_WAITING = 2_000  # While the database cannot be written. Later ones are not logged.


class TraceQueue:
    def __init__(self, flush: Callable[[], None]) -> None:
        self._flush = flush
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self._taken: set[str] = set()  # By a transaction that has not ended.
        self.waiting: Mapping[str, Trace] = {}  # Replaced and never changed, so a reader needs no lock.

    def add(self, trace: Trace) -> None:
        with self._lock:
            if len(self.waiting) < _MOST_WAITING:
                self.waiting = {**self.waiting, trace.id: trace}
            self._flush_soon()

    @contextmanager
    def written_by(self, connection: Connection) -> Iterator[None]:
        """Enter it under the write lock, and leave it after the commit."""
        with self._lock:
            mine = {id_: trace for id_, trace in self.waiting.items() if id_ not in self._taken}
            self._taken.update(mine)
        try:
            add_traces(connection, list(mine.values()))
            yield
            with self._lock:
                self.waiting = {id_: trace for id_, trace in self.waiting.items() if id_ not in mine}
        finally:
            with self._lock:
                self._taken.difference_update(mine)
                self._flush_soon()

    def drop(self) -> int:
        """Give up those that no transaction has taken. Returns how many they were."""
        with self._lock:
            before = len(self.waiting)
            self.waiting = {id_: trace for id_, trace in self.waiting.items() if id_ in self._taken}
            return before - len(self.waiting)

    def _flush_soon(self) -> None:
        if self.waiting and self._timer is None:
            self._timer = threading.Timer(_DELAY_SECONDS, self._on_time)
            self._timer.daemon = False  # So that a script which just ends still logs its last recall.
            self._timer.start()

    def _on_time(self) -> None:
        with self._lock:
            self._timer = None
        self._flush()
