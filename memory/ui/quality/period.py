"""The period that is selected, and its totals."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import streamlit as st

from memory.core.metrics import Totals
from memory.core.text import written_date
from memory.services.values import DAY, HOUR, day_of
from memory.ui import words
from memory.ui.session import View

_HOURLY, _USUAL, _ALL = "24 hours", "30 days", "All"
_DAYS = {"7 days": 7, _USUAL: 30, "90 days": 90}
_KEY = "period"


@dataclass(frozen=True, slots=True)
class Period:
    name: str
    start: datetime
    end: datetime
    step: timedelta
    points: dict[datetime, Totals]
    totals: Totals

    def label(self, point: datetime) -> str:
        return words.day_and_time(point) if self.step == HOUR else f"{written_date(point)} (UTC)"


def chosen(view: View) -> Period:
    """Draws the control, and reads what it names."""
    names = [_HOURLY, *_DAYS, _ALL]
    name = st.segmented_control(
        "Period", names, default=_USUAL, required=True, key=_KEY, label_visibility="collapsed", size="small"
    )
    metrics = view.services.metrics
    if name == _HOURLY:
        step, end = HOUR, view.now.replace(minute=0, second=0, microsecond=0) + HOUR
        start, points = end - DAY, metrics.by_hour(view.scope, end - DAY, end)
    elif name == _ALL:
        step, points = DAY, metrics.by_day(view.scope)
        # A sandbox whose clock was put back has days that are still to come.
        days = [day_of(view.now), *points]
        start, end = min(days), max(days) + DAY
    else:
        step, end = DAY, day_of(view.now) + DAY
        start = end - _DAYS[name] * DAY
        points = {day: totals for day, totals in metrics.by_day(view.scope, start).items() if day < end}
    phrase = "in all" if name == _ALL else f"in {name}"
    return Period(phrase, start, end, step, points, Totals.sum(points.values()))
