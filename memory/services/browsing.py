"""Looking through memories by hand: filtered lists, and one memory's history, links and uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from memory.analysis.similar import closest
from memory.core.errors import ModelError
from memory.core.plan import Job
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.services.base import Service
from memory.store.database.store import Transaction
from memory.store.memories.browsing import Browsing, Criteria, Order, Totals
from memory.store.memories.provenance import Provenance, Revision, Use
from memory.store.memories.writes import Vector

MOST_BY_MEANING = 200
_MOST_VALUES = 200
_MESSAGES_AROUND = 2


@dataclass(frozen=True, slots=True)
class Query:
    criteria: Criteria
    by_meaning: bool  # The criteria's text is then what to be close to.
    least_similarity: float | None
    order: Order | None  # None puts the closest first, or else the newest.
    page: int


@dataclass(frozen=True, slots=True)
class Listing:
    criteria: Criteria  # After a search by meaning, they name what it found.
    order: Order
    totals: Mapping[Status | None, Totals]
    unfiltered: Mapping[Status | None, Totals]
    page: int
    memories: list[MemoryRecord]
    similarity: Mapping[str, float] | None
    caveat: str | None

    @property
    def matched(self) -> Totals:
        return self.totals[self.criteria.status]


@dataclass(frozen=True, slots=True, kw_only=True)
class Lineage:
    stated_in: Use | None  # The chat turn that it came from.
    summarises: list[MemoryRecord]
    replaced: list[MemoryRecord]
    may_update: list[MemoryRecord]
    replaced_by: list[MemoryRecord]
    may_be_updated_by: list[MemoryRecord]
    cards: list[MemoryRecord]
    conversation: list[MemoryRecord]  # The messages around it, with itself.
    purged: int  # Memories that it summarises or replaced, and that are gone.


class BrowsingService(Service):
    def listing(self, query: Query, scope: Scope, at: datetime, *, page_size: int) -> Listing:
        """A page past the end gives the last one."""
        criteria, order, similarity, caveat = query.criteria, query.order or Order(), None, None
        if query.by_meaning and criteria.text:
            similarity, caveat = self._by_meaning(query, scope, at)
        if similarity is not None:
            criteria = replace(criteria, text="", among=tuple(similarity))

        unfiltered, totals = (self._totals(c, scope, at) for c in (Criteria(), criteria))
        last = max(totals[criteria.status].memories - 1, 0) // page_size + 1
        page = min(max(query.page, 1), last)
        offset = (page - 1) * page_size

        def sorted_ids(tx: Transaction) -> list[str]:
            return Browsing(tx.connection, scope, at).ids(criteria, order, limit=page_size, offset=offset)

        if similarity is not None and query.order is None:
            ids = list(similarity)[offset : offset + page_size]
        else:
            ids = self._cached(("page", criteria, order, page_size, page), scope, at, sorted_ids)
        memories = self._in_order(ids, scope, at)
        return Listing(criteria, order, totals, unfiltered, page, memories, similarity, caveat)

    def all_ids(self, listing: Listing, scope: Scope, at: datetime) -> list[str]:
        """Of the memories on every page of the listing."""
        with self._store.read() as tx:
            return Browsing(tx.connection, scope, at).ids(listing.criteria, listing.order)

    def common_values(self, column: str, scope: Scope) -> list[str]:
        """The tags, speakers or other values that a filter or a form can offer."""
        now = self._moment()

        def query(tx: Transaction) -> list[str]:
            return Browsing(tx.connection, scope, now).commonest(column, _MOST_VALUES)

        return self._cached(("values", column), scope, now, query)

    def edits(self, memory: MemoryRecord, scope: Scope, *, limit: int) -> list[Revision]:
        """Its latest revisions, newest first. Citations are left out, since they would bury the rest."""
        now = self._moment()
        with self._store.read() as tx:
            revisions = Provenance(tx.connection, scope, now).revisions(memory)
            return list(islice((revision for revision in revisions if revision.job is not Job.RENEW), limit))

    def expiry_set_by(self, memory: MemoryRecord, scope: Scope) -> Revision | None:
        """The revision that gave the memory its present expiry, if its history still has one."""
        now = self._moment()
        with self._store.read() as tx:
            for revision in Provenance(tx.connection, scope, now).revisions(memory):
                old, new = revision.before, revision.after
                if old and not revision.is_undo and old.expires_at != new.expires_at == memory.expires_at:
                    return revision
        return None

    def lineage(self, memory: MemoryRecord, scope: Scope) -> Lineage:
        now = self._moment()
        with self._store.read() as tx:
            provenance = Provenance(tx.connection, scope, now)
            sources = {*memory.derived_from, *memory.supersedes}
            earlier = tx.memories(scope, now).by_id({*sources, *memory.conflicts_with})

            def among(ids: Sequence[str]) -> list[MemoryRecord]:
                return [earlier[id_] for id_ in ids if id_ in earlier]

            return Lineage(
                stated_in=provenance.stated_in(memory),
                summarises=among(memory.derived_from),
                replaced=among(memory.supersedes),
                may_update=among(memory.conflicts_with),
                replaced_by=provenance.successors(memory),
                may_be_updated_by=provenance.naming(memory, "conflicts_with"),
                cards=provenance.naming(memory, "derived_from"),
                conversation=provenance.around(memory, _MESSAGES_AROUND),
                purged=len(sources - earlier.keys()),
            )

    def uses(self, memory: MemoryRecord, scope: Scope, *, limit: int) -> list[Use]:
        """The latest recalls and turns that had it as evidence."""
        now = self._moment()
        with self._store.read_logs() as tx:
            return Provenance(tx.connection, scope, now).uses(memory, limit)

    def neighbours(
        self, memory: MemoryRecord, scope: Scope, *, limit: int
    ) -> list[tuple[MemoryRecord, float]] | None:
        """The closest live memories, each with its cosine. None if this one has no vector yet."""
        now = self._moment()
        with self._store.read() as tx:
            vector = next((vector for _, vector in tx.feed.entries([memory.id])), None)
        if vector is None:
            return None
        cosines = self._closest(vector, Criteria(), scope, now, limit + 1)
        others = self._in_order([id_ for id_ in cosines if id_ != memory.id], scope, now)
        return [(other, cosines[other.id]) for other in others]

    def _totals(self, criteria: Criteria, scope: Scope, at: datetime) -> dict[Status | None, Totals]:
        key = "totals", replace(criteria, status=None)  # One query counts every status.
        return self._cached(key, scope, at, lambda tx: Browsing(tx.connection, scope, at).totals(criteria))

    def _by_meaning(
        self, query: Query, scope: Scope, at: datetime
    ) -> tuple[dict[str, float] | None, str | None]:
        """The cosines by id, or None if only words can be searched, and any caveat."""

        def search(_: Transaction) -> dict[str, float]:
            (vector,) = self._workspace.models.embedder().embed([query.criteria.text])
            return self._closest(vector, replace(query.criteria, text=""), scope, at, MOST_BY_MEANING)

        try:
            found = self._cached(("closest", query.criteria), scope, at, search)
        except ModelError as error:
            return None, f"Searching by words, as the embedder cannot be had. {error}"
        with self._store.read() as tx:
            behind = tx.feed.unembedded(1)
        least = query.least_similarity
        caveat = "Some memories are still being embedded, and can be found only by their words."
        return {id_: c for id_, c in found.items() if least is None or c >= least}, caveat if behind else None

    def _closest(
        self, vector: Vector, criteria: Criteria, scope: Scope, at: datetime, limit: int
    ) -> dict[str, float]:
        return closest(vector, criteria, self._store, self._workspace.index, scope, at, limit=limit)

    def _in_order(self, ids: Sequence[str], scope: Scope, at: datetime) -> list[MemoryRecord]:
        with self._store.read() as tx:
            found = tx.memories(scope, at).by_id(ids)
        return [found[id_] for id_ in ids if id_ in found]
