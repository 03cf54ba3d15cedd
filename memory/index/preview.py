"""A preview of the index after a plan."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Protocol

from memory.core.plan import Plan
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.index.interface import Index
from memory.index.points import Hits
from memory.index.sparse import Sparse
from memory.store.memories.writes import Vector, stacked_from


class Searchable(Protocol):
    def catch_up(self) -> None: ...

    def nearest(
        self, scope: Scope, query: Vector | Sparse, *, limit: int, among: Collection[str] | None = None
    ) -> Hits: ...


@dataclass(frozen=True, slots=True)
class AssumedIndex:
    index: Index
    guest: Scope
    real_ids: Mapping[str, str]  # By the id of each stand-in point.

    def catch_up(self) -> None:
        """Nothing to do: the index caught up when the preview began."""

    def nearest(
        self, scope: Scope, query: Vector | Sparse, *, limit: int, among: Collection[str] | None = None
    ) -> Hits:
        replaced = set(self.real_ids.values())
        if among is not None:
            wanted = set(among)
            among = [*(wanted - replaced), *(id_ for id_, real in self.real_ids.items() if real in wanted)]
        hits = self.index.nearest(scope, query, limit=limit, among=among, guest=self.guest)
        return [(self.real_ids.get(id_, id_), score) for id_, score in hits if id_ not in replaced]


@contextmanager
def index_after(plan: Plan, index: Index, vectors: Mapping[str, Vector]) -> Iterator[AssumedIndex]:
    """Add the plan's new texts to the index for now, under a guest owner that no other search includes."""
    guest = Scope(tenant=new_id())
    reworded = {new_id(): c.after for c in plan.changes() if c.after and c.changes_search_text}
    stand_ins = [(replace(m, id=id_, scope=guest), stacked_from(vectors, m)) for id_, m in reworded.items()]
    with index.hosting(stand_ins):
        yield AssumedIndex(index, guest, {id_: memory.id for id_, memory in reworded.items()})
