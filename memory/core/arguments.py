"""Callers may pass plain strings for enumerations, and one value for a list."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from memory.core.clock import as_utc
from memory.core.errors import InvalidInputError
from memory.core.policy import LONGEST_LIFETIME

T = TypeVar("T")

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DURATION = re.compile(r"(\d{1,8}(?:\.\d+)?)([smhdw])")
_LATEST_TIME = datetime(9000, 1, 1, tzinfo=UTC)  # Leaves room to add a lifetime.


def optional(convert: Callable[[str], T], value: str | None) -> T | None:
    return None if value is None else convert(value)


def listed(convert: Callable[[str], T], values: str | Iterable[str]) -> tuple[T, ...]:
    return tuple(map(convert, [values] if isinstance(values, str) else values))


def parsed_duration(text: str) -> timedelta:
    if not (match := _DURATION.fullmatch(text)):
        raise InvalidInputError(f"{text!r} is not a duration. Give a positive one, such as 90m, 6h or 2d.")
    return timedelta(**{_UNITS[match[2]]: float(match[1])})


def check_period(name: str, period: object) -> None:
    if period is None:
        return
    if not isinstance(period, timedelta):
        raise InvalidInputError(f"The {name} must be a timedelta, such as timedelta(days=2), not {period!r}.")
    if period <= timedelta(0):
        raise InvalidInputError(f"The {name} is zero or negative. Give a positive one, or none.")
    if period > LONGEST_LIFETIME:
        raise InvalidInputError(f"The {name} is over 100 years. Give a shorter one, or none.")


def checked_time(name: str, moment: object) -> datetime | None:
    if moment is None:
        return None
    if not isinstance(moment, datetime) or not 1 < moment.year < _LATEST_TIME.year:
        raise InvalidInputError(f"{name} is {moment!r}. Give a datetime between the years 2 and 8999.")
    return as_utc(moment)


def check_share(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, int | float) and 0 <= value <= 1):
        raise InvalidInputError(f"The {name} is {value!r}. Give a number from 0 to 1.")


def check_count(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, int) and 0 <= value < 2**63):
        raise InvalidInputError(f"The {name} is {value!r}. Give a whole number that is not negative.")
