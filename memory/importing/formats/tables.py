"""CSV and TSV: one record for each row."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from memory.core.draft import Draft
from memory.core.export_format import FORMULA
from memory.core.import_report import Columns, Record, Skip
from memory.core.record import Factuality, Kind, Source, SourceType, Status, Tier
from memory.core.text import counted, fingerprint
from memory.importing.files import File
from memory.importing.formats.chats import Said, Transcript
from memory.importing.formats.table_columns import (
    TYPED,
    at_clock,
    clock_column,
    mapping_for,
    plain,
    read_cell,
)
from memory.importing.formats.table_rows import Layout, layout_of, read_rows
from memory.importing.items import Context, DateOrder, Item, MappingError, Note, UnreadableRecordError
from memory.importing.timestamps import AmbiguousDateError, order_of

_ROWS_TO_JUDGE_BY = 50
_TAG_SEPARATOR = re.compile("[,;|]")
_TOTAL = re.compile("(?:grand |sub)?totals?:?|합계|총계|소계", re.I)
_OWN_EXPORT = {"id", "text", "status", "stored_at"}
# A wrong time, role, factuality or stance would change what counts as evidence, so those have no default.
_WITH_DEFAULTS = ("kind", "tier", "importance", "confidence")

Row = Mapping[str, str]


def read_table(file: File, head: str, context: Context) -> Iterator[Item]:
    layout = layout_of(file, head)
    first = list(islice(_whole_rows(file, layout), _ROWS_TO_JUDGE_BY))
    mapping = mapping_for(file.name, layout.header, first, context.choices.columns)
    columns = Columns(layout.header, mapping)
    yield columns
    clock = clock_column(mapping, first)
    yield from _notes(file, layout, mapping, clock, first)

    order = context.choices.date_order
    if not order and (dated := mapping["time"]):
        order = order_of(row[dated] for row in _whole_rows(file, layout))
    rows = _Rows(file, mapping, clock, order, is_own_export=set(layout.header) >= _OWN_EXPORT)
    for entry in read_rows(file, layout):
        if isinstance(entry, Skip):
            yield entry
            continue
        where, row = entry
        try:
            yield rows.record(where, row)
        except AmbiguousDateError as error:
            # The other rows would be read the same way, so one is not enough to skip.
            raise MappingError(f"{file.name}, {where}: {error}.", columns) from error
        except UnreadableRecordError as error:
            yield Skip(where, str(error))
    yield from rows.defaults_used()


def _whole_rows(file: File, layout: Layout) -> Iterator[Row]:
    return (entry[1] for entry in read_rows(file, layout) if not isinstance(entry, Skip))


def _notes(
    file: File, layout: Layout, mapping: Mapping[str, str | None], clock: str | None, rows: list[Row]
) -> Iterator[Note]:
    unused = [c for c in layout.header if c not in (*mapping.values(), clock) and any(row[c] for row in rows)]
    if clock:
        yield Note(f"In {file.name}, the columns {mapping['time']} and {clock} are read as one moment.")
    if layout.above > 1:
        yield Note(f"{file.name} has {counted(layout.above - 1, 'row')} above its header, taken as a title.")
    if set(layout.header) >= _OWN_EXPORT:
        yield Note(
            f"{file.name} is a CSV export, and comes back as new memories. JSONL keeps ids and history."
        )
    elif mapping["text"] and unused:
        yield Note(f"These columns of {file.name} are not imported: {', '.join(unused)}.")
    elif unused and len(layout.header) > 1:
        yield Note(f"No column of {file.name} is named as the text, so each memory is a whole row.")


class _Rows:
    def __init__(
        self,
        file: File,
        mapping: Mapping[str, str | None],
        clock: str | None,
        order: DateOrder | None,
        *,
        is_own_export: bool,
    ) -> None:
        self._file = file
        self._columns = {field: column for field, column in mapping.items() if column}
        self._clock = clock
        self._order = order
        self._unread: Counter[str] = Counter()
        self._first_unread: dict[str, str] = {}
        self._is_own_export = is_own_export
        self._transcript = Transcript(file)

    def record(self, where: str, row: Row) -> Record:
        if self._is_own_export:
            row = _as_it_was(row)
        cells = {field: self._cell(field, row[column], where) for field, column in self._columns.items()}
        values: dict[str, Any] = {field: value for field, value in cells.items() if value is not None}
        if self._clock and "time" in values:
            values["time"] = at_clock(values["time"], row[self._clock])
        if "text" not in self._columns:
            values["text"] = self._whole(row)
        if not values.get("text"):
            raise UnreadableRecordError("it has no text")
        if _TOTAL.fullmatch(next(filter(None, row.values()))):
            raise UnreadableRecordError("it is the table's total")
        is_message = "role" in values or ("conversation" in values and not self._is_own_export)
        draft = self._message(where, values) if is_message else self._memory(values)
        return Record(
            where,
            replace(
                draft,
                kind=Kind.NOTE if values.get("kind") is Kind.SUMMARY else values.get("kind"),
                tier=values.get("tier", Tier.LONG),
                factuality=values.get("factuality", draft.factuality),
                stance=values.get("stance"),
                importance=values.get("importance"),
                confidence=values.get("confidence"),
                tags=tuple(_TAG_SEPARATOR.split(values["tags"])) if "tags" in values else (),
            ),
        )

    def defaults_used(self) -> Iterator[Note]:
        for field, count in self._unread.items():
            yield Note(
                f"In {self._file.name}, {counted(count, 'cell')} of the column {self._columns[field]} "
                f"could not be read, so the default {field} is used ({self._first_unread[field]})."
            )

    def _cell(self, field: str, cell: str, where: str) -> object:
        try:
            return read_cell(field, cell, self._order)
        except UnreadableRecordError as error:
            if field not in _WITH_DEFAULTS:
                raise
            self._unread[field] += 1
            self._first_unread.setdefault(field, f"{where}: {error}")
            return None

    def _whole(self, row: Row) -> str:
        taken = {self._clock, *(self._columns.get(field) for field in (*TYPED, "tags", "uri"))}
        rest = {column: cell for column, cell in row.items() if cell and column not in taken}
        named = (cell if re.fullmatch(r"Column \d+", c) else f"{c}: {cell}" for c, cell in rest.items())
        return "; ".join(named) if any(map(plain, rest.values())) else ""

    def _message(self, where: str, values: Mapping[str, Any]) -> Draft:
        said = Said(
            where=where,
            conversation=values.get("conversation", "#1"),
            id=None,
            role=values.get("role", "user"),
            speaker=values.get("speaker"),
            occurred_at=values.get("time"),
            text=values["text"],
        )
        return self._transcript.record(said).draft

    def _memory(self, values: Mapping[str, Any]) -> Draft:
        told_by = (str(values.get(field, "")) for field in ("text", "speaker", "time", "title", "uri"))
        source = Source(
            type=SourceType.DB,
            uri=values.get("uri", self._file.uri),
            title=values.get("title"),
            speaker=values.get("speaker"),
            record=fingerprint("row", *told_by),
        )
        return Draft(
            text=values["text"], factuality=Factuality.QUOTED, occurred_at=values.get("time"), source=source
        )


def _as_it_was(row: Row) -> Row:
    if row["status"] != Status.LIVE:
        raise UnreadableRecordError("it was not live when it was exported")
    return {c: cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell for c, cell in row.items()}
