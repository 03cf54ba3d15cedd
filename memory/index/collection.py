"""A collection on a Qdrant server, reached through qdrant-client."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

from memory.core.errors import StoreError
from memory.core.text import shorten
from memory.index.points import BATCH, DENSE, KEYWORD, OWNER, Hits, Point, best_first, dense_size
from memory.index.sparse import Sparse
from memory.store.database.deployment import Deployment
from memory.store.memories.writes import Vector

_TIMEOUT_SECONDS = 30
_OLDEST_SERVER = (1, 19)  # An older one ignores the scope of IDF, and says nothing.
_MARKER = "00000000-0000-0000-0000-000000000000"  # A point with no owner and no vector.
_GUESTS = "guests"  # Every preview's points have this owner too, so that a crashed preview's can be deleted.
# No search crosses owners, so each owner gets an HNSW graph, and the whole collection gets none.
_GRAPH_PER_OWNER = models.HnswConfigDiff(m=0, payload_m=16)
_TENANT_INDEX = models.KeywordIndexParams(type=models.KeywordIndexType.KEYWORD, is_tenant=True)
_SAFE = "Your memories are safe, and the index catches up once it answers."


def connect(deployment: Deployment) -> QdrantClient:
    """Sends nothing, so a workspace opens while the server is down."""
    key = deployment.qdrant_api_key
    with warnings.catch_warnings():
        # Plain HTTP is usual on a private network, and the warning would appear in every command's output.
        warnings.filterwarnings("ignore", "Api key is used with an insecure connection")
        return QdrantClient(
            url=deployment.qdrant_url,
            api_key=key.get_secret_value() if key else None,
            timeout=_TIMEOUT_SECONDS,
            check_compatibility=False,
        )


class Collection:
    def __init__(self, client: QdrantClient, name: str, deployment: Deployment) -> None:
        self.name = name
        self._client = client
        self._deployment = deployment
        self._tokens: list[str] = []
        self._dense_seen = False
        self._version_fits = False

    def create(self) -> None:
        """Create the collection empty, replacing any that exists."""
        self.drop(self.name)
        self._dense_seen = False
        with self._explaining_failures():
            self._client.create_collection(
                self.name,
                vectors_config={},  # The first dense vector to be stored adds it, and gives its size.
                sparse_vectors_config={KEYWORD: models.SparseVectorParams(modifier=models.Modifier.IDF)},
                hnsw_config=_GRAPH_PER_OWNER,
                # IDF is counted within a shard, and a cluster would make one for each node.
                shard_number=self._deployment.qdrant_shards or 1,
                replication_factor=self._deployment.qdrant_replicas,
            )
            self._done(self._client.create_payload_index(self.name, OWNER, _TENANT_INDEX))

    def drop(self, name: str) -> None:
        with self._explaining_failures():
            if self._client.collection_exists(name):
                self._client.delete_collection(name)

    def tokens(self) -> list[str]:
        """The tokens that `mark` last stored. Empty if the collection is new or gone."""
        self._check_version()  # Every feeding and search begins here.
        with self._explaining_failures():
            try:
                found = self._client.retrieve(self.name, [_MARKER])
            except (UnexpectedResponse, ValueError):  # The client's local mode raises ValueError.
                if self._client.collection_exists(self.name):
                    raise
                found = []
        tokens: list[str] = found[0].payload["tokens"] if found and found[0].payload else []
        if tokens != self._tokens:  # Another replica may have made it anew.
            self._tokens, self._dense_seen = tokens, False
        return tokens

    def mark(self, *tokens: str) -> None:
        self._put([models.PointStruct(id=_MARKER, vector={}, payload={"tokens": tokens})])

    def upsert(self, points: Sequence[Point], *, guests: bool = False) -> None:
        if (size := dense_size(points)) and not self._has_dense():
            closest = models.MultiVectorConfig(comparator=models.MultiVectorComparator.MAX_SIM)
            config = models.DenseVectorConfig(
                size=size, distance=models.Distance.DOT, multivector_config=closest
            )
            with self._explaining_failures():
                named = models.DenseVectorNameConfig(dense=config)
                self._done(self._client.create_vector_name(self.name, DENSE, named))
        self._put([_struct(point, guest=guests) for point in points])

    def delete(self, ids: Sequence[str]) -> None:
        self._delete(models.PointIdsList(points=list(ids)))

    def delete_owners(self, owners: Sequence[str]) -> None:
        self._delete(models.FilterSelector(filter=models.Filter(must=[_owned_by(owners)])))

    def delete_guests(self) -> None:
        self.delete_owners([_GUESTS])

    def nearest(
        self, owners: Sequence[str], query: Vector | Sparse, limit: int, among: Sequence[str] | None
    ) -> Hits:
        """Cosines for a dense query, or BM25 scores for a sparse one. Best first."""
        owner = _owned_by(owners)
        vector: models.SparseVector | list[list[float]]
        if isinstance(query, dict):
            # One user's words must not move another's scores.
            corpus = models.IdfCorpusParams(corpus=models.Filter(must=[owner]))
            vector, using, params = _sparse(query), KEYWORD, models.SearchParams(idf=corpus)
        elif self._has_dense():
            vector, using, params = [query.tolist()], DENSE, None
        else:
            return []
        ids = [] if among is None else [models.HasIdCondition(has_id=list(among))]
        with self._explaining_failures():
            found = self._client.query_points(
                self.name,
                query=vector,
                using=using,
                query_filter=models.Filter(must=[owner, *ids]),
                search_params=params,
                limit=limit,
                with_payload=False,
            )
        return best_first((str(point.id), point.score) for point in found.points)

    def page(self, start: Any) -> tuple[list[Point], Any]:
        """Some of the memories' points, and where the next page starts."""
        others = models.Filter(must_not=[_owned_by([_GUESTS]), models.HasIdCondition(has_id=[_MARKER])])
        with self._explaining_failures():
            records, following = self._client.scroll(
                self.name, scroll_filter=others, limit=BATCH, offset=start, with_vectors=True
            )
        return [Point.read(record) for record in records], following

    def close(self) -> None:
        self._client.close()

    def _check_version(self) -> None:
        if self._version_fits:
            return
        with self._explaining_failures():
            version = self._client.info().version
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_SERVER:
            raise self._failure(
                f"is version {shorten(version, 20)}, on which one user's words would change another's scores",
                "Upgrade it to {}.{} or later.".format(*_OLDEST_SERVER),
            )
        self._version_fits = True

    def _has_dense(self) -> bool:
        if not self._dense_seen:
            with self._explaining_failures():
                vectors = self._client.get_collection(self.name).config.params.vectors
            self._dense_seen = isinstance(vectors, dict) and DENSE in vectors
        return self._dense_seen

    def _put(self, points: list[models.PointStruct]) -> None:
        with self._explaining_failures():
            self._done(self._client.upsert(self.name, points))

    def _delete(self, selector: models.PointsSelector) -> None:
        with self._explaining_failures():
            self._done(self._client.delete(self.name, selector))

    def _done(self, result: models.UpdateResult) -> None:
        # The cursor must not move past a write that Qdrant has accepted but not finished.
        if result.status != models.UpdateStatus.COMPLETED:
            raise self._failure(
                f"did not finish a write ({result.status.value})", "Check its load and its log."
            )

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except ResponseHandlingException as error:
            cause = shorten(str(error.source), 100) or type(error.source).__name__
            remedy = "Check that it is running, and MEMLOUPE_QDRANT_URL."
            raise self._failure(f"could not be reached ({cause})", remedy) from error
        except UnexpectedResponse as error:
            if error.status_code in (401, 403):  # Not quoted, as the reply may echo the key.
                problem = f"denied access (HTTP {error.status_code})"
                raise self._failure(problem, "Check MEMLOUPE_QDRANT_API_KEY.") from None
            said = shorten(error.content.decode(errors="replace"), 200)
            problem = f"failed (HTTP {error.status_code}: {said})"
            raise self._failure(
                problem, "Check its log, and that its version fits qdrant-client's."
            ) from error
        except QdrantException as error:
            raise self._failure(f"is over its rate limit ({error})", "Try again shortly.") from error

    def _failure(self, problem: str, remedy: str) -> StoreError:
        return StoreError(f"Qdrant at {self._deployment.qdrant_url} {problem}. {remedy} {_SAFE}")


def _owned_by(owners: Sequence[str]) -> models.FieldCondition:
    match = models.MatchValue(value=owners[0]) if len(owners) == 1 else models.MatchAny(any=list(owners))
    return models.FieldCondition(key=OWNER, match=match)


def _struct(point: Point, *, guest: bool) -> models.PointStruct:
    vectors: dict[str, models.Vector] = {KEYWORD: _sparse(point.keyword)}
    if point.dense:
        vectors[DENSE] = point.dense
    owner = [point.owner, _GUESTS] if guest else point.owner
    return models.PointStruct(id=point.id, vector=vectors, payload={OWNER: owner})


def _sparse(weights: Sparse) -> models.SparseVector:
    return models.SparseVector(indices=list(weights), values=list(weights.values()))
