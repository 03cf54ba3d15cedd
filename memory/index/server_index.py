"""The index on a Qdrant server. All replicas search one collection, and take turns to update it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from collections.abc import Collection as Ids
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final

from memory.core.errors import StoreError
from memory.core.record import MemoryRecord, new_id
from memory.core.scope import Scope
from memory.index.points import BATCH, Hits, Point, points_of, replace_points
from memory.index.sparse import FORMAT, Sparse
from memory.store.database.deployment import Deployment
from memory.store.database.store import Store
from memory.store.memories.rows import in_batches
from memory.store.memories.writes import Vector
from memory.store.settings.index_progress import Collections, Progress, owner_key

if TYPE_CHECKING:
    from qdrant_client import QdrantClient

    from memory.index.collection import Collection

_FEEDER_WAIT_SECONDS = 30


class ServedIndex:
    """SQL records how far the collection has caught up, with a token that the collection also holds.

    Each update changes the token. If either side is restored from a backup, the tokens disagree and the
    collection is filled again. Nothing is sent, and qdrant-client is not imported, until the first search.
    """

    kind: Final = "Qdrant server"

    def __init__(self, store: Store, deployment: Deployment, client: "QdrantClient | None" = None) -> None:
        self.location = str(deployment.qdrant_url)
        self._store = store
        self._deployment = deployment
        self._client = client

    def catch_up(self) -> None:
        if not self._is_level():
            with self._feeding():
                if not self._is_level():  # Another replica may have come first.
                    self._feed(afresh=False)

    def rebuild(self) -> None:
        with self._feeding():
            self._feed(afresh=True)

    def drop_outdated(self) -> list[str]:
        self.catch_up()
        self._collection.delete_guests()
        return [
            "Qdrant no longer has the points, but keeps their bytes until it next optimises its segments, "
            "and in any snapshot. To replace its files now, run: memloupe doctor --rebuild"
        ]

    def nearest(
        self,
        scope: Scope,
        query: Vector | Sparse,
        *,
        limit: int,
        among: Ids[str] | None = None,
        guest: Scope | None = None,
    ) -> Hits:
        owners = [owner_key(whose) for whose in (scope, scope.shared, guest) if whose]
        return self._collection.nearest(owners, query, limit, None if among is None else list(among))

    @contextmanager
    def hosting(self, entries: Sequence[tuple[MemoryRecord, Vector | None]]) -> Iterator[None]:
        self.catch_up()
        try:
            for batch in in_batches(entries, BATCH):
                self._collection.upsert([Point.of(*entry) for entry in batch], guests=True)
            yield
        finally:
            if entries:
                with suppress(StoreError):  # No search sees them, and housekeeping deletes them.
                    self._collection.delete([memory.id for memory, _ in entries])

    def page(self, start: Any) -> tuple[list[Point], Any]:
        return self._collection.page(start)

    def close(self) -> None:
        if "_collection" in vars(self):
            self._collection.close()

    @cached_property
    def _collection(self) -> "Collection":
        from memory.index.collection import Collection, connect

        with self._store.read() as tx:
            recorded = tx.settings.read()
        vectors = hashlib.sha256(f"{recorded.embedder} {FORMAT}".encode()).hexdigest()[:8]
        name = f"{_prefix(recorded.store_id)}{vectors}"
        return Collection(self._client or connect(self._deployment), name, self._deployment)

    @contextmanager
    def _feeding(self) -> Iterator[None]:
        with self._store.exclusive("index", wait=_FEEDER_WAIT_SECONDS) as taken:
            if not taken:
                raise StoreError(f"The index at {self.location} is still being filled. Try again shortly.")
            yield

    def _is_level(self) -> bool:
        name = self._collection.name
        with self._store.read() as tx:
            progress, end = Collections(tx.connection).all().get(name, Progress()), tx.feed.end()
        return progress.number == end.number and not progress.erased and self._is_known(progress)

    def _is_known(self, progress: Progress) -> bool:
        return progress.token in self._collection.tokens()

    def _feed(self, *, afresh: bool) -> None:
        collection, token = self._collection, new_id()
        with self._store.read() as tx:
            progress, end = Collections(tx.connection).all().get(collection.name, Progress()), tx.feed.end()
            changed = None if afresh or progress.number is None else tx.feed.changed_after(progress.number)
        if changed is None or not self._is_known(progress):
            progress, number = Progress(), self._fill()
            collection.mark(token)
        elif changed or progress.erased:
            number = end.number
            collection.mark(str(progress.token), token)  # Keep both, so that a crash halfway is harmless.
            if progress.erased:
                collection.delete_owners(progress.erased)
            for batch in in_batches(changed, BATCH):
                self._copy(batch)
        else:
            number, token = end.number, str(progress.token)
        # An erasure that came meanwhile stays on the list.
        self._record(lambda saved: Progress(number, token, saved.erased[len(progress.erased) :]))
        if token != progress.token:
            collection.mark(token)

    def _fill(self) -> int:
        """Start again from every memory. Returns the number of a change that is sure to be included."""
        self._collection.tokens()  # Fail here if the server is down, before its progress is reset.
        self._record(lambda saved: replace(saved, number=None, erased=()))
        self._drop_others()
        self._collection.create()
        with self._store.read() as tx:
            number, batch = tx.feed.end().number, tx.feed.ids_after("", BATCH)
        while batch:
            self._copy(batch)
            with self._store.read() as tx:
                batch = tx.feed.ids_after(batch[-1], BATCH)
        return number

    def _drop_others(self) -> None:
        """Drop the collections of an earlier embedder or format, since no erasure would reach them."""
        with self._store.read() as tx:
            others = Collections(tx.connection).all().keys() - {self._collection.name}
            own = _prefix(tx.settings.read().store_id)
        for name in others:
            if name.startswith(own):  # A copy of a store must leave the original's alone.
                self._collection.drop(name)
            with self._store.write() as tx:
                Collections(tx.connection).forget(name)

    def _copy(self, ids: Sequence[str]) -> None:
        with self._store.read() as tx:
            points = points_of(tx.feed, ids)
        replace_points(ids, points, self._collection)

    def _record(self, change: Callable[[Progress], Progress]) -> None:
        name = self._collection.name
        with self._store.write() as tx:
            collections = Collections(tx.connection)
            collections.save(name, change(collections.all().get(name, Progress())))


def _prefix(store_id: str) -> str:
    return f"memloupe-{store_id}-"
