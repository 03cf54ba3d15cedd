"""Places memories on a two-dimensional map around a query.

Two dimensions cannot keep every distance, and a plain projection may put the best hit far from the query.
So the distance to the query is kept exactly, and only the direction is projected.
"""

from dataclasses import dataclass

import numpy as np

from memory.core.record import MemoryRecord
from memory.core.trace import Trace
from memory.models.interfaces import Embedder
from memory.store.database.store import Store
from memory.store.memories.filter_counts import Survey

MOST_MAPPED = 1500


@dataclass(frozen=True, slots=True)
class Spot:
    memory: MemoryRecord
    cosine: float  # With the query.
    angle: float  # In radians. Memories on one subject lie in one direction.


@dataclass(frozen=True, slots=True)
class Map:
    spots: tuple[Spot, ...]
    total: int  # Of live and expired memories.
    sampled: bool


def map_around(trace: Trace, store: Store, embedder: Embedder, limit: int = MOST_MAPPED) -> Map:
    """Every candidate of the trace, among up to `limit` other memories."""
    query = embedder.embed([trace.query])[0]
    with store.read() as tx:
        survey = Survey(tx.connection, trace.scope, trace.at)
        total = survey.current_count()
        vectors = survey.vectors_of({*survey.sample(limit), *(c.memory_id for c in trace.candidates)})
        memories = tx.memories(trace.scope, trace.at).with_shared().by_id(vectors)
    if not memories:
        return Map((), total, sampled=False)
    points = np.stack([vectors[memory_id] for memory_id in memories])
    cosines = points @ query
    beside = points - np.outer(cosines, query)
    beside -= beside.mean(axis=0)
    _, axes = np.linalg.eigh(beside.T @ beside)
    widest = axes[:, -2:]
    widest *= np.sign(widest.sum(axis=0))  # An axis's sign is arbitrary, and would mirror the map at random.
    angles = np.arctan2(*(beside @ widest).T)
    spots = map(Spot, memories.values(), cosines.tolist(), angles.tolist())
    return Map(tuple(spots), total, sampled=total > limit)
