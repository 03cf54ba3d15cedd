"""Splits JSON or JSON Lines into records that know where they came from."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TextIO

from memory.core.errors import InvalidInputError
from memory.core.import_report import Skip
from memory.importing.files import File
from memory.importing.json_cursor import LONGEST_RECORD, Cursor, cause, too_long

JSON_LINES_SUFFIXES = frozenset({".jsonl", ".ndjson"})
HEAD = 100_000  # How much of a text its format is judged by.

# The keys under which a file's one object holds all its records.
_WRAPPING = frozenset({"conversations", "results", "memories", "texts", "items"})
_VECTORS = "embeddings"
_BRACKETS = ("{}", "[]")


@dataclass(frozen=True, slots=True)
class JsonRecord:
    where: str
    value: object
    under: str | None = None  # The key of the list that it is an item of.
    is_wrapper: bool = False  # It is what was left of the object that held such a list.


Records = Iterable[JsonRecord | Skip]


def json_records(file: File, head: str) -> Iterator[JsonRecord | Skip]:
    """One record for each line, or each item of the top list. A broken line keeps its place as a Skip."""
    with file.text() as stream:
        yield from _lines(file.name, stream) if _is_json_lines(file, head) else _document(file.name, stream)


def _is_json_lines(file: File, head: str) -> bool:
    lines = [line.rstrip() for line in head.split("\n") if line.strip()]
    if len(lines) < 2:  # The first line may be longer than the head.
        return len(head) == HEAD and file.suffix in JSON_LINES_SUFFIXES and head.startswith("{")
    first, second = (line[0] + line[-1] in _BRACKETS for line in lines[:2])
    # A list may have one item on each line too, but opens with its bracket.
    return first or (second and file.suffix in JSON_LINES_SUFFIXES and not lines[0].startswith("["))


def _document(name: str, stream: TextIO) -> Iterator[JsonRecord]:
    cursor = Cursor(name, stream)
    while opening := cursor.peek():
        if opening == "[":
            yield from (JsonRecord(f"item {n}", item) for n, item in enumerate(cursor.items(), start=1))
        elif opening == "{":
            yield from _object(cursor)
        else:
            yield JsonRecord(f"line {cursor.line()}", cursor.value())


def _object(cursor: Cursor) -> Iterator[JsonRecord]:
    where, rest, wraps = f"line {cursor.line()}", {}, False
    for key in cursor.keys():  # noqa: SIM118
        if cursor.peek() == "[" and (key in _WRAPPING or key == _VECTORS):
            wraps = wraps or key in _WRAPPING
            for number, item in enumerate(cursor.items(), start=1):
                if key != _VECTORS:
                    yield JsonRecord(f"item {number}", item, under=key)
        else:
            rest[key] = cursor.value()
    yield JsonRecord(where, rest, is_wrapper=wraps)


def _lines(name: str, stream: TextIO) -> Iterator[JsonRecord | Skip]:
    cut: InvalidInputError | None = None  # A broken line is skipped, unless the file ends on it.
    for number, whole in enumerate(iter(partial(stream.readline, LONGEST_RECORD + 1), ""), start=1):
        if len(whole) > LONGEST_RECORD:
            raise too_long(name, number)
        # A byte-order mark can open any line of files that were joined together.
        if not (line := whole.removeprefix("\ufeff").rstrip()):
            continue
        where, cut = f"line {number}", None
        try:
            value = json.loads(line, strict=False)
        except json.JSONDecodeError as error:
            fault = f"column {error.colno}: {cause(error)}"
            if _is_unfinished(line, error):
                remedy = "Export it again, or delete the unfinished line."
                cut = InvalidInputError(f"{name} is cut off ({where}, {fault}). {remedy}")
            yield Skip(where, f"not valid JSON ({fault})")
        except (ValueError, RecursionError) as error:
            yield Skip(where, f"not valid JSON ({cause(error)})")
        else:
            yield JsonRecord(where, value)
    if cut:
        raise cut


def _is_unfinished(line: str, error: json.JSONDecodeError) -> bool:
    if not line.lstrip().startswith(("{", "[")) or error.msg == "Extra data":
        return False
    # A line that is merely malformed still closes its brackets somewhere after the fault.
    return error.msg.startswith("Unterminated string") or not {"}", "]"} & set(line[error.pos :])
