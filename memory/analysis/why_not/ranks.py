"""The true ranks of a memory that both searches left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.core.errors import ModelError
from memory.core.policy import MOST_CANDIDATES
from memory.core.scope import Scope
from memory.core.trace import Hit, Trace
from memory.index.interface import Index
from memory.index.preview import Searchable
from memory.index.sparse import Sparse, query_vector
from memory.models.registry import Models
from memory.store.memories.writes import Vector

_WIDER = 10


@dataclass(frozen=True, slots=True)
class TrueRanks:
    """Its ranks among all of the user's memories. None if that search cannot find it at all."""

    dense: Hit | None
    keyword: Hit | None


def true_ranks(memory_id: str, trace: Trace, index: Index, models: Models) -> TrueRanks:
    texts = (trace.query, *trace.rewordings)
    try:
        vectors = [models.embedder().embed([text])[0] for text in texts]
    except ModelError:
        vectors = []  # The explanation then says that it has no rank by meaning.
    index.catch_up()
    return TrueRanks(
        dense=_hit(memory_id, vectors, index, trace.scope),
        keyword=_hit(memory_id, [query_vector(text) for text in texts], index, trace.scope),
    )


def _hit(memory_id: str, queries: Sequence[Vector | Sparse], index: Searchable, scope: Scope) -> Hit | None:
    own = [score for query in queries for _, score in index.nearest(scope, query, limit=1, among=[memory_id])]
    if not own:
        return None
    score = max(own)
    ahead = {other for query in queries for other in _scoring_above(score, query, index, scope)}
    return Hit(len(ahead - {memory_id}) + 1, score)


def _scoring_above(score: float, query: Vector | Sparse, index: Searchable, scope: Scope) -> list[str]:
    limit = MOST_CANDIDATES
    while len(hits := index.nearest(scope, query, limit=limit)) == limit and hits[-1][1] > score:
        limit *= _WIDER
    return [memory_id for memory_id, other in hits if other > score]
