"""Time is an argument: everything asks one injected clock, and works in UTC."""

from datetime import UTC, datetime, timedelta
from typing import Protocol

from memory.core.errors import InvalidInputError


class Clock(Protocol):
    def now(self) -> datetime: ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)


class ManualClock:
    """A clock that moves only when told to, for tests and replays."""

    def __init__(self, start: datetime) -> None:
        self._now = as_utc(start)

    def now(self) -> datetime:
        return self._now

    def advance(self, by: timedelta) -> None:
        if by < timedelta(0):
            raise InvalidInputError(f"A clock cannot go back ({by}). Give a positive timedelta.")
        self._now += by


def as_utc(moment: datetime) -> datetime:
    """The same instant in UTC. A time with no zone is taken as UTC, never as the machine's."""
    return moment.replace(tzinfo=UTC) if moment.tzinfo is None else moment.astimezone(UTC)
