"""Whether a memory is of the period that a question names. Its own words are read from when it was said."""

from datetime import datetime, timedelta

from memory.core.language.patterns import normalise
from memory.core.language.periods import Period, periods_in
from memory.core.record import MemoryRecord
from memory.core.trace import Timing, Wants
from memory.retrieval.query import Query

_LEAST_DELAY, _MOST_DELAY = timedelta(days=1), timedelta(days=14)

# What is left of a support. They are set by hand, so that a memory of another time is at most unsure.
TIMING_WEIGHTS = {None: 1.0, Timing.WITHIN: 1.0, Timing.SOON_AFTER: 0.8, Timing.OUTSIDE: 0.45}


def with_delay(period: Period) -> Period:
    """People often tell of a thing a little after it happened."""
    start, end = period
    return start, end + min(max((end - start) / 2, _LEAST_DELAY), _MOST_DELAY)


def periods_of(text: str, said_at: datetime) -> list[Period]:
    """A bare "Friday" may be the last or the next, so it gives both."""
    line = normalise(text)
    past = [period for _, period in periods_in(line, said_at, ahead=False)]
    ahead = [period for _, period in periods_in(line, said_at, ahead=True)] if past else []
    return list(dict.fromkeys(past + ahead))


def timing_of(memory: MemoryRecord, query: Query) -> tuple[Timing | None, Period | None]:
    """Also the period that its words name, if they name one."""
    needs_dates = query.period or query.wants in (Wants.FIRST, Wants.LAST)
    named = periods_of(memory.text, memory.occurred_at) if needs_dates else []
    if (asked := query.period) is None:
        return None, next(iter(named), None)
    if shared := next((p for p in named if p[0] < asked[1] and asked[0] < p[1]), None):
        return Timing.WITHIN, shared
    # A longer text may tell of several days.
    if not named or memory.key_spans:
        for timing, (start, end) in ((Timing.WITHIN, asked), (Timing.SOON_AFTER, with_delay(asked))):
            if start <= memory.occurred_at < end:
                return timing, None
    return Timing.OUTSIDE, next(iter(named), None)
