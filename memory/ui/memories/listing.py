"""The page of memories that a query asks for.

Counting and sorting grow with the store, so each is done once, and again only when the store has changed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar, cast

import streamlit as st

from memory.analysis.nearness import closest
from memory.core.errors import ModelError
from memory.core.record import MemoryRecord, Status
from memory.store.browsing import Browsing, Criteria, Order, Totals
from memory.store.store import Transaction
from memory.ui.memories.address import Query
from memory.ui.session import View

PAGE = 100
MOST_BY_MEANING = 200

_MOST_OFFERED = 200

T = TypeVar("T")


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
        browsing, stamp = _browsing(view, tx), _stamp(view, tx)
        unfiltered = _kept("unfiltered", stamp, lambda: browsing.totals(Criteria()))
        any_status = replace(criteria, status=None)
        totals = unfiltered
        if any_status != Criteria(status=None):
            totals = _kept("totals", (stamp, any_status), lambda: browsing.totals(criteria))
        last = max(totals[criteria.status].memories - 1, 0) // PAGE + 1
        page = min(max(query.page, 1), last)
        offset = (page - 1) * PAGE
        if similarity is not None and query.order is None:
            ids = list(similarity)[offset : offset + PAGE]
        else:
            asked = stamp, criteria, order, page
            ids = _kept("page", asked, lambda: browsing.ids(criteria, order, limit=PAGE, offset=offset))
        found = tx.memories(view.scope, view.now).by_id(ids)
    memories = [found[id_] for id_ in ids if id_ in found]
    return Listing(view, criteria, order, totals, unfiltered, page, memories, similarity, caveat)


def values_of(view: View, column: str) -> list[str]:
    """What a filter or a form offers. Any other value can be typed."""
    with view.workspace.store.read() as tx:
        return _kept(column, _stamp(view, tx), lambda: _browsing(view, tx).commonest(column, _MOST_OFFERED))


def _by_meaning(view: View, query: Query) -> tuple[dict[str, float] | None, str | None]:
    workspace, others = view.workspace, replace(query.criteria, text="")
    with workspace.store.read() as tx:
        stamp, behind = _stamp(view, tx), tx.feed.unembedded(1)

    def search() -> dict[str, float]:
        (vector,) = workspace.models.embedder().embed([query.criteria.text])
        parts = workspace.store, workspace.index, view.scope, view.now
        return closest(vector, others, *parts, limit=MOST_BY_MEANING)

    try:
        found = _kept("closest", (stamp, query.criteria), search)
    except ModelError as error:
        return None, f"Searching by words, as the embedder cannot be had. {error}"
    least = query.least_similarity
    caveat = "Some memories are still being embedded, and can be found only by their words."
    return {id_: c for id_, c in found.items() if least is None or c >= least}, caveat if behind else None


def _browsing(view: View, tx: Transaction) -> Browsing:
    return Browsing(tx.connection, view.scope, view.now)


def _stamp(view: View, tx: Transaction) -> object:
    """It differs after any write, and once any memory has expired."""
    return view.scope, tx.feed.end(), _browsing(view, tx).next_expiry()


def _kept(name: str, asked: object, work_out: Callable[[], T]) -> T:
    slot = f"memories-kept-{name}"
    if slot not in st.session_state or st.session_state[slot][0] != asked:
        st.session_state[slot] = asked, work_out()
    return cast(T, st.session_state[slot][1])
