"""The stretches of the calendar that a text names: "yesterday", "last week", "in October", "3월 14일"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time

from dateutil.relativedelta import relativedelta

from memory.core.clock import as_utc
from memory.core.language.patterns import normalise, rule
from memory.core.text import MONTHS

Period = tuple[datetime, datetime]

_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0}
_DAYS |= {"tomorrow": 1, "day after tomorrow": 2, "그저께": -2, "어제": -1, "오늘": 0, "내일": 1, "모레": 2}
_STEPS = {"last": -1, "this": 0, "next": 1, "지난": -1, "저번": -1, "이번": 0, "다음": 1}
_STEPS |= {"작": -1, "올": 0, "내": 1}  # Of years only.
_NUMERALS = "one two three four five six seven eight nine ten eleven twelve", "한 두 세 네 다섯 여섯"
_COUNTS = {"a": 1} | {word: count for words in _NUMERALS for count, word in enumerate(words.split(), 1)}
_UNITS = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "month": relativedelta(months=1)}
_UNITS |= {"year": relativedelta(years=1), "weekend": relativedelta(weeks=1)}
_KO_UNITS = {"일": "day", "주": "week", "주말": "weekend", "달": "month", "개월": "month", "년": "year"}
_MONTHS = [name[:3].lower() for name in MONTHS]
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun", *"월화수목금토일"]

_MONTH_NAME = "|".join((*MONTHS, *_MONTHS, "sept")).lower()
_MONTH = rf"(?! (?<=this\s)may\s | may\s(?:be|have|not)\b ) (?P<month>{_MONTH_NAME}) \b (?!'s)"
_WEEKDAY = r"(?P<weekday> (?:mon|tues|wednes|thurs|fri|satur|sun)day | [월화수목금토일]요일 )"
_DAY, _YEAR = r"(?<![\w./-]) (?P<day>\d\d?) (?:st|nd|rd|th)? \b", r"(?P<year> (?:19|20)\d\d )"
_STEP = r"\b (?P<step> last | this | next | 지난 | 저번 | 이번 | 다음 | [작내](?=년) | 올(?=해) )"
_KO_YEAR = rf"(?: (?:{_YEAR}|{_STEP}) (?P<of_year>[년해])? \s? )?"
_COUNT = rf"(?<!\w) (?P<count> \d{{1,3}} | {'|'.join(_COUNTS)} )"
DAY_NAME = f"{_MONTH_NAME} | {_WEEKDAY}"
RELATIVE = rule(rf"""
    (?<![a-z]) (?P<named> {"|".join(map(re.escape, _DAYS))} ) (?![a-z])
  | {_STEP} \s? (?P<unit> (?:weekend|week|month|year)\b | 주말 | 주(?![문소제식택차간]) | [달해년] )
""")
_FORMS = [  # Most specific first.
    rule(rf"(?<![a-z\d./-]) {_YEAR} [-/.] (?P<month>\d\d?) [-/.] (?P<day>\d\d?) (?![.-]?\d)"),
    rule(rf"{_DAY} \s (?:of\s)? {_MONTH} (?: ,?\s {_YEAR} )?"),
    rule(rf"\b {_MONTH} \.? \s (?:the\s)? {_DAY} (?: ,?\s {_YEAR} )?"),
    rule(rf"{_KO_YEAR} (?<!\d) (?P<month>\d\d?) 월 (?: \s? (?P<day>\d\d?) 일 )?"),
    rule(rf"\b {_MONTH} \s {_YEAR} \b"),
    rule(rf"(?: (?<=\b(?:in|by|to|of)\s) | (?<=\bfor\s) | (?<=until\s) | {_STEP}\s ) {_MONTH}"),
    rule(rf"(?: {_STEP} \s? (?:week\s|주\s?)? )? {_WEEKDAY} (?![a-z])"),
    rule(rf"(?<=\bin\s) {_COUNT} \s (?P<unit>day|week|month|year) s? \b"),
    rule(rf"{_COUNT} \s? (?P<unit>일|주|달|개월|년) \s? (?: [뒤후] | (?P<ago>전) )"),
    rule(rf"{_COUNT} \s (?P<unit>day|week|month|year) s? \s (?P<ago>ago) \b"),
    RELATIVE,
]


def period_named(text: str, now: datetime, *, ahead: bool = False) -> Period | None:
    """The most exact period that the text names: its first instant, and the first after it, in UTC."""
    return next((period for _, period in periods_in(normalise(text), now, ahead=ahead)), None)


def periods_in(normalised: str, now: datetime, *, ahead: bool) -> Iterator[tuple[re.Match[str], Period]]:
    """A bare "October" or "Friday" is the latest to have begun, or with `ahead` the next to end."""
    for form in _FORMS:
        for mention in form.finditer(normalised):
            with suppress(OverflowError, ValueError):  # 31 February, or off the end of the calendar.
                first, length = _read(mention.groupdict(), as_utc(now).date(), ahead=ahead)
                start = datetime.combine(first, time.min, UTC)
                yield mention, (start, start + length)
        normalised = form.sub(lambda found: "_" * len(found[0]), normalised)  # "3 May" is not also "May".


def without_periods(normalised: str) -> str:
    for form in _FORMS:
        normalised = form.sub(" ", normalised)
    return normalised


def _read(parts: dict[str, str], today: date, *, ahead: bool) -> tuple[date, relativedelta]:
    """A mention's first day, and its length. Weeks start on Monday."""
    day, step = _UNITS["day"], _STEPS.get(parts.get("step", ""))
    if parts.get("month"):
        return _on_the_calendar(parts, today, step, ahead=ahead)
    if parts.get("named"):
        return today + day * _DAYS[parts["named"]], day
    if name := parts.get("weekday"):
        gap = _WEEKDAYS.index(name[:3].removesuffix("요일")) % 7 - today.weekday()
        if step is None or (ahead and step == 0):
            return today + day * ((gap % 7 or 7) if ahead else -(-gap % 7)), day
        return today + day * (gap + 7 * step), day
    unit = _KO_UNITS.get(parts["unit"].replace("해", "년"), parts["unit"])
    if count := parts.get("count"):
        away = _UNITS[unit] * (_COUNTS.get(count) or int(count))
        slack = (today - (today - _UNITS[unit])).days // 2  # "Two weeks ago" is no exact day.
        return (
            (today - away - day * slack, day * (2 * slack + 1)) if parts.get("ago") else (today + away, day)
        )
    starts = {"year": today.replace(month=1, day=1), "month": today.replace(day=1)}
    first = starts.get(unit, today - day * today.weekday()) + _UNITS[unit] * (step or 0)
    return (first + day * 5, day * 2) if unit == "weekend" else (first, _UNITS[unit])


def _on_the_calendar(
    parts: dict[str, str], today: date, step: int | None, *, ahead: bool
) -> tuple[date, relativedelta]:
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3]) + 1
    named, now = (month, int(parts.get("day") or today.day)), (today.month, today.day)
    if step is None or not parts.get("of_year"):  # "Last May" is the latest, and "next May" the coming one.
        step = (
            int(named < now)
            if (ahead if step is None else step >= 0)
            else -(named >= now if step else named > now)
        )
    first = date(int(parts.get("year") or today.year + step), month, int(parts.get("day") or 1))
    return first, _UNITS["day" if parts.get("day") else "month"]
