"""Writing memories. Every write goes through here, and leaves a numbered change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from memory.core.names import Naming, names_in
from memory.core.plan import Change, Group, Job
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.store.database.schema import changes, journal, labels, memories, vectors, workspace
from memory.store.memories.conditions import NAME_FIELDS, OPENER, SURE_NAME, Condition, LabelField, readable
from memory.store.memories.rows import RECORD, in_batches, owner_columns, terms_column, to_row

Vector = NDArray[np.float32]
VECTOR_TYPE = "<f4"
_BYTES_EACH = 4


@dataclass(frozen=True, slots=True)
class LoggedChange:
    number: int
    memory_id: str
    before: MemoryRecord | None
    version_before: int | None
    version_after: int | None

    @property
    def created(self) -> bool:
        return self.version_before is None

    @property
    def final(self) -> bool:
        """Whether the row that it replaced is gone from the history, so that it cannot be undone."""
        return self.before is None and not self.created


class Changes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def write(
        self,
        groups: Sequence[Group],
        *,
        vectors_by_text: Mapping[str, Vector],
        at: datetime,
        journal_id: str | None,
    ) -> None:
        """Write groups whose versions have been checked, each of which touches other rows.

        A journalled write gives each row its change's number as version. An undo, which has no journal
        entry, puts back the old version with the old content, so earlier changes can be undone in turn.
        A journalled removal is a purge: the memory's changes stay, for the index, but without its text.
        """
        number = self.take_numbers(sum(len(group.changes) for group in groups))
        numbered, log = [], []
        for group in groups:
            first = number
            for change in group.changes:
                if change.after and journal_id:
                    change = Change(change.before, replace(change.after, version=number))
                numbered.append(change)
                log.append(_log_row(change, number, at) | {"group": first, "journal_id": journal_id})
                number += 1
        self._write_rows(numbered)
        self._write_vectors([c.after for c in numbered if c.after and c.changes_search_text], vectors_by_text)
        self._insert(changes, log)
        if journal_id:
            self.forget([change.memory.id for change in numbered if change.after is None])

    def forget(self, memory_ids: Sequence[str]) -> None:
        """Drop every earlier version of these memories."""
        for batch in in_batches(memory_ids):
            self._connection.execute(
                update(changes).where(changes.c.memory_id.in_(batch)).values(before=None)
            )

    def add_vectors(
        self, embedded: Sequence[MemoryRecord], by_text: Mapping[str, Vector], at: datetime
    ) -> None:
        """Store vectors that came late. The memories keep their versions, so no plan goes stale."""
        pending = (
            select(memories.c.id, memories.c.version).join(vectors).where(vectors.c.key_vectors.is_(None))
        )
        rows = self._connection.execute(pending.where(memories.c.id.in_([memory.id for memory in embedded])))
        versions = {row.id: row.version for row in rows}
        current = [memory for memory in embedded if versions.get(memory.id) == memory.version]
        for number, memory in enumerate(current, start=self.take_numbers(len(current))):
            its_row = update(vectors).where(vectors.c.memory_id == memory.id)
            self._connection.execute(its_row.values(_vector_columns(memory, by_text)))
            its_memory = update(memories).where(memories.c.id == memory.id, memories.c.terms.is_(None))
            self._connection.execute(its_memory.values(terms=terms_column(memory)))
            row = _log_row(Change.create(memory), number, at)
            self._insert(changes, [row | {"group": number, "version_before": memory.version}])
        self._write_names(current)  # A memory from an earlier release has none yet.

    def groups_to_undo(
        self, journal_id: str, *, after: int = 0, limit: int | None = None
    ) -> list[list[LoggedChange]]:
        """Whole groups, from the change `after` that number until they hold `limit` changes."""
        left = select(changes).where(*_not_undone(journal_id), changes.c.number > after)
        left = left.order_by(changes.c.number)
        if limit:
            groups = self._connection.scalars(left.with_only_columns(changes.c.group).limit(limit)).all()
            following = left.with_only_columns(changes.c.number).where(changes.c.group > max([0, *groups]))
            if end := self._connection.scalar(following.limit(1)):
                left = left.where(changes.c.number < end)
        rows = self._connection.execute(left)
        return [list(map(_logged, group)) for _, group in groupby(rows, key=lambda row: row.group)]

    def ids_to_undo(self, journal_id: str) -> set[str]:
        return set(self._connection.scalars(select(changes.c.memory_id).where(*_not_undone(journal_id))))

    def logged(self, journal_id: str, scope: Scope) -> list[LoggedChange]:
        """All of an entry's changes but its purges, whether or not they have been undone."""
        query = select(changes).where(readable(changes, scope), changes.c.journal_id == journal_id)
        query = query.where(changes.c.version_after.is_not(None))
        return list(map(_logged, self._connection.execute(query.order_by(changes.c.number))))

    def only_cited_since(self, logged: Sequence[LoggedChange]) -> set[str]:
        """Which of their memories have had nothing happen to them but being cited."""
        numbers = {change.memory_id: change.number for change in logged}
        edits = select(changes.c.memory_id, changes.c.number).join(
            journal, journal.c.id == changes.c.journal_id
        )
        edits = edits.where(journal.c.job != Job.RENEW, ~changes.c.undone)
        edited = {
            memory_id
            for batch in in_batches(list(numbers))
            for memory_id, number in self._connection.execute(edits.where(changes.c.memory_id.in_(batch)))
            if number > numbers[memory_id]
        }
        return numbers.keys() - edited

    def mark_undone(self, numbers: Sequence[int]) -> None:
        for batch in in_batches(numbers):
            self._connection.execute(update(changes).where(changes.c.number.in_(batch)).values(undone=True))

    def past_versions(self, wanted: Mapping[str, int], scope: Scope) -> dict[str, MemoryRecord]:
        """Each memory as it was at the wanted version, where the history still has it."""
        query = select(changes.c.memory_id, changes.c.version_before, changes.c.before).where(
            readable(changes, scope),
            changes.c.memory_id.in_(list(wanted)),
            changes.c.version_before.in_(list(wanted.values())),
            changes.c.before.is_not(None),
        )
        rows = self._connection.execute(query)
        return {id_: _record(before) for id_, version, before in rows if wanted[id_] == version}

    def take_numbers(self, count: int) -> int:
        """Reserve `count` change numbers, and return the first."""
        bump = update(workspace).values(last_change=workspace.c.last_change + count)
        last: int = self._connection.execute(bump.returning(workspace.c.last_change)).scalar_one()
        return last - count + 1

    def _write_rows(self, numbered: Sequence[Change]) -> None:
        removed = [change.memory.id for change in numbered if change.after is None]
        self._delete(memories.c.id, removed)
        self._insert(memories, [_new_row(c.after) for c in numbered if c.after and not c.before])
        if edited := [to_row(c.after) | {"target": c.after.id} for c in numbered if c.after and c.before]:
            for row in edited:
                del row["id"]
            self._connection.execute(update(memories).where(memories.c.id == bindparam("target")), edited)

        relabelled = [c.after for c in numbered if c.after and label_rows(c.after) != label_rows(c.before)]
        self._delete_labels(relabelled, get_args(LabelField))
        self._insert(labels, [label for memory in relabelled for label in label_rows(memory)])
        for batch in in_batches([source for memory in relabelled for source in memory.derived_from]):
            summarised = update(memories).where(memories.c.id.in_(batch))
            self._connection.execute(summarised.values(summarised_hash=memories.c.text_hash))

        self._write_names([c.after for c in numbered if c.after and _is_renamed(c.before, c.after)])

    def _write_names(self, renamed: Sequence[MemoryRecord]) -> None:
        self._delete_labels(renamed, NAME_FIELDS)
        rows = (
            {
                "memory_id": memory.id,
                "field": SURE_NAME if sure else OPENER,
                "value": key,
                "spelling": spelling,
                "unless": unless,
            }
            for memory in renamed
            for key, (spelling, sure, unless) in names_in(memory).items()
        )
        self._insert(labels, rows)

    def _delete_labels(self, owners: Sequence[MemoryRecord], fields: Sequence[str]) -> None:
        # An expression, so that SQLite looks the memories up, and does not read all the field's labels.
        of_the_fields = delete(labels).where(labels.c.field.concat("").in_(fields))
        for batch in in_batches([memory.id for memory in owners]):
            self._connection.execute(of_the_fields.where(labels.c.memory_id.in_(batch)))

    def _write_vectors(self, reworded: Sequence[MemoryRecord], by_text: Mapping[str, Vector]) -> None:
        self._delete(vectors.c.memory_id, [memory.id for memory in reworded])
        self._insert(vectors, ({"memory_id": m.id} | _vector_columns(m, by_text) for m in reworded))

    def _insert(self, table: Any, rows: Iterable[dict[str, Any]]) -> None:
        if rows := list(rows):
            self._connection.execute(insert(table), rows)

    def _delete(self, column: Any, values: Sequence[str]) -> None:
        for batch in in_batches(values):
            self._connection.execute(delete(column.table).where(column.in_(batch)))


def _is_renamed(before: MemoryRecord | None, after: MemoryRecord) -> bool:
    return before is None or Naming.of(before) != Naming.of(after)


def _not_undone(journal_id: str) -> tuple[Condition, ...]:
    return changes.c.journal_id == journal_id, ~changes.c.undone


def _new_row(memory: MemoryRecord) -> dict[str, Any]:
    return to_row(memory) | {"first_agent": memory.scope.agent, "first_task": memory.scope.task}


def _log_row(change: Change, number: int, at: datetime) -> dict[str, Any]:
    return {
        "number": number,
        **owner_columns(change.memory.scope),
        "memory_id": change.memory.id,
        "at": at,
        "undone": False,
        "reindex": change.needs_reindex,
        "version_before": change.before.version if change.before else None,
        "version_after": change.after.version if change.after else None,
        "before": RECORD.dump_python(change.before, mode="json") if change.before else None,
    }


def label_rows(memory: MemoryRecord | None) -> list[dict[str, str]]:
    if memory is None:
        return []
    return [
        {"memory_id": memory.id, "field": field, "value": value}
        for field in get_args(LabelField)
        for value in dict.fromkeys(getattr(memory, field))
    ]


def _logged(row: Any) -> LoggedChange:
    before = row.before and _record(row.before)
    return LoggedChange(row.number, row.memory_id, before, row.version_before, row.version_after)


def _record(stored: object) -> MemoryRecord:
    return RECORD.validate_python(stored)


def _vector_columns(memory: MemoryRecord, by_text: Mapping[str, Vector]) -> dict[str, bytes | None]:
    def packed(*texts: str) -> bytes | None:
        known = all(text in by_text for text in (memory.search_text, *texts))
        return b"".join(by_text[text].astype(VECTOR_TYPE).tobytes() for text in texts) if known else None

    return {"vector": packed(memory.search_text), "key_vectors": packed(*memory.search_keys)}


def stacked(vector: bytes, key_vectors: bytes | None) -> Vector:
    """A memory's stored vectors as rows: its own, then one for each search key, if it has those yet."""
    return np.frombuffer(vector + (key_vectors or b""), VECTOR_TYPE).reshape(-1, len(vector) // _BYTES_EACH)


def stacked_from(by_text: Mapping[str, Vector], memory: MemoryRecord) -> Vector | None:
    """The same for a memory that is not stored."""
    columns = _vector_columns(memory, by_text)
    return stacked(columns["vector"], columns["key_vectors"]) if columns["vector"] else None
