"""The page of memories that a query asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from memory.analysis.nearness import closest
from memory.core.errors import ModelError
from memory.core.record import MemoryRecord, Status
from memory.services.values import Criteria, Order
from memory.store.browsing import Browsing, Totals
from memory.store.store import Transaction
from memory.ui.keeping import kept
from memory.ui.memories.address import Query
from memory.ui.session import View

PAGE = 100
MOST_BY_MEANING = 200

_MOST_OFFERED = 200


@dataclass(frozen=True, slots=True)
class Listing:
    view: View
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

    def all_ids(self) -> list[str]:
        with self.view.workspace.store.read() as tx:
            return _browsing(self.view, tx).ids(self.criteria, self.order)


def fetch(view: View, query: Query) -> Listing:
    criteria, order = query.criteria, query.order or Order()
    similarity, caveat = _by_meaning(view, query) if query.by_meaning and criteria.text else (None, None)
    if similarity is not None:
        criteria = replace(criteria, text="", among=tuple(similarity))
    with view.workspace.store.read() as tx:
        browsing = _browsing(view, tx)
        unfiltered = kept(view, tx, "unfiltered", None, lambda: browsing.totals(Criteria()))
        any_status = replace(criteria, status=None)
        totals = unfiltered
        if any_status != Criteria(status=None):
            totals = kept(view, tx, "totals", any_status, lambda: browsing.totals(criteria))
        last = max(totals[criteria.status].memories - 1, 0) // PAGE + 1
        page = min(max(query.page, 1), last)
        offset = (page - 1) * PAGE
        if similarity is not None and query.order is None:
            ids = list(similarity)[offset : offset + PAGE]
        else:
            asked = criteria, order, page
            ids = kept(
                view, tx, "page", asked, lambda: browsing.ids(criteria, order, limit=PAGE, offset=offset)
            )
        found = tx.memories(view.scope, view.now).by_id(ids)
    memories = [found[id_] for id_ in ids if id_ in found]
    return Listing(view, criteria, order, totals, unfiltered, page, memories, similarity, caveat)


def values_of(view: View, column: str) -> list[str]:
    """What a filter or a form offers. Any other value can be typed."""
    with view.workspace.store.read() as tx:
        return kept(
            view, tx, f"values-{column}", None, lambda: _browsing(view, tx).commonest(column, _MOST_OFFERED)
        )


def _by_meaning(view: View, query: Query) -> tuple[dict[str, float] | None, str | None]:
    workspace, others = view.workspace, replace(query.criteria, text="")

    def search() -> dict[str, float]:
        (vector,) = workspace.models.embedder().embed([query.criteria.text])
        parts = workspace.store, workspace.index, view.scope, view.now
        return closest(vector, others, *parts, limit=MOST_BY_MEANING)

    try:
        with workspace.store.read() as tx:
            found, behind = kept(view, tx, "closest", query.criteria, search), tx.feed.unembedded(1)
    except ModelError as error:
        return None, f"Searching by words, as the embedder cannot be had. {error}"
    least = query.least_similarity
    caveat = "Some memories are still being embedded, and can be found only by their words."
    return {id_: c for id_, c in found.items() if least is None or c >= least}, caveat if behind else None


def _browsing(view: View, tx: Transaction) -> Browsing:
    return Browsing(tx.connection, view.scope, view.now)
