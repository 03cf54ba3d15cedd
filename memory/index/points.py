"""What an index holds of a memory: a vector for each of its keys, its words and its owner. SQL filters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from memory.core.record import MemoryRecord
from memory.index.sparse import Sparse, memory_vector
from memory.store.memories.index_feed import Feed
from memory.store.memories.writes import Vector
from memory.store.settings.index_progress import owner_key

DENSE, KEYWORD, OWNER = "dense", "keyword", "owner"
BATCH = 256  # Edge holds the GIL, so each call is kept short.

Hits = list[tuple[str, float]]


@dataclass(frozen=True, slots=True)
class Point:
    id: str
    owner: str
    dense: list[list[float]] | None  # A search scores the memory by the closest of them.
    keyword: Sparse

    @classmethod
    def of(cls, memory: MemoryRecord, vector: Vector | None) -> Self:
        dense = None if vector is None else np.atleast_2d(vector).tolist()
        return cls(memory.id, owner_key(memory.scope), dense, memory_vector(memory))

    @classmethod
    def read(cls, record: Any) -> Self:
        """From a record of Edge or of qdrant-client, which have one shape. It may be damaged."""
        vectors, payload = record.vector or {}, record.payload or {}
        sparse = vectors.get(KEYWORD)
        keyword = dict(zip(sparse.indices, sparse.values, strict=True)) if sparse else {}
        return cls(str(record.id), payload.get(OWNER, ""), vectors.get(DENSE), keyword)


class Writable(Protocol):
    def upsert(self, points: Sequence[Point]) -> None: ...

    def delete(self, ids: Sequence[str]) -> None: ...


def points_of(feed: Feed, ids: Sequence[str]) -> list[Point]:
    return [Point.of(*entry) for entry in feed.with_all_vectors(ids)]


def replace_points(ids: Sequence[str], points: Sequence[Point], target: Writable) -> None:
    """Leave the target with these points, and with none for the rest of the ids."""
    if points:
        target.upsert(points)
    if gone := set(ids) - {point.id for point in points}:
        target.delete(list(gone))


def dense_size(points: Iterable[Point]) -> int | None:
    return next((len(point.dense[0]) for point in points if point.dense), None)


def best_first(hits: Iterable[tuple[str, float]]) -> Hits:
    return sorted(hits, key=lambda hit: (-hit[1], hit[0]))
