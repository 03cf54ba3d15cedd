"""Browsing by meaning: the memories closest to a vector. There is no gate, and nothing is logged."""

from dataclasses import replace
from datetime import datetime

from memory.core.policy import MOST_CANDIDATES
from memory.core.scope import Scope
from memory.index.interface import Index
from memory.store.database.store import Store
from memory.store.memories.browsing import Browsing, Criteria, Order
from memory.store.memories.writes import Vector


def closest(
    vector: Vector, criteria: Criteria, store: Store, index: Index, scope: Scope, at: datetime, *, limit: int
) -> dict[str, float]:
    """The cosine of each, by id and closest first, among the memories that meet the criteria."""

    def allowed(criteria: Criteria) -> set[str]:
        with store.read() as tx:
            return set(Browsing(tx.connection, scope, at).ids(criteria, Order()))

    index.catch_up()
    hits = dict(index.nearest(scope, vector, limit=MOST_CANDIDATES))
    passing = allowed(replace(criteria, among=tuple(hits)))
    if len(passing) < limit and len(hits) == MOST_CANDIDATES:
        passing = allowed(criteria)
        hits = dict(index.nearest(scope, vector, limit=limit, among=passing)) if passing else {}
    return dict([(id_, cosine) for id_, cosine in hits.items() if id_ in passing][:limit])
