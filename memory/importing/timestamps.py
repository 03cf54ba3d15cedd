"""Reads the time of a record, and refuses to guess."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

from memory.core.clock import as_utc
from memory.importing.items import DateOrder, UnreadableRecordError
from memory.importing.json_fields import describe

# Within these years a number cannot be both seconds and milliseconds, nor a date such as 20240501.
_UNIX_YEARS = (datetime(1980, 1, 1, tzinfo=UTC).timestamp(), datetime(2200, 1, 1, tzinfo=UTC).timestamp())
# Outside these, a date is a placeholder such as 0001-01-01 or 9999-12-31.
_YEARS = range(1900, 2200)
_UNIX_TIME = re.compile(r"[0-9]{9,13}(?:[.,][0-9]+)?")
_IN_DIGITS = re.compile(r"(\d{4}|\d\d?) ?([-/.년]) ?(\d\d?) ?[-/.월] ?(\d{4}|\d\d?)(?!\d)[.일,]?(.*)", re.A)
_KOREAN_HALF_DAY = re.compile(r"(오전|오후) ?(\d\d?)(?:시(?: ?(\d\d?)분)?|:([\d:]+))")
_KOREAN_SHORT_DATE = re.compile(r"\d\d\. \d\d?\. \d\d?\.", re.A)  # Its year comes first.
# Abbreviations that stand for several zones in wide use.
_SHARED_ZONES = {
    "IST": "India, Ireland or Israel",
    "CST": "North America, China or Cuba",
    "AST": "the Atlantic or Arabia",
    "AMT": "the Amazon or Armenia",
    "SST": "Singapore or Samoa",
}
_SHARED_ZONE = re.compile(rf"(?<![a-z])(?:{'|'.join(_SHARED_ZONES)})\b", re.I | re.A)
_OFFSET = re.compile(r":\d\d ?(?:[AP]M )?(?:GMT|UTC)?[-+]\d", re.I)
_LONGEST_TIME = 80
_WITH_MONTH_NAMES = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "TIMEZONE": "UTC"}


class AmbiguousDateError(UnreadableRecordError):
    pass


class AmbiguousZoneError(UnreadableRecordError):
    pass


def read_time(value: object, order: DateOrder | None = None) -> datetime | None:
    """The instant in UTC, or None if the record has no time. A time with no zone is in UTC."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    moment = None
    if isinstance(value, str) and len(value) <= _LONGEST_TIME:
        moment = _from_text(" ".join(value.split()), order)
    elif isinstance(value, int | float):
        moment = _from_unix(value)
    if moment is None or moment.year not in _YEARS:
        raise UnreadableRecordError(
            f"the time {describe(value)} is unreadable; "
            "write it like 2024-05-01T17:30:00Z, or as Unix seconds or milliseconds"
        )
    return as_utc(moment)


def order_of(column: Iterable[str]) -> DateOrder | None:
    """The order of day and month, if some of a column's dates show it and none gainsays it."""
    found = (match for value in column if (match := _IN_DIGITS.fullmatch(value.strip())))
    shown = {
        order for match in found if len(match[1]) < 4 and len(days := _days(match)) == 1 for order in days
    }
    return shown.pop() if len(shown) == 1 else None


@lru_cache(maxsize=1024)
def _from_text(text: str, order: DateOrder | None) -> datetime | None:
    if _UNIX_TIME.fullmatch(text):
        return _from_unix(float(text.replace(",", ".")))
    if zone := _SHARED_ZONE.search(text):
        if not _OFFSET.search(text):
            raise AmbiguousZoneError(
                f"the zone {zone[0]} may be that of {_SHARED_ZONES[zone[0].upper()]}; "
                "write the offset in its place, such as +05:30"
            )
        text = text.replace(zone[0], "").replace("()", "").strip()
    if match := _IN_DIGITS.fullmatch(text):
        day = _one_day(match, order)
        if day is None:
            return None
        clock = _KOREAN_HALF_DAY.sub(_in_english, match[5]).removeprefix("T").strip()
        text = f"{day} {clock}".strip()
    with suppress(ValueError):
        return datetime.fromisoformat(text.upper().removesuffix(" UTC"))
    if not match and not re.search("[A-Za-z]{3}", text):
        return None  # Digits in some other order would be guessed at.

    import dateparser

    return dateparser.parse(text, languages=["en"], settings=_WITH_MONTH_NAMES)


def _one_day(match: re.Match[str], order: DateOrder | None) -> date | None:
    if order and len(match[1]) < 4:
        return _day(match, order)
    days = sorted(set(_days(match).values()))
    if len(days) > 1:
        raise AmbiguousDateError(
            f"the date {describe(match[0])} is ambiguous: it may be {days[0]} or {days[1]}; "
            "choose a date order (dmy, mdy or ymd), or write it in one of those two ways"
        )
    return days[0] if days else None


def _days(match: re.Match[str]) -> dict[DateOrder, date]:
    """What the digits mean in each order that people write with this separator."""
    first, separator, _, last, _ = match.groups()
    if len(first) == 4 or separator == "년" or (len(last) < 4 and _KOREAN_SHORT_DATE.match(match[0])):
        orders = [DateOrder.YMD]
    else:
        orders = [DateOrder.DMY] if separator == "." else [DateOrder.DMY, DateOrder.MDY]
        orders += [DateOrder.YMD] if len(last) < 4 and separator != "/" else []
    return {order: day for order in orders if (day := _day(match, order))}


def _day(match: re.Match[str], order: DateOrder) -> date | None:
    parts = dict(zip(order, match.group(1, 3, 4), strict=True))
    year = int(parts["y"])
    if len(parts["y"]) == 1:
        return None
    if len(parts["y"]) == 2:
        year += 2000 if year < 69 else 1900  # As POSIX has it.
    try:
        return date(year, int(parts["m"]), int(parts["d"]))
    except ValueError:
        return None


def _in_english(clock: re.Match[str]) -> str:
    half, hour, minute, rest = clock.groups()
    return f"{hour}:{rest or (minute or '').zfill(2)} {'AM' if half == '오전' else 'PM'}"


def _from_unix(number: float) -> datetime | None:
    earliest, latest = _UNIX_YEARS
    for per_second in (1, 1000):
        if earliest * per_second <= number < latest * per_second:
            return datetime.fromtimestamp(number / per_second, UTC)
    return None
