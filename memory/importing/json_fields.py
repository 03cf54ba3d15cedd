"""Takes values out of another tool's JSON, in which anything may be missing, null or of the wrong type."""

import json
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any

from memory.core.import_report import Skip
from memory.core.text import clean, shorten
from memory.importing.items import Item, UnreadableRecordError
from memory.importing.json_records import JsonRecord, Records

Fields = Mapping[str, object]


def each(records: Records, read: Callable[[JsonRecord], Iterable[Item]]) -> Iterator[Item]:
    """What `read` makes of each record. One that it gives up on is skipped whole."""
    for record in records:
        if isinstance(record, Skip):
            yield record
        elif not record.is_wrapper:
            try:
                yield from list(read(record))
            except UnreadableRecordError as error:
                yield Skip(record.where, str(error))


def as_metadata(fields: Fields, *, without: Container[str] = ()) -> dict[str, Any]:
    """Another tool's own fields. A data frame writes NaN where one has no value."""
    kept = {name: value for name, value in fields.items() if name not in without}
    try:
        return dict(json.loads(json.dumps(kept), parse_constant=lambda _: None))
    except (ValueError, RecursionError) as error:
        raise UnreadableRecordError(
            "its metadata is nested too deeply, or has a number that is too long"
        ) from error


def describe(value: object) -> str:
    """A value from a file, short enough to quote in a reason however large or deep it is."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return shorten(clean(json.dumps(value, ensure_ascii=False)), 60)


def as_object(value: object, what: str) -> Fields:
    if not isinstance(value, dict):
        raise UnreadableRecordError(f"{describe(value)} is not {what}")
    return value


def object_in(fields: Fields, key: str) -> Fields:
    value = fields.get(key)
    if not isinstance(value, dict | None):
        raise _wrong(key, value, "an object")
    return value or {}


def list_in(fields: Fields, key: str) -> list[object]:
    value = fields.get(key)
    if not isinstance(value, list | None):
        raise _wrong(key, value, "a list")
    return value or []


def text_in(fields: Fields, key: str) -> str:
    value = fields.get(key)
    if not isinstance(value, str | None):
        raise _wrong(key, value, "text")
    return clean(value or "")


def label_in(fields: Fields, *keys: str) -> str | None:
    """A name or an id, under the first of these keys that has one."""
    for key in keys:
        value = fields.get(key)
        if isinstance(value, bool) or not isinstance(value, str | int | float | None):
            raise _wrong(key, value, "text or a number")
        if isinstance(value, float) and value.is_integer():
            value = int(value)  # A data frame writes the id 7 as 7.0.
        if value is not None and (label := clean(str(value))):
            return label
    return None


def _wrong(key: str, value: object, wanted: str) -> UnreadableRecordError:
    return UnreadableRecordError(f'"{key}" is {describe(value)}, not {wanted}')
