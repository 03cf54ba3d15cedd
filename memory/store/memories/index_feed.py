"""What the index reads. These are the only queries that cross tenants, besides the list of scopes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select, update

from memory.core.record import MemoryRecord
from memory.store.database.schema import changes, memories, vectors, workspace
from memory.store.memories.conditions import Condition
from memory.store.memories.rows import from_row
from memory.store.memories.writes import Vector, stacked

_CHANGE = (changes.c.memory_id, changes.c.journal_id)
# Every recall runs these, and building a statement takes longer than running it.
_PLACE = (workspace.c.store_id, workspace.c.index_epoch, workspace.c.erasures, workspace.c.last_change)
_END = select(*_PLACE, *_CHANGE).select_from(
    workspace.outerjoin(changes, changes.c.number == workspace.c.last_change)
)
_ANY_PENDING = select(vectors.c.memory_id).where(vectors.c.key_vectors.is_(None)).limit(1)


@dataclass(frozen=True, slots=True)
class Cursor:
    """A place in one store's history."""

    store_id: str
    epoch: int
    erasures: int
    number: int
    # Of that change. They differ in a restored backup that has been written to since.
    memory_id: str | None
    journal_id: str | None


class Feed:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def end(self) -> Cursor:
        return Cursor(*self._connection.execute(_END).one())

    def continues_from(self, cursor: Cursor) -> bool:
        """Whether an index at this cursor holds a past of this store, and so can catch up."""
        change = self._connection.execute(select(*_CHANGE).where(changes.c.number == cursor.number)).first()
        memory_id, journal_id = change or (None, None)
        end = self.end()
        if change is None and cursor.number != end.number and not self._has(cursor.number + 1):
            return False  # What it has yet to read has been pruned.
        return cursor == replace(end, number=cursor.number, memory_id=memory_id, journal_id=journal_id)

    def only_erased_since(self, cursor: Cursor) -> bool:
        """Whether an index at this cursor can go on answering, although its files hold what was erased.

        Erasing a user deletes their changes too, so the change at the cursor may be gone.
        """
        end = self.end()
        first = self._connection.scalar(select(func.min(changes.c.number))) or end.number + 1
        same_history = (cursor.store_id, cursor.epoch) == (end.store_id, end.epoch)
        return same_history and cursor.erasures < end.erasures and first - 1 <= cursor.number <= end.number

    def note_erasure(self) -> None:
        """Have every index replace its files, which keep deleted vectors. It goes on answering meanwhile."""
        self._connection.execute(update(workspace).values(erasures=workspace.c.erasures + 1))

    def existing(self, ids: Sequence[str]) -> set[str]:
        return set(self._connection.scalars(select(memories.c.id).where(memories.c.id.in_(ids))))

    def start_again(self) -> None:
        """Make every index rebuild before it next answers."""
        self._connection.execute(update(workspace).values(index_epoch=workspace.c.index_epoch + 1))

    def size(self) -> int:
        return self._connection.execute(select(func.count()).select_from(memories)).scalar_one()

    def changed_since(self, cursor: Cursor) -> list[str]:
        return self._changed(cursor.number)

    def changed_after(self, number: int) -> list[str] | None:
        """For a cursor that is kept in this store, and so is of its history. None if some were pruned."""
        first = self._connection.scalar(select(func.min(changes.c.number))) or self.end().number + 1
        return self._changed(number) if first <= number + 1 else None

    def ids_after(self, last: str, limit: int) -> list[str]:
        query = select(memories.c.id).where(memories.c.id > last).order_by(memories.c.id).limit(limit)
        return list(self._connection.scalars(query))

    def all_ids(self) -> list[str]:
        return list(self._connection.scalars(select(memories.c.id)))

    def entries(self, ids: Sequence[str]) -> list[tuple[MemoryRecord, Vector | None]]:
        """Each memory with the vector of its whole text."""
        return [(memory, None if rows is None else rows[0]) for memory, rows in self.with_all_vectors(ids)]

    def with_all_vectors(self, ids: Sequence[str]) -> list[tuple[MemoryRecord, Vector | None]]:
        return list(self._entries(memories.c.id.in_(ids)))

    def unembedded(self, limit: int) -> list[MemoryRecord]:
        return self._lacking(vectors.c.vector.is_(None), limit)

    def without_keys(self, limit: int) -> list[MemoryRecord]:
        """Memories whose sentences have no vectors yet, as after an upgrade."""
        return self._lacking(vectors.c.key_vectors.is_(None), limit)

    def has_pending(self) -> bool:
        """Whether any memory lacks a vector. One that lacks its own lacks those of its keys too."""
        return self._connection.scalar(_ANY_PENDING) is not None

    def count_unembedded(self, up_to: int | None = None) -> int:
        pending = select(vectors.c.memory_id).where(vectors.c.vector.is_(None)).limit(up_to).subquery()
        return self._connection.execute(select(func.count()).select_from(pending)).scalar_one()

    def _lacking(self, condition: Condition, limit: int) -> list[MemoryRecord]:
        pending = select(vectors.c.memory_id).where(condition).limit(limit)
        return [memory for memory, _ in self._entries(memories.c.id.in_(pending))]

    def _changed(self, after: int) -> list[str]:
        query = select(changes.c.memory_id).where(changes.c.number > after, changes.c.reindex)
        return list(dict.fromkeys(self._connection.scalars(query)))

    def _has(self, number: int) -> bool:
        return self._connection.scalar(select(changes.c.number).where(changes.c.number == number)) is not None

    def _entries(self, condition: Condition) -> Iterator[tuple[MemoryRecord, Vector | None]]:
        query = select(memories, memories.c.state.label("status"), vectors.c.vector, vectors.c.key_vectors)
        for row in self._connection.execute(query.join(vectors).where(condition)).mappings():
            yield from_row(row), None if row["vector"] is None else stacked(row["vector"], row["key_vectors"])
