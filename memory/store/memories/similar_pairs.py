"""The similarity scan's progress, and the pairs that it found. These queries cross tenants."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, exists, insert, select, update

from memory.core.pair import Basis, Label, Pair
from memory.core.record import Kind, MemoryRecord, Status
from memory.core.scope import Scope
from memory.store.database.schema import memories, pairs, scanned, vectors
from memory.store.memories import conditions as where
from memory.store.memories.rows import in_batches, owner_columns

UNSCANNED = ~exists().where(scanned.c.memory_id == vectors.c.memory_id)


@dataclass(frozen=True, slots=True)
class Neighbour:
    """Enough of a memory to tell whether it is worth loading."""

    voice: tuple[str | None, ...]  # As `voice_of` gives it.
    is_current: bool


def voice_of(memory: MemoryRecord) -> tuple[str | None, ...]:
    """Whose it is, and who said it how. Only memories that share these can repeat or update each other."""
    return memory.scope.user, memory.scope.agent, memory.scope.task, memory.source.speaker, memory.factuality


class Pairs:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def unscanned(self, limit: int | None) -> list[str]:
        """The memories that are new or reworded, and have their vector. The oldest first."""
        query = select(vectors.c.memory_id).where(UNSCANNED, vectors.c.vector.is_not(None))
        return list(self._connection.scalars(query.order_by(vectors.c.memory_id).limit(limit)))

    def any_unscanned(self) -> bool:
        return self._connection.scalar(select(vectors.c.memory_id).where(UNSCANNED).limit(1)) is not None

    def neighbours(self, ids: Collection[str]) -> dict[str, Neighbour]:
        """These memories by id, leaving out cards and chunks, which are never paired."""
        voice = (
            memories.c.user,
            memories.c.agent,
            memories.c.task,
            memories.c.source_speaker,
            memories.c.factuality,
        )
        query = select(memories.c.id, memories.c.state, *voice).where(
            memories.c.kind != Kind.SUMMARY, memories.c.source_chunk.is_(None)
        )
        return {
            id_: Neighbour(tuple(voice), state == Status.LIVE)
            for batch in in_batches(list(ids))
            for id_, state, *voice in self._connection.execute(query.where(memories.c.id.in_(batch)))
        }

    def record(
        self, looked_up: Iterable[str], found: Iterable[Pair], read: Mapping[str, MemoryRecord]
    ) -> None:
        """Store what a scan found, skipping any memory that was reworded or removed since it was `read`."""
        unchanged = self._unchanged(read.values())
        done = unchanged.intersection(looked_up)
        # Another process may have scanned them too.
        self._connection.execute(delete(scanned).where(scanned.c.memory_id.in_(done)))
        if done:
            self._connection.execute(insert(scanned), [{"memory_id": id_} for id_ in done])

        new = {pair.ids: pair for pair in found if unchanged.issuperset(pair.ids)}
        for batch in in_batches(list({first for first, _ in new})):
            known = select(pairs.c.first_id, pairs.c.second_id).where(pairs.c.first_id.in_(batch))
            for first, second in self._connection.execute(known):
                new.pop((first, second), None)  # Keep the stored pair, which a model may have labelled.
        if rows := [_row(pair, read[pair.ids[0]].scope) for pair in new.values()]:
            self._connection.execute(insert(pairs), rows)

    def in_doubt(self, at: datetime, limit: int) -> list[Pair]:
        """One user's pairs of live memories that no model has been asked about, the closest first."""
        live = select(memories.c.id).where(where.has_status(Status.LIVE, at))
        query = select(pairs).where(
            pairs.c.basis == Basis.DOUBT,
            live.where(memories.c.id == pairs.c.first_id).exists(),
            live.where(memories.c.id == pairs.c.second_id).exists(),
        )
        query = query.order_by(pairs.c.tenant, pairs.c.user, pairs.c.similarity.desc(), pairs.c.first_id)
        rows = self._connection.execute(query.limit(limit)).all()
        return [
            Pair((row.first_id, row.second_id), row.similarity, Label(row.label), Basis(row.basis))
            for row in rows
            if (row.tenant, row.user) == (rows[0].tenant, rows[0].user)
        ]

    def relabel(self, labelled: Sequence[Pair], read: Mapping[str, MemoryRecord]) -> None:
        unchanged = self._unchanged(read.values())
        for pair in labelled:
            if unchanged.issuperset(pair.ids):
                query = update(pairs).where(pairs.c.first_id == pair.ids[0], pairs.c.second_id == pair.ids[1])
                self._connection.execute(query.values(label=pair.label, basis=pair.basis))

    def _unchanged(self, read: Iterable[MemoryRecord]) -> set[str]:
        texts = {memory.id: memory.text for memory in read}
        query = select(memories.c.id, memories.c.text)
        return {
            id_
            for batch in in_batches(list(texts))
            for id_, text in self._connection.execute(query.where(memories.c.id.in_(batch)))
            if text == texts[id_]
        }


def _row(pair: Pair, scope: Scope) -> dict[str, object]:
    return {
        "first_id": pair.ids[0],
        "second_id": pair.ids[1],
        **owner_columns(scope),
        "similarity": pair.similarity,
        "label": pair.label,
        "basis": pair.basis,
    }
