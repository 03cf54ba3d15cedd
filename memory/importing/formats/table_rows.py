"""Finds the separator and the header of a CSV or TSV, and reads the rows below."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from memory.core.errors import InvalidInputError
from memory.core.import_report import Skip
from memory.core.text import clean
from memory.importing.files import File
from memory.importing.formats.table_columns import is_known, names_text, plain
from memory.importing.json_cursor import LONGEST_RECORD

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # Nobody quotes the commas in a plain list.
_DECLARED = re.compile(r'\A"?sep=(.)"?\s*?\n', re.I)  # Excel's way of naming the separator.
_FENCE = re.compile(r"```\w*")
_OPENING_ROWS = 40
_TITLE_ROWS = 3
_LONGEST_HEADER = 60
_MOST_COLUMNS = 2_000


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str
    header: tuple[str, ...]
    above: int  # How many rows that are not blank come before the data.


def layout_of(file: File, head: str) -> Layout:
    declared = _DECLARED.match(head)
    usual = "\t" if file.suffix in (".tsv", ".tab") else ","
    separators = declared[1] if declared else usual + _SEPARATORS
    _, layout = max((_try(head, separator) for separator in separators), key=lambda tried: tried[0])
    if len(layout.header) > _MOST_COLUMNS:
        raise InvalidInputError(f"{file.name} has over {_MOST_COLUMNS:,} columns. Remove some.")
    return layout


def opens_as_a_table(head: str) -> bool:
    """Excel saves "Unicode text" with tabs, under .txt."""
    first = head.lstrip("\n").partition("\n")[0].split("\t")
    return len(first) > 1 and any(map(names_text, first))


def read_rows(file: File, layout: Layout) -> Iterator[tuple[str, dict[str, str]] | Skip]:
    """Each row by its column, with the line that it starts on."""
    width, above = len(layout.header), layout.above
    with file.text() as stream:
        for line, cells in _rows(file.name, stream, layout.separator):
            where = f"line {line}"
            if above:
                above -= 1
            elif isinstance(cells, csv.Error):
                yield Skip(where, f"its quotation marks do not match ({cells})")
            elif any(cell.strip() for cell in cells[width:]):
                yield Skip(where, f"it has {len(cells)} cells, and the header has {width}")
            elif tuple(map(clean, cells[:width])) == layout.header:
                yield Skip(where, "it repeats the header")
            else:
                yield where, dict(zip(layout.header, [*map(clean, cells), *[""] * width], strict=False))


def _rows(name: str, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str] | csv.Error]]:
    # At the default limit the reader gives up inside a long cell, and takes the rest of it for rows.
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "end of data" in str(error):
                raise InvalidInputError(
                    f"{name} is cut off: the quotation that opens at line {line} never closes. "
                    "Close it, or save the file again."
                ) from error
            if reader.line_num > line:  # The lines between may be rows of their own.
                raise InvalidInputError(
                    f"{name} has a quotation that opens at line {line} and is not closed properly by line "
                    f"{reader.line_num}. Close it, or remove the quotation mark."
                ) from error
            yield line, error
        else:
            if _has_content(cells):
                yield line, cells


def _try(head: str, separator: str) -> tuple[tuple[bool, int, float], Layout]:
    """How believable this separator is, and the layout that it gives."""
    reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    rows = [list(map(clean, row)) for row in islice(filter(_has_content, reader), _OPENING_ROWS)] or [[""]]
    width, alike = Counter(map(len, reversed(rows))).most_common(1)[0]
    evenness = alike / len(rows)
    at = _header_row(rows, width, evenness)
    if at is None:  # Rows of uneven length are a plain list, in which a comma is only a comma.
        header, above = [""] * (width if evenness == 1 else 1), 0
    else:
        header, above = rows[at], at + 1
    known, is_split = sum(map(is_known, header)), len(header) > 1
    layout = Layout(separator if is_split else _NO_SEPARATOR, _distinct(header), above)
    return (is_split and known > 0, known, is_split * evenness), layout


def _header_row(rows: Sequence[Sequence[str]], width: int, evenness: float) -> int | None:
    """Below any title, and no lower than the second row that is filled from side to side."""
    filled = [sum(map(bool, row)) for row in rows]
    full = [n for n, count in enumerate(filled) if count >= min(width, max(filled))] or [0]
    last = full[1] if len(full) > 1 and width > 1 else max(full[0], _TITLE_ROWS)
    named = [n for n, row in enumerate(rows[: last + 1]) if any(map(is_known, row))]
    # A title such as "Notes", above a wider table, is not its header.
    if wide := [n for n in named if filled[n] > 1]:
        return wide[0]
    first = next((n for n, count in enumerate(filled) if count >= max(2, width - 1)), 0)
    if evenness > 0.5 and _are_labels(rows[first], most_words=2 if named else 4):
        return first
    return named[0] if named else None


def _are_labels(cells: Sequence[str], *, most_words: int) -> bool:
    labels = list(filter(None, cells))
    short = all(
        len(c) <= _LONGEST_HEADER and len(c.split()) <= most_words and c[-1] not in ".!" for c in labels
    )
    return len(labels) > 1 and short and not any(plain(label).isdigit() for label in labels)


def _has_content(cells: Sequence[str]) -> bool:
    # A table that was copied out of a chat comes between fences.
    return bool(text := "".join(cells).strip()) and not _FENCE.fullmatch(text)


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        names[f"{cell or 'Column'} {number}" if not cell or cell in names else cell] = None
    return tuple(names)
