"""Qdrant Edge, in this process."""

import errno
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import qdrant_edge as edge

from memory.core.scope import Scope
from memory.index.points import BATCH, DENSE, KEYWORD, OWNER, Hits, Point, best_first, dense_size
from memory.index.sparse import Sparse
from memory.store.memories.writes import Vector
from memory.store.settings.index_progress import owner_key

# Edge writes through memory maps, so a full disk kills the process instead of raising an error.
_LEAST_FREE_MB = 32


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    """Check for free space, and turn Edge's failures into `OSError`."""
    if shutil.disk_usage(folder).free < _LEAST_FREE_MB * 1e6:
        raise OSError(errno.ENOSPC, f"its disk has less than {_LEAST_FREE_MB} MB free")
    try:
        yield
    except Exception as error:
        if type(error) is not Exception:  # Edge raises plain `Exception`.
            raise
        raise OSError(errno.EIO, str(error)) from error


class Shard:
    def __init__(self, shard: edge.EdgeShard, folder: Path, *, has_dense: bool) -> None:
        self._shard = shard
        self._folder = folder
        # The dense vector is added with the first one stored, which gives its size.
        self.has_dense = has_dense

    @classmethod
    def create(cls, folder: Path) -> Self:
        folder.mkdir(parents=True)
        keyword = edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)
        with _writing_in(folder):
            shard = edge.EdgeShard.create(str(folder), edge.EdgeConfig(sparse_vectors={KEYWORD: keyword}))
            shard.update(edge.UpdateOperation.create_field_index(OWNER, edge.PayloadSchemaType.Keyword))
        return cls(shard, folder, has_dense=False)

    @classmethod
    def load(cls, folder: Path, *, has_dense: bool) -> Self:
        with _writing_in(folder):
            return cls(edge.EdgeShard.load(str(folder)), folder, has_dense=has_dense)

    def upsert(self, points: Sequence[Point]) -> None:
        if not self.has_dense and (size := dense_size(points)):
            closest = edge.MultiVectorConfig(edge.MultiVectorComparator.MaxSim)
            self._update(edge.UpdateOperation.create_dense_vector(DENSE, size, edge.Distance.Dot, closest))
            self.has_dense = True
        self._update(edge.UpdateOperation.upsert_points([_point(point) for point in points]))

    def delete(self, ids: Collection[str]) -> None:
        self._update(edge.UpdateOperation.delete_points(list(ids)))

    def nearest(
        self,
        scope: Scope,
        query: Vector | Sparse,
        limit: int,
        among: Collection[str] | None,
        guest: Scope | None,
    ) -> Hits:
        """Cosines for a dense query, or BM25 scores for a sparse one. Best first."""
        owners = [owner_key(whose) for whose in (scope, scope.shared, guest) if whose]
        owner = edge.FieldCondition(OWNER, match=edge.MatchAny(owners))
        if isinstance(query, dict):
            nearest = edge.Query.Nearest(_sparse(query), using=KEYWORD)
            # One user's words must not move another's scores.
            params = edge.SearchParams(idf=edge.IdfParams(edge.Filter(must=[owner])))
        elif self.has_dense:
            nearest = edge.Query.Nearest([query.tolist()], using=DENSE)
            params = edge.SearchParams(exact=True)
        else:
            return []
        allowed = edge.Filter(must=[owner] if among is None else [owner, edge.HasIdCondition(set(among))])
        points = self._shard.query(edge.QueryRequest(limit, query=nearest, filter=allowed, params=params))
        return best_first((str(point.id), point.score) for point in points)

    def page(self, start: Any) -> tuple[list[Point], Any]:
        """Some of the points, and where the next page starts."""
        request = edge.ScrollRequest(offset=start, limit=BATCH, with_payload=True, with_vector=True)
        records, following = self._shard.scroll(request)
        return [Point.read(record) for record in records], following

    def close(self) -> None:
        with _writing_in(self._folder):
            self._shard.flush()
            self._shard.close()

    def _update(self, operation: edge.UpdateOperation) -> None:
        with _writing_in(self._folder):
            self._shard.update(operation)


def _point(point: Point) -> edge.Point:
    vectors: dict[str, edge.NamedVector] = {KEYWORD: _sparse(point.keyword)}
    if point.dense:
        vectors[DENSE] = point.dense
    return edge.Point(point.id, vectors, {OWNER: point.owner})


def _sparse(weights: Sparse) -> edge.SparseVector:
    return edge.SparseVector(list(weights), list(weights.values()))
