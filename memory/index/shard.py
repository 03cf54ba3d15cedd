"""Qdrant Edge, in this process. A point holds two vectors and its owner; SQL applies every other filter."""

import hashlib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

import qdrant_edge as edge

from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.index.sparse import Sparse, memory_vector
from memory.store.changes import Vector

_DENSE, _KEYWORD, _OWNER = "dense", "keyword", "owner"

Hits = list[tuple[str, float]]


class Shard:
    def __init__(self, shard: edge.EdgeShard, *, has_dense: bool) -> None:
        self._shard = shard
        # The dense vector is added with the first one stored, which gives its size.
        self.has_dense = has_dense

    @classmethod
    def create(cls, folder: Path) -> Self:
        folder.mkdir(parents=True)
        keyword = edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)
        shard = edge.EdgeShard.create(str(folder), edge.EdgeConfig(sparse_vectors={_KEYWORD: keyword}))
        shard.update(edge.UpdateOperation.create_field_index(_OWNER, edge.PayloadSchemaType.Keyword))
        return cls(shard, has_dense=False)

    @classmethod
    def load(cls, folder: Path, *, has_dense: bool) -> Self:
        return cls(edge.EdgeShard.load(str(folder)), has_dense=has_dense)

    def upsert(self, entries: Sequence[tuple[MemoryRecord, Vector | None]]) -> None:
        size = next((len(vector) for _, vector in entries if vector is not None), None)
        if size and not self.has_dense:
            self._shard.update(edge.UpdateOperation.create_dense_vector(_DENSE, size, edge.Distance.Dot))
            self.has_dense = True
        self._shard.update(edge.UpdateOperation.upsert_points([_point(*entry) for entry in entries]))

    def delete(self, ids: Collection[str]) -> None:
        self._shard.update(edge.UpdateOperation.delete_points(list(ids)))

    def nearest(
        self,
        scope: Scope,
        query: Vector | Sparse,
        limit: int,
        among: Collection[str] | None,
        guest: Scope | None,
    ) -> Hits:
        """Cosines for a dense query, or BM25 scores for a sparse one. Best first."""
        owners = [_owner_key(whose) for whose in (scope, guest) if whose]
        owner = edge.FieldCondition(_OWNER, match=edge.MatchAny(owners))
        if isinstance(query, dict):
            nearest = edge.Query.Nearest(_sparse(query), using=_KEYWORD)
            # One user's words must not move another's scores.
            params = edge.SearchParams(idf=edge.IdfParams(edge.Filter(must=[owner])))
        elif self.has_dense:
            nearest = edge.Query.Nearest(query.tolist(), using=_DENSE)
            params = edge.SearchParams(exact=True)
        else:
            return []
        allowed = edge.Filter(must=[owner] if among is None else [owner, edge.HasIdCondition(set(among))])
        points = self._shard.query(edge.QueryRequest(limit, query=nearest, filter=allowed, params=params))
        return sorted(((str(point.id), point.score) for point in points), key=lambda hit: (-hit[1], hit[0]))

    def close(self) -> None:
        self._shard.flush()
        self._shard.close()


def _point(memory: MemoryRecord, vector: Vector | None) -> edge.Point:
    vectors: dict[str, edge.NamedVector] = {_KEYWORD: _sparse(memory_vector(memory))}
    if vector is not None:
        vectors[_DENSE] = vector.tolist()
    return edge.Point(memory.id, vectors, {_OWNER: _owner_key(memory.scope)})


def _sparse(weights: Sparse) -> edge.SparseVector:
    return edge.SparseVector(list(weights), list(weights.values()))


def _owner_key(scope: Scope) -> str:
    return hashlib.sha256(f"{scope.tenant}\x00{scope.user}".encode()).hexdigest()[:32]
