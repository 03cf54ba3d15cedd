"""Queries over all of a user's memories, for a recall's filter counts and its map."""

from collections.abc import Collection
from dataclasses import fields, replace

import numpy as np
from sqlalchemy import case, func, select

from memory.core.trace import Fate, Filters
from memory.store.database.schema import memories, vectors
from memory.store.memories import conditions as where
from memory.store.memories.queries import CURRENT, MemoryQueries
from memory.store.memories.writes import VECTOR_TYPE, Vector

_OPEN = Filters(factualities=(), all_tasks=True)
_RANDOM_PART = 29  # Where an id's random part starts. Before that is its timestamp.


def each_alone(filters: Filters) -> dict[str, Filters]:
    """Split the filters: for each by name, a `Filters` that applies only that one."""
    return {
        field.name: replace(_OPEN, **{field.name: getattr(filters, field.name)}) for field in fields(Filters)
    }


class Survey(MemoryQueries):
    def removals(self, filters: Filters) -> dict[str | None, int]:
        """Count the memories by the first fate or filter that removes them. None counts those that pass."""
        fate = where.fate_before_ranking(self._scope, filters, self._at)
        failing = ((~where.matches(alone, self._at), name) for name, alone in each_alone(filters).items())
        cause = case({Fate.FILTERED.value: case(*failing)}, value=fate, else_=fate)
        causes = select(cause.label("cause")).where(where.readable(memories, self._scope)).subquery()
        counts = select(causes.c.cause, func.count()).group_by(causes.c.cause)
        return dict(self._connection.execute(counts).all())

    def current_count(self) -> int:
        query = select(func.count()).where(where.readable(memories, self._scope), CURRENT)
        return self._connection.execute(query).scalar_one()

    def sample(self, limit: int) -> list[str]:
        """Ids of live and expired memories, picked as if at random, and the same ones each time."""
        query = select(memories.c.id).where(where.readable(memories, self._scope), CURRENT)
        return list(
            self._connection.scalars(query.order_by(func.substr(memories.c.id, _RANDOM_PART)).limit(limit))
        )

    def vectors_of(self, ids: Collection[str]) -> dict[str, Vector]:
        query = (
            select(memories.c.id, vectors.c.vector)
            .join(vectors)
            .where(
                where.readable_among_few(self._scope), memories.c.id.in_(ids), vectors.c.vector.is_not(None)
            )
        )
        return {id_: np.frombuffer(vector, VECTOR_TYPE) for id_, vector in self._connection.execute(query)}
