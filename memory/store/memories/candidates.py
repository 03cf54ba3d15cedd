"""The rows that a recall considers. It ranks a hundred, and builds a `MemoryRecord` for only a few."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from pydantic_core import from_json
from sqlalchemy import (
    JSON,
    BigInteger,
    Connection,
    Executable,
    Select,
    Text,
    bindparam,
    cast,
    or_,
    select,
    tuple_,
    type_coerce,
)

from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.trace import Fate, Filters
from memory.store.database.schema import EPOCH, MICROSECOND, Duration, Instant, labels, memories, vectors
from memory.store.memories import conditions as where
from memory.store.memories.rows import from_row, in_batches
from memory.store.memories.writes import Vector, stacked

Place = tuple[str, int]  # A conversation, and a position in it.

# Times and JSON are read raw, since decoding them is most of the cost of a row.
_DECODERS = {
    Instant: (lambda column: type_coerce(column, BigInteger), lambda value: EPOCH + value * MICROSECOND),
    Duration: (lambda column: type_coerce(column, BigInteger), lambda value: value * MICROSECOND),
    JSON: (lambda column: cast(column, Text), from_json),
}
_RAW: dict[str, Any] = {c.name: _DECODERS[type(c.type)] for c in memories.c if type(c.type) in _DECODERS}
_NAMES = (*memories.c.keys(), "status", "vector", "key_vectors")
_PLACE_OF = {name: place for place, name in enumerate(_NAMES)}


class CandidateRow:
    def __init__(self, values: Sequence[Any]) -> None:
        self._values = values
        self.id: str = values[_PLACE_OF["id"]]
        self.version: int = values[_PLACE_OF["version"]]
        self.text: str = values[_PLACE_OF["text"]]
        self.speaker: str | None = values[_PLACE_OF["source_speaker"]]
        self.is_card: bool = values[_PLACE_OF["card"]] is not None
        self.recency: tuple[int, str] = values[_PLACE_OF["occurred_at"]], self.id
        conversation, position = values[_PLACE_OF["conversation"]], values[_PLACE_OF["position"]]
        self.place: Place | None = None if position is None else (conversation, position)

    @property
    def terms(self) -> list[str]:
        stored: str | None = self._values[_PLACE_OF["terms"]]
        return self.memory.terms if stored is None else stored.split()

    @property
    def updates(self) -> list[str]:
        """The memories that it replaced, or may replace."""
        lists = (self._values[_PLACE_OF[name]] for name in ("conflicts_with", "supersedes"))
        return [id_ for ids in lists if ids != "[]" for id_ in from_json(ids)]

    @property
    def vectors(self) -> Vector | None:
        """Its own, then those of its search keys."""
        own, of_keys = self._values[-2:]
        return None if own is None else stacked(own, of_keys)

    @cached_property
    def memory(self) -> MemoryRecord:
        row = dict(zip(_NAMES, self._values, strict=True))
        return from_row(row | {n: decode(row[n]) for n, (_, decode) in _RAW.items() if row[n] is not None})


class LazyMemories(Mapping[str, MemoryRecord]):
    """Builds each memory when it is first asked for. It needs no database."""

    def __init__(self, rows: Mapping[str, CandidateRow]) -> None:
        self._rows = rows

    def __getitem__(self, memory_id: str) -> MemoryRecord:
        return self._rows[memory_id].memory

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


class Candidates:
    def __init__(
        self,
        connection: Connection,
        scope: Scope,
        filters: Filters,
        at: datetime,
        *,
        replaced_too: bool = False,
    ) -> None:
        self._connection = connection
        self._queries = _queries_for(scope, filters, replaced_too)
        self._at = at

    def fates(self, ids: Iterable[str]) -> dict[str, Fate | None]:
        """For each id that this user may see, the filter that removes it, if one does."""
        found = (self._run(self._queries.fates, ids=batch) for batch in in_batches(list(ids)))
        return {id_: Fate(fate) if fate else None for rows in found for id_, fate in rows}

    def by_id(self, ids: Iterable[str]) -> dict[str, CandidateRow]:
        return self._rows(self._queries.by_id, ids=list(ids))

    def at_places(self, places: Collection[Place]) -> dict[str, CandidateRow]:
        """The recallable messages there."""
        if not places:
            return {}
        conversations, positions = (list(set(part)) for part in zip(*places, strict=True))
        query = self._queries.at_places
        return self._rows(query, places=list(places), conversations=conversations, positions=positions)

    def linked_to(self, found: Collection[CandidateRow]) -> dict[str, CandidateRow]:
        """The recallable memories that may update one of these, or be updated by it."""
        earlier = [other for row in found for other in row.updates]
        return self._rows(self._queries.linked, earlier=earlier, ids=[row.id for row in found])

    def _rows(self, query: Select[Any], **values: object) -> dict[str, CandidateRow]:
        return {row.id: row for row in map(CandidateRow, map(tuple, self._run(query, **values)))}

    def _run(self, query: Executable, **values: object) -> Sequence[Any]:
        return self._connection.execute(query, {"at": self._at, **values}).all()


@dataclass(frozen=True, slots=True)
class _Queries:
    fates: Select[Any, Any]
    by_id: Select[Any]
    at_places: Select[Any]
    linked: Select[Any]


@lru_cache(maxsize=256)  # Building these takes longer than running them.
def _queries_for(scope: Scope, filters: Filters, replaced_too: bool) -> _Queries:
    at = bindparam("at", type_=Instant)
    fate, owned = (
        where.fate_before_ranking(scope, filters, at, replaced_too=replaced_too),
        where.readable_among_few(scope),
    )
    columns = (_RAW[c.name][0](c) if c.name in _RAW else c for c in memories.c)
    rows = select(*columns, where.status_at(at), vectors.c.vector, vectors.c.key_vectors)
    rows = rows.select_from(memories.outerjoin(vectors)).where(owned)
    ids, recallable = bindparam("ids", type_=Text, expanding=True), rows.where(fate.is_(None))
    later = select(labels.c.memory_id).where(labels.c.field == "conflicts_with", labels.c.value.in_(ids))
    c = memories.c
    return _Queries(
        fates=select(c.id, fate).where(owned, c.id.in_(ids)),
        by_id=rows.where(c.id.in_(ids)),
        # SQLite uses the index for each column's own list, and not for a list of pairs.
        at_places=recallable.where(
            c.conversation.in_(bindparam("conversations", expanding=True)),
            c.position.in_(bindparam("positions", expanding=True)),
            tuple_(c.conversation, c.position).in_(bindparam("places", expanding=True)),
        ),
        linked=recallable.where(or_(c.id.in_(bindparam("earlier", expanding=True)), c.id.in_(later))),
    )
