"""Stretches of the calendar that are named from the present: "yesterday", "next week", "이번 달"."""

from datetime import UTC, date, datetime, time, timedelta

from memory.core.clock import as_utc
from memory.core.language.patterns import KO_WORD_START, any_of, normalise, rule

Period = tuple[datetime, datetime]

_DAYS = {
    "day before yesterday, 그저께, 그제": -2,
    "yesterday, last night, 어제, 어젯밤": -1,
    "today, tonight, this (?:morning|afternoon|evening), 오늘": 0,
    "day after tomorrow, 내일 모레, 모레": 2,
    "tomorrow, 내일, 낼(?![가-힣])": 1,
}
_STEPS = {
    "last, previous, 지난, 저번, 작(?=년)": -1,
    "this, 이번, 금(?=주에|년), 올(?=해)": 0,
    "next, coming, 다음, 담, 내(?=년)": 1,
    "다다음": 2,
}
_UNITS = {
    "weekend, 주말": "weekend",
    "week, 주(?![문소제식택차간])": "week",
    "month, 달": "month",
    "year, 해, 년": "year",
}

STEP = any_of(", ".join(_STEPS))
PERIOD = rf"""
    (?<![a-z]) {KO_WORD_START}
    (?: (?P<day> {any_of(", ".join(_DAYS))} )
      | (?P<step> {STEP} ) \s? (?P<unit> {any_of(", ".join(_UNITS))} )
      | (?: the \s weekend | 주말 ) )
    (?![a-z])
"""
_PERIOD = rule(PERIOD)
_DAY_RULES = [(rule(any_of(names)), offset) for names, offset in _DAYS.items()]
_STEP_RULES = [(rule(any_of(names)), step) for names, step in _STEPS.items()]
_UNIT_RULES = [(rule(any_of(names)), unit) for names, unit in _UNITS.items()]


def period_named(text: str, now: datetime) -> Period | None:
    """The first period that the text names: its first instant, and the first instant after it, in UTC."""
    try:
        days = days_named(normalise(text), as_utc(now).date())
    except (OverflowError, ValueError):  # Off the end of the calendar.
        return None
    return (_midnight(days[0]), _midnight(days[1])) if days else None


def without_periods(normalised: str) -> str:
    return _PERIOD.sub(" ", normalised)


def days_named(normalised: str, today: date) -> tuple[date, date] | None:
    """The first day of the period, and the day after its last. Weeks start on Monday."""
    named = _PERIOD.search(normalised)
    if named is None:
        return None
    if named["day"]:
        offset = next(offset for names, offset in _DAY_RULES if names.match(normalised, named.start()))
        return today + timedelta(days=offset), today + timedelta(days=offset + 1)
    if not named["unit"]:
        return _days_of("weekend", 0, today)
    unit = next(unit for names, unit in _UNIT_RULES if names.match(named["unit"]))
    return _days_of(unit, step_of(normalised[named.start() :]), today)


def step_of(phrase: str) -> int:
    """How far a phrase that starts with a `STEP` moves: -1 for "last", 0 for "this", 1 for "next"."""
    return next(step for names, step in _STEP_RULES if names.match(phrase))


def month_start(day: date, months_ahead: int) -> date:
    years, month = divmod(day.month - 1 + months_ahead, 12)
    return date(day.year + years, month + 1, 1)


def _days_of(unit: str, step: int, today: date) -> tuple[date, date]:
    if unit == "year":
        return date(today.year + step, 1, 1), date(today.year + step + 1, 1, 1)
    if unit == "month":
        return month_start(today, step), month_start(today, step + 1)
    monday = today + timedelta(weeks=step, days=-today.weekday())
    return monday + timedelta(days=5 if unit == "weekend" else 0), monday + timedelta(weeks=1)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)
