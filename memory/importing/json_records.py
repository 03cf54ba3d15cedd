"""Splits JSON or JSON Lines into records that know where they came from."""

import json
from dataclasses import dataclass
from pathlib import PurePath

from memory.core.errors import InvalidInputError
from memory.core.reading import Skip
from memory.core.text import clean, shorten
from memory.importing.text_file import TextFile

JSON_LINES_SUFFIXES = frozenset({".jsonl", ".ndjson"})


@dataclass(frozen=True, slots=True)
class JsonRecord:
    where: str
    value: object


def json_records(file: TextFile) -> list[JsonRecord | Skip]:
    """One record per line, or per item of a top-level list. A broken line keeps its place as a Skip."""
    # A byte-order mark can open any line of files that were joined together.
    numbered = enumerate((line.removeprefix("\ufeff").rstrip() for line in file.text.split("\n")), start=1)
    lines = [(number, line) for number, line in numbered if line]
    try:
        document = json.loads(file.text)
    except (ValueError, RecursionError) as error:
        if _is_json_lines(file.name, [line for _, line in lines[:2]]):
            return [
                _line_record(file.name, number, line, last=number == lines[-1][0]) for number, line in lines
            ]
        place = f"line {error.lineno}, " if isinstance(error, json.JSONDecodeError) else ""
        raise InvalidInputError(
            f"{file.name} is cut off or is not valid JSON ({place}{_cause(error)}). "
            "Repair it, or export it again."
        ) from error
    if isinstance(document, list):
        return [JsonRecord(f"item {number}", item) for number, item in enumerate(document, start=1)]
    return [JsonRecord(f"line {lines[0][0]}", document)]


def describe(value: object) -> str:
    """A value from a file, short enough to quote in a reason however large or deep it is."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return shorten(clean(json.dumps(value, ensure_ascii=False)), 60)


def _is_json_lines(name: str, opening_lines: list[str]) -> bool:
    if PurePath(name).suffix.lower() in JSON_LINES_SUFFIXES:
        return True
    # Whatever the file is called, a whole value on the first line with more after it is JSON Lines.
    first, *rest = opening_lines or [""]
    return bool(rest) and first.startswith(("{", "[")) and first.endswith(("}", "]"))


def _line_record(name: str, number: int, line: str, *, last: bool) -> JsonRecord | Skip:
    where = f"line {number}"
    try:
        return JsonRecord(where, json.loads(line))
    except (ValueError, RecursionError) as error:
        if last and isinstance(error, json.JSONDecodeError) and _is_unfinished(line, error):
            raise InvalidInputError(
                f"{name} is cut off ({where}, {_cause(error)}). "
                "Export it again, or delete the unfinished line."
            ) from error
        return Skip(where, f"not valid JSON ({_cause(error)})")


def _is_unfinished(line: str, error: json.JSONDecodeError) -> bool:
    if not line.lstrip().startswith(("{", "[")) or error.msg == "Extra data":
        return False
    # A line that is merely malformed still closes its brackets somewhere after the fault.
    return error.msg.startswith("Unterminated string") or not {"}", "]"} & set(line[error.pos :])


def _cause(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"column {error.colno}: {error.msg.removesuffix(' at').removesuffix(' starting')}"
    return "nested too deeply" if isinstance(error, RecursionError) else "a number has too many digits"
