"""Checks as CSV: a row for each, under the names that the JSON file uses."""

import csv
import io
from typing import Any

from memory.core.errors import InvalidInputError

SUFFIXES = (".csv", ".tsv")

_LISTS = ("must_retrieve", "must_not_retrieve", "must_say")
_COLUMNS = ("question", "user", "task", "agent", "must_be_the_answer", *_LISTS, "must_decline")


def table_entries(data: bytes, name: str) -> list[dict[str, Any]]:
    """An empty cell demands nothing, and | separates several demands in one."""
    try:
        text = data.decode("utf-8-sig")
        separator = max(",;\t", key=text.partition("\n")[0].count)
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except (UnicodeDecodeError, csv.Error) as error:
        raise InvalidInputError(f"{name} cannot be read as CSV in UTF-8: {error}.") from error
    header = ["_".join(cell.casefold().split()) for cell in (rows[0] if rows else ())]
    for column in header:
        if column not in _COLUMNS or header.count(column) > 1:
            raise InvalidInputError(
                f"{name} cannot have the column {column!r}. Its first row may name each of these once: "
                f"{', '.join(_COLUMNS)}."
            )
    entries = []
    for number, row in enumerate(rows[1:], start=2):
        if any(map(str.strip, row[len(header) :])):
            raise InvalidInputError(f"{name}, row {number} has too many cells. Put its text in quotes.")
        cells = {column: cell.strip() for column, cell in zip(header, row, strict=False) if cell.strip()}
        if cells:
            entries.append({c: cell.split("|") if c in _LISTS else cell for c, cell in cells.items()})
    return entries
