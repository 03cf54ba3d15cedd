"""Their ranks beside ours for the same records, and their model's answer checked against those."""

from collections.abc import Mapping, Sequence

import streamlit as st
from markupsafe import Markup

from memory.core.trace import Verdict
from memory.core.watching import Claim, Record, WatchedSearch
from memory.services.values import MOST_JUDGED, Opinion
from memory.ui import markup, palette
from memory.ui.markup import div, span, tag
from memory.ui.retrieval import fates, highlighting, svg
from memory.ui.retrieval.workbench import TAB_KEY, WHY_NOT, bench_of
from memory.ui.session import View

_VIEWS = {
    Verdict.ANSWER: "would answer from these records",
    Verdict.SEARCH_MORE: "would be unsure of these records",
    Verdict.ASK_USER: "would not answer from these records",
}
_CLAIMS = {
    True: ("in the records", palette.GOOD),
    False: ("not in the records", palette.BAD),
    None: ("not checked", palette.EXPIRED),
}


def show(view: View, search: WatchedSearch) -> None:
    kept = {record.id: record for record in search.returned}
    rows = list((kept | {r.id: r for r in search.records or () if r.id not in kept}).values())
    if rows:
        with st.spinner("Ranking them our way…"):
            key = "opinion", search.id, search.reranked
            opinion = bench_of(view).cached(view, key, lambda: view.services.watching.second_opinion(search))
        markup.show(_verdict(opinion, len(rows)))
        markup.linked(_flow(search, rows, opinion), key="watched-flow")  # `show` would drop the SVG.
    elif search.came_back_empty:
        markup.show(div("empty", div("heading", "It returned nothing"), "Ask why under Why not?"))
    elif not search.error:
        hint = "A span has them only if its sender opts in, and a function must return them as a list."
        markup.show(div("empty", div("heading", "What it returned is not known"), hint))
    st.button(
        "Expected another record?",
        type="tertiary",
        icon=":material/help:",
        on_click=st.session_state.__setitem__,
        args=(TAB_KEY, WHY_NOT),
    )
    if search.answer:
        note = "Each sentence is matched with the records' words, so a free paraphrase may be flagged."
        markup.show(div("stack", markup.title("Their model's answer", note), map(_claim, search.answer)))


def _verdict(opinion: Opinion | None, rows: int) -> Markup:
    if opinion is None:
        return div("muted", "There is no second opinion, since that needs the query and the records' text.")
    only = f" Only the first {MOST_JUDGED} were read." if rows > MOST_JUDGED else ""
    said = div(
        "callout",
        tag("b", "", f"Second opinion: Memloupe {_VIEWS[opinion.gate.verdict]}. "),
        opinion.gate.reason + only,
        colour=palette.VERDICTS[opinion.gate.verdict],
    )
    return div("stack", said, map(markup.caution, opinion.degraded))


def _flow(search: WatchedSearch, rows: Sequence[Record], opinion: Opinion | None) -> Markup:
    """The rows are in their final order, so each line runs from our rank to theirs."""
    places = opinion.places if opinion else {}
    columns: dict[str, Mapping[str, int]] = (
        {"Ours": {id_: hit.rank for id_, hit in places.items()}} if places else {}
    )
    if search.records:
        columns["Theirs"] = _ranks(search.records)
    if search.reranked is not None:
        columns["Reranked"] = _ranks(search.reranked)
    orders = [
        sorted((r.id for r in rows), key=lambda id_: ranks.get(id_, len(rows) + 1))
        for ranks in columns.values()
    ]
    kept, query = _ranks(search.returned), "" if search.hashed else search.call.query

    def lane(row: int, record: Record) -> Markup:
        points = [((n + 0.5) / len(orders), order.index(record.id)) for n, order in enumerate(orders)]
        nodes = (
            svg.node(point, str(ranks.get(record.id, "–")), name, "" if record.id in ranks else "absent")
            for point, (name, ranks) in zip(points, columns.items(), strict=True)
        )
        ours = places.get(record.id)
        text = highlighting.snippet(record.text, query) if record.text else "Its text was not sent."
        note = f"id {record.id}" + ("" if record.id in kept else " · dropped by their reranker")
        return div(
            f"lane {'kept' if record.id in kept else 'lost'}",
            svg.canvas(len(rows), svg.curve([*points, (1, row)], len(rows)), nodes),
            div("label", tag("div", "one-line", text, title=record.text), div("muted one-line", note)),
            div("weights", div("", (f"{ours.score:.0%}", markup.bar(ours.score)) if ours else None)),
            span("total heading", None if record.score is None else f"{record.score:.2f}"),
            colour=fates.hue(row + 1) if record.id in kept else palette.EXPIRED,
        )

    heads = div(
        "heads muted",
        div("stages", (span("", name) for name in columns)),
        span("", "Record"),
        div("weights", span("", "Our support" if places else None)),
        span("total", "Their score"),
    )
    return div("flow watched", heads, div("lanes", (lane(row, record) for row, record in enumerate(rows))))


def _ranks(records: Sequence[Record]) -> dict[str, int]:
    return {record.id: rank for rank, record in reversed(list(enumerate(records, start=1)))}


def _claim(claim: Claim) -> Markup:
    return div("row", markup.badge(*_CLAIMS[claim.supported]), span("typed", claim.text))
