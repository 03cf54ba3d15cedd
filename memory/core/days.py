"""Which day a moment falls on, for the person who is reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from memory.core.text import written_date

_zone: ContextVar[tzinfo] = ContextVar("zone", default=UTC)


@contextmanager
def read_in(zone: tzinfo) -> Iterator[None]:
    """Inside the block, replies and prompts give their dates in this zone. Elsewhere they use UTC."""
    token = _zone.set(zone)
    try:
        yield
    finally:
        _zone.reset(token)


def plain_date(day: date) -> datetime:
    """How a date that came with no time of day is stored."""
    return datetime.combine(day, time.min, UTC)


def is_plain_date(moment: datetime) -> bool:
    return moment == plain_date(moment.astimezone(UTC).date())


def day_said(moment: datetime, zone: tzinfo | None = None) -> date:
    """A plain date is the same day everywhere."""
    return moment.astimezone(UTC if is_plain_date(moment) else zone or _zone.get()).date()


def written_period(period: tuple[datetime, datetime]) -> str:
    """Its first day and its last. A period is made of days in UTC."""
    first, last = period[0].date(), (period[1] - timedelta(microseconds=1)).date()
    return written_date(first) if first == last else f"{written_date(first)} to {written_date(last)}"
