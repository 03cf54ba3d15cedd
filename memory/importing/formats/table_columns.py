"""Which column of a table fills which field of a memory, and how its cells are read."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from memory.core.errors import InvalidInputError
from memory.core.record import Choice, Factuality, Kind, Stance, Tier
from memory.importing.formats.chats import checked_role
from memory.importing.items import DateOrder, UnreadableRecordError
from memory.importing.json_fields import describe
from memory.importing.timestamps import AmbiguousDateError, AmbiguousZoneError, read_time

# For each field, the headers that it is taken from, the likeliest first.
_HEADERS = {
    "text": "text memory memories content message fact note notes memo body description comment "
    "내용 텍스트 메모 기억 본문 메시지",
    "time": "occurredat timestamp datetime date createdat created time when 일시 날짜 일자 작성일 시간",
    "speaker": "speaker author sender from who name person user 화자 발화자 작성자 이름",
    "role": "role 역할",
    "conversation": "conversation conversationid thread session sessionid chat 대화",
    "kind": "kind type 종류 유형",
    "tier": "tier",
    "factuality": "factuality",
    "stance": "stance",
    "tags": "tags tag labels label categories category 태그 분류",
    "importance": "importance 중요도",
    "confidence": "confidence 신뢰도",
    "title": "title subject 제목",
    "uri": "uri url link 링크",
}
FIELDS = tuple(_HEADERS)

_RANKS = {field: headers.split() for field, headers in _HEADERS.items()}
_KNOWN = {header for headers in _RANKS.values() for header in headers}
_UNIT = re.compile(r"\(.*\)|[\W_]")
_NUMBER = re.compile(r"([0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?) ?(%?)")
_NO_VALUE = re.compile(r"[-–—?]*|nan|nat|n/?a|null|none|#[a-z/0]+[!?]?", re.I)  # The last: a formula's error.
_SERIAL_DAY = re.compile(r"[2-7][0-9]{4}(?:[.,][0-9]+)?")  # As a spreadsheet counts them, 1954 to 2119.
_SHARE_OF_DAY = re.compile(r"0[.,][0-9]+")  # A spreadsheet's time of day.
_CLOCK = re.compile(r"(?:오전|오후)? ?[0-9]{1,2}(?:[:시].*| ?[ap]m)", re.I)
_CLOCK_HEADERS = ("time", "timeofday", "시간", "시각")
_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)


def plain(header: str) -> str:
    return _UNIT.sub("", header.casefold())


def is_known(header: str) -> bool:
    return plain(header) in _KNOWN


def names_text(header: str) -> bool:
    return plain(header) in _RANKS["text"]


def share(cell: str) -> float:
    """A number from 0 to 1, in which a comma can only be a decimal one."""
    if match := _NUMBER.fullmatch(cell.removeprefix("+")):
        number = float(match[1].replace(",", ".")) / (100 if match[2] else 1)
        if number <= 1:
            return number
    raise UnreadableRecordError(f"{describe(cell)} is not a number from 0 to 1")


def _time(cell: str, order: DateOrder | None) -> datetime | None:
    if _SERIAL_DAY.fullmatch(cell):
        return _DAY_ZERO + _days(cell)
    return read_time(cell, order)


def clock_column(mapping: Mapping[str, str | None], rows: Sequence[Mapping[str, str]]) -> str | None:
    """The column that has the time of day, where the one that fills "time" has only the date."""
    dated = mapping["time"]
    if not dated or not rows or any(":" in row[dated].removesuffix("00:00:00") for row in rows):
        return None
    for column in rows[0]:
        if plain(column) in _CLOCK_HEADERS and column not in mapping.values():
            cells = [unicodedata.normalize("NFKC", row[column]) for row in rows]
            if any(_CLOCK.fullmatch(cell) or _SHARE_OF_DAY.fullmatch(cell) for cell in cells):
                return column
    return None


def at_clock(day: datetime, cell: str) -> datetime | None:
    cell = unicodedata.normalize("NFKC", cell)
    if _SHARE_OF_DAY.fullmatch(cell):
        return day + _days(cell)
    return day if _NO_VALUE.fullmatch(cell) else read_time(f"{day.date()} {cell}")


def _days(cell: str) -> timedelta:
    return timedelta(seconds=round(float(cell.replace(",", ".")) * 86_400))


def _choice(choice: type[Choice], cell: str) -> Choice:
    try:
        return choice(cell.casefold().replace(" ", "_"))
    except InvalidInputError as error:
        raise UnreadableRecordError(f"{describe(cell)} is not one of {', '.join(choice)}") from error


_READERS: dict[str, Callable[[str], object]] = {
    "role": checked_role,
    "kind": partial(_choice, Kind),
    "tier": partial(_choice, Tier),
    "factuality": partial(_choice, Factuality),
    "stance": partial(_choice, Stance),
    "importance": share,
    "confidence": share,
}
TYPED = ("time", *_READERS)


def read_cell(field: str, cell: str, order: DateOrder | None = None) -> object:
    """None if it has no value."""
    if field not in TYPED:
        return cell or None
    cell = unicodedata.normalize("NFKC", cell)
    if _NO_VALUE.fullmatch(cell):
        return None
    return _time(cell, order) if field == "time" else _READERS[field](cell)


def mapping_for(
    name: str, header: Sequence[str], rows: Sequence[Mapping[str, str]], chosen: Mapping[str, str | None]
) -> dict[str, str | None]:
    """What was chosen, and for each other field the column whose header and first rows suit it."""
    mapping = {field: _named(name, field, column, header) for field, column in chosen.items()}
    for field in FIELDS:
        if field not in mapping:
            free = [c for c in header if plain(c) in _RANKS[field] and c not in mapping.values()]
            free.sort(key=lambda column: _RANKS[field].index(plain(column)))
            mapping[field] = next((c for c in free if _suits(field, [row[c] for row in rows])), None)
    # In a table of people or products, a name is what the row is about and not who said it.
    if mapping["text"] is None and "speaker" not in chosen:
        mapping["speaker"] = None
    return {field: mapping[field] for field in FIELDS}


def _named(name: str, field: str, column: str | None, header: Sequence[str]) -> str | None:
    if field not in FIELDS:
        raise InvalidInputError(f"A column cannot fill {field!r}. Use one of: {', '.join(FIELDS)}.")
    if not column or column in header:
        return column or None
    if found := next((other for other in header if plain(other) == plain(str(column))), None):
        return found
    raise InvalidInputError(f"{name} has no column {column!r}. Use one of: {', '.join(header)}.")


def _suits(field: str, cells: Sequence[str]) -> bool:
    """A "type" column may hold anything, so a few of its cells have to make sense too."""
    filled = list(filter(None, cells))
    return 2 * sum(_reads(field, cell) for cell in filled) >= len(filled)


def _reads(field: str, cell: str) -> bool:
    try:
        read_cell(field, cell)
    except UnreadableRecordError as error:
        return isinstance(error, AmbiguousDateError | AmbiguousZoneError)
    return True
