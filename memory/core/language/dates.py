"""When the thing that a text speaks of is going to happen."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, timedelta

from memory.core.clock import as_utc
from memory.core.language.patterns import KO_WORD_START, any_of, normalise, rule
from memory.core.language.periods import PERIOD, STEP, days_named, month_start, period_named, step_of
from memory.core.language.tense import RECURRING, SCHEDULED, is_told_as_past
from memory.core.text import sentences

__all__ = ["event_time", "period_named"]

_END_OF_DAY = time(23, 59, 59)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_KO_WEEKDAYS = "월화수목금토일"
_EN_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_COUNTS = _EN_COUNTS | {"a couple of": 2, "a few": 3, "한": 1, "일": 1, "두": 2, "세": 3, "네": 4}
_KO_DAY_COUNTS = {"하루": 1, "이틀": 2, "사흘": 3, "나흘": 4, "열흘": 10, "보름": 15}
_DAYS_IN = {"day": 1, "일": 1, "week": 7, "주": 7, "주일": 7}
_MONTHS_IN = {"month": 1, "달": 1, "개월": 1, "year": 12, "년": 12}

_MONTH = rf"""(?P<month> {
    any_of('''
    jan(?:uary)?, feb(?:ruary)?, mar(?:ch)?, apr(?:il)?, may, june?, july?, aug(?:ust)?, sep(?:t|tember)?,
    oct(?:ober)?, nov(?:ember)?, dec(?:ember)?
''')
} ) \b"""
_YEAR = r"(?P<year> (?:19|20)\d\d )"
_DAY = r"(?P<day> \d{1,2} ) (?:st|nd|rd|th)?"
_THEN_YEAR = rf"(?: ,? \s (?: {_YEAR} \b | (?P<step>next|last|this) \s year ) )?"
_KO_YEAR = rf"(?: {_YEAR} \s? 년 \s? | (?P<step> 내년 | 작년 | 올해 | 지난 ) \s? )?"
_NUMBER_START = r"(?<![a-z\d./-])"
_NUMBER_END = r"(?! [a-z\d] | [./-]\d )"
_NOT_THE_VERB = (
    r"(?! may \s (?: be | have | not | need | also | well | still | want | go | come | fail ) \b )"
)
_COUNT = rf"(?P<count> \d{{1,3}} | {any_of(', '.join(_COUNTS))} )"

Reader = Callable[[re.Match[str], date], date | None]


def event_time(text: str, said_at: datetime) -> datetime | None:
    """The end, in UTC, of the latest day to come that the text names. Past and recurring events have none."""
    try:
        today = as_utc(said_at).date()
    except OverflowError:
        return None
    days = [day for sentence in sentences(text) for day in _days_ahead(normalise(sentence), today)]
    return datetime.combine(max(days), _END_OF_DAY, UTC) if days else None


def names_a_time(normalised: str) -> bool:
    return any(pattern.search(normalised) for pattern, _ in _FORMS)


def _days_ahead(sentence: str, today: date) -> Iterator[date]:
    unread = sentence
    for pattern, read in _FORMS:
        mentions = list(pattern.finditer(unread))
        for mention in mentions:
            try:
                day = read(mention, today)
            except (OverflowError, ValueError):  # 31 February, or off the end of the calendar.
                continue
            if day and day >= today and _is_ahead(sentence, mention, is_today=day == today):
                yield day
        if mentions:  # Blank them, so that "3 May" is not read again as "May".
            unread = pattern.sub(lambda mention: "_" * len(mention[0]), unread)


def _is_ahead(sentence: str, mention: re.Match[str], *, is_today: bool) -> bool:
    start, end = mention.span()
    before, after = sentence[max(start - 120, 0) : start], sentence[end : end + 120]
    if not is_today and _CERTAINLY_AHEAD.search(mention[0]):
        return True
    around = before + mention[0] + after
    if RECURRING.found_in(around) or is_told_as_past(before, after):
        return False
    # "Tired today" and "busy this week" describe the present; "due today" names a moment.
    return not _THE_PRESENT.fullmatch(mention[0]) or SCHEDULED.found_in(around)


def _calendar_day(mention: re.Match[str], today: date) -> date | None:
    """A month with or without its day and year. With no year it is the next one to come."""
    parts = mention.groupdict()
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3]) + 1

    def in_year(year: int) -> date:
        if parts.get("day"):
            return date(year, month, int(parts["day"]))
        return month_start(date(year, month, 1), 1) - timedelta(days=1)

    if parts.get("year"):
        return in_year(int(parts["year"]))
    if parts.get("step"):
        return in_year(today.year + step_of(parts["step"]))
    is_over = (month, int(parts.get("day") or 31)) < (today.month, today.day)
    return in_year(today.year + is_over)


def _day_of_month(mention: re.Match[str], today: date) -> date | None:
    day = int(mention["day"])
    step = mention.groupdict().get("step")
    return month_start(today, step_of(step) if step else int(day < today.day)).replace(day=day)


def _weekday(mention: re.Match[str], today: date) -> date | None:
    name = mention["weekday"]
    ahead = (_WEEKDAYS.index(name[:3]) if name.isascii() else _KO_WEEKDAYS.index(name)) - today.weekday()
    step = mention["step"] or mention.groupdict().get("week")
    if step is None or step == "coming":
        return today + timedelta(days=ahead % 7 or 7)
    # "Next Friday" has two readings. Taking the later one keeps a memory too long, not too briefly.
    return today + timedelta(weeks=step_of(step), days=ahead % 7 if step == "this" else ahead)


def _counted_ahead(mention: re.Match[str], today: date) -> date | None:
    if days := mention.groupdict().get("days"):
        return today + timedelta(days=_KO_DAY_COUNTS[days])
    count = int(mention["count"]) if mention["count"].isdigit() else _COUNTS.get(mention["count"], 1)
    if mention["unit"] in _DAYS_IN:
        return today + timedelta(days=count * _DAYS_IN[mention["unit"]])
    return month_start(today, count * _MONTHS_IN[mention["unit"]]) + timedelta(days=today.day - 1)


def _end_of_period(mention: re.Match[str], today: date) -> date | None:
    days = days_named(mention[0], today)
    return days[1] - timedelta(days=1) if days else None


_CERTAINLY_AHEAD = rule(r"\d{4} | tomorrow | next | 내일 | 모레 | 다음 | 내년")
_THE_PRESENT = rule(r"today | this \s (?:morning|week|month|year) | 오늘 | 이번 \s? [주달] | 올해")

# Most specific first.
_FORMS: list[tuple[re.Pattern[str], Reader]] = [
    (rule(pattern), reader)
    for pattern, reader in [
        (
            rf"""{_NUMBER_START} (?<!version\s) {_YEAR} (?P<mark>[-/.]) \s? (?P<month>\d\d?) (?P=mark) \s?
                 (?P<day>\d\d?) (?: (?=t\d) | {_NUMBER_END} )""",
            _calendar_day,
        ),
        (rf"{_NUMBER_START} {_DAY} \s (?:of\s)? {_NOT_THE_VERB} {_MONTH} {_THEN_YEAR}", _calendar_day),
        (rf"\b {_MONTH} \.? \s (?:the\s)? {_DAY} {_NUMBER_END} {_THEN_YEAR}", _calendar_day),
        (rf"{_KO_YEAR} (?<!\d) (?P<month>\d\d?) \s? 월 (?: \s? (?P<day>\d\d?) \s? 일 )?", _calendar_day),
        (
            rf"\b (?:on|by|due|until) \s (?P<month>\d\d?) / (?P<day>\d\d?) (?:/{_YEAR})? {_NUMBER_END}",
            _calendar_day,
        ),
        (rf"\b {_MONTH} \s {_YEAR} \b", _calendar_day),
        (
            rf"""\b (?: (?<=\bin\s) | (?<=\bby\s) | (?<=\bfor\s) | (?<=\bto\s) | (?<=until\s) | (?<=end\sof\s)
                      | (?: next | early | mid | late | this(?!\smay\s[a-z]) ) [\s-] )
                 {_NOT_THE_VERB} {_MONTH} (?!'s) {_THEN_YEAR}""",
            _calendar_day,
        ),
        (
            rf"""\b (?: (?P<step>{STEP}) \s (?:week\s(?:on\s)?)? )?
                 (?P<weekday> (?:mon|tues|wednes|thurs|fri|satur|sun)day | tues? | thurs? | fri
                            | (?<=on\s) (?:mon|wed|sat|sun) ) \b
                 (?: \s (?P<week>next|last|this) \s week \b )?""",
            _weekday,
        ),
        (rf"(?: (?P<step>{STEP}) \s? 주? \s? )? (?P<weekday>[{_KO_WEEKDAYS}]) (?:요일|욜)", _weekday),
        (r"\b (?<=the\s) (?P<day>\d\d?) (?:st|nd|rd|th) (?= $ | [,.!] | \s at \b )", _day_of_month),
        (rf"\b (?:in|within) \s {_COUNT} \s (?P<unit>day|week|month|year) s? \b", _counted_ahead),
        (
            rf"""{KO_WORD_START} (?<!\d)
                 (?: {_COUNT} \s? (?P<unit>일|주일|주|달|개월|년) | (?P<days>{"|".join(_KO_DAY_COUNTS)}) )
                 \s? (?:뒤|후|있다가|안에|이내)""",
            _counted_ahead,
        ),
        (
            rf"(?: (?P<step>{STEP}) \s? 달 \s? )? (?<!\d) (?P<day>\d\d?) 일 (?(step) | (?=에|까지) )",
            _day_of_month,
        ),
        (PERIOD, _end_of_period),
    ]
]
