"""Finds the separator and the header of a CSV or TSV, and reads the rows below."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from memory.core.errors import InvalidInputError
from memory.core.reading import Skip
from memory.core.text import clean
from memory.importing.columns import is_known, names_text, plain
from memory.importing.files import File
from memory.importing.json_cursor import LONGEST_RECORD

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'\A"?sep=(.)"?\s*?\n', re.I)  # Excel's way of naming the separator.
_OPENING_ROWS = 40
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
            elif width == 1:  # Nobody quotes the commas in a plain list.
                yield where, {layout.header[0]: clean(layout.separator.join(cells).strip(layout.separator))}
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
            yield line, error
        else:
            if any(cell.strip() for cell in cells):
                yield line, cells


def _try(head: str, separator: str) -> tuple[tuple[bool, int, float], Layout]:
    """The layout that this separator gives, and how believable it is."""
    reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    rows = [
        list(map(clean, row)) for row in islice(filter(lambda r: "".join(r).strip(), reader), _OPENING_ROWS)
    ]
    if not rows:
        return (False, 0, 0), Layout(separator, ("Column 1",), 0)
    width, alike = Counter(map(len, reversed(rows))).most_common(1)[0]
    known = [sum(map(is_known, row)) for row in rows]
    # A title such as "Notes" above a wider table is not its header.
    start = next((n for n, row in enumerate(rows) if 2 * sum(map(bool, row)) > min(width, 3)), 0)
    if max(known) >= 2:
        start = known.index(max(known))
    elif (
        len(rows[0]) == 1
        and known[0]
        and not any(known[1:])
        and not _is_header(rows[start], alike / len(rows))
    ):
        start = 0
    elif width == 1 and any(known[:5]):
        start = known.index(1)
    if known[start] or _is_header(rows[start], alike / len(rows)):
        layout = Layout(separator, _distinct(rows[start]), start + 1)
    else:
        is_list = alike < len(rows) - start or width == 1
        layout = Layout(separator, _distinct([""] * (1 if is_list else width)), 0 if is_list else start)
    is_split = len(layout.header) > 1
    return (is_split and bool(known[start]), known[start], is_split * alike / len(rows)), layout


def _is_header(cells: Sequence[str], evenness: float) -> bool:
    """For a first row in which no name is known: short labels, over rows that mostly have its width."""
    labels = list(filter(None, cells))
    are_labels = (len(c) <= _LONGEST_HEADER and len(c.split()) <= 4 and c[-1] not in ".!" for c in labels)
    has_value = any(plain(label).isdigit() for label in labels)
    return len(labels) > 1 and evenness > 0.5 and all(are_labels) and not has_value


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        names[f"{cell or 'Column'} {number}" if not cell or cell in names else cell] = None
    return tuple(names)
