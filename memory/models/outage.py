"""Backing off from a remote model that keeps failing."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from memory.core.errors import InputTooLongError, ModelError
from memory.models.loading import RETRY_AFTER_SECONDS

_FAILURES_BEFORE_A_PAUSE = 3


class Outage:
    """`problem` is the last call's failure, or None if it succeeded."""

    def __init__(self) -> None:
        self.end()

    def end(self) -> None:
        self.problem: str | None = None
        self._failures = 0
        self._pause = 2.0
        self._retry_at = 0.0

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Around one call. After a few failures in a row, calls fail at once for ever longer pauses."""
        if (left := self._retry_at - monotonic()) > 0:
            raise ModelError(f"{self.problem} It will be tried again in {math.ceil(left)} s.")
        try:
            yield
        except InputTooLongError:
            raise  # That is one text's fault, and the next may fit.
        except ModelError as error:
            self.problem = str(error)
            self._failures += 1
            if self._failures >= _FAILURES_BEFORE_A_PAUSE:
                self._retry_at = monotonic() + self._pause
                self._pause = min(2 * self._pause, RETRY_AFTER_SECONDS)
            raise
        self.end()
