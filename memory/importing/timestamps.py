"""Reads the time of a record, and refuses to guess."""

import re
from datetime import UTC, datetime

from memory.core.clock import as_utc
from memory.importing.json_records import describe
from memory.importing.text_file import UnreadableRecordError

# Within these years a number cannot be both seconds and milliseconds, nor a date such as 20240501.
_UNIX_YEARS = (datetime(1980, 1, 1, tzinfo=UTC).timestamp(), datetime(2200, 1, 1, tzinfo=UTC).timestamp())
# Outside these, a date is a placeholder such as 0001-01-01 or 9999-12-31.
_ISO_YEARS = range(1900, 2200)
_UNIX_TIME = re.compile(r"[0-9]{9,13}(?:\.[0-9]+)?")


def read_time(value: object) -> datetime | None:
    """The instant in UTC, from ISO 8601 or Unix seconds or milliseconds. None if the record has no time."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    moment = None
    if isinstance(value, str):
        text = value.strip()
        moment = _from_unix(float(text)) if _UNIX_TIME.fullmatch(text) else _from_iso(text)
    elif isinstance(value, int | float):
        moment = _from_unix(value)
    if moment is None:
        raise UnreadableRecordError(
            f"the time {describe(value)} is unreadable or ambiguous; "
            "write it like 2024-05-01T17:30:00Z, or as Unix seconds or milliseconds"
        )
    return moment


def _from_unix(number: float) -> datetime | None:
    earliest, latest = _UNIX_YEARS
    for per_second in (1, 1000):
        if earliest * per_second <= number < latest * per_second:
            return datetime.fromtimestamp(number / per_second, UTC)
    return None


def _from_iso(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.upper().removesuffix(" UTC"))
    except ValueError:
        return None
    return as_utc(moment) if moment.year in _ISO_YEARS else None
