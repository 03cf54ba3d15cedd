"""The interface of an index, whether it is in the data folder or on a server.

Every method is safe to call from several threads, calls no model, and fails with a `StoreError`.
"""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.index.points import Hits, Point
from memory.index.sparse import Sparse
from memory.store.memories.writes import Vector

IndexKind = Literal["Qdrant Edge", "Qdrant server"]


class Index(Protocol):
    location: str

    @property
    def kind(self) -> IndexKind: ...

    def catch_up(self) -> None:
        """Take in everything committed so far, by any process. Call it before searching."""

    def rebuild(self) -> None:
        """Start again from the store, for every process."""

    def drop_outdated(self) -> list[str]:
        """Remove what was erased or purged. Returns a sentence for each place where it may remain."""

    def nearest(
        self,
        scope: Scope,
        query: Vector | Sparse,
        *,
        limit: int,
        among: Collection[str] | None = None,
        guest: Scope | None = None,
    ) -> Hits:
        """Search the user's points, those that the tenant shares, and a preview's `guest`'s. Best first."""

    def hosting(self, entries: Sequence[tuple[MemoryRecord, Vector | None]]) -> AbstractContextManager[None]:
        """Hold points that the store does not have, for the length of a preview."""

    def page(self, start: Any) -> tuple[list[Point], Any]:
        """One page of points, and where the next starts. None marks both the start and the end."""

    def close(self) -> None: ...
