"""The Ranking tab: the rank flow, with the selected memory, the funnel and the times."""

import streamlit as st
from markupsafe import Markup

from memory.core.trace import Trace
from memory.ui import markup, words
from memory.ui.markup import div, span
from memory.ui.retrieval import detail, funnel, rank_flow
from memory.ui.retrieval.workbench import WHY_NOT, Workbench
from memory.ui.session import View

_MOST_ROWS = 150
_NOTHING = "Nothing was found. Check the user in the sidebar, tell Chat something, or import a file."


def show(view: View, bench: Workbench, trace: Trace) -> None:
    selected = bench.selected if bench.selected in trace.memories else None
    rows = trace.candidates[:_MOST_ROWS] if bench.all_rows else rank_flow.rows_of(trace, selected)
    selected = selected or next((row.memory_id for row in rows if row.memory_id in trace.memories), None)
    if rows:
        chart = rank_flow.chart(trace, rows, selected)
        markup.linked(chart, key="flow", on_cite=lambda row: bench.select(rows[row].memory_id))
    else:
        markup.show(div("empty", div("heading", "No candidates"), _NOTHING))
    with st.container(horizontal=True, vertical_alignment="center", key="under-flow"):
        st.button(
            "Expected another memory?",
            type="tertiary",
            icon=":material/help:",
            on_click=bench.select,
            args=(None, WHY_NOT),
        )
        if bench.all_rows or len(rows) < len(trace.candidates):
            more = f"Show {min(len(trace.candidates), _MOST_ROWS)} candidates"
            st.button(
                "Show fewer" if bench.all_rows else more,
                type="tertiary",
                icon=":material/unfold_more:",
                on_click=_toggle,
                args=(bench,),
            )

    with st.container(horizontal=True, gap="xsmall", key="cards"):
        if selected:
            with st.container(border=True, gap="xxsmall", key="selected", height="stretch"):
                detail.show(bench, trace, trace.memories[selected])
        with st.container(border=True, key="funnel", height="stretch"):
            markup.show(funnel.chart(trace, _removals(view, bench, trace) if bench.live else None))
        with st.container(border=True, key="times", height="stretch"):
            markup.show(
                div("stack", markup.title("Time", words.milliseconds(trace.total_ms)), stage_times(trace))
            )


def stage_times(trace: Trace) -> Markup:
    longest = max(trace.stage_ms.values(), default=0) or 1
    return div(
        "table",
        (
            cell
            for stage, ms in trace.stage_ms.items()
            for cell in (span("", stage), markup.bar(ms / longest), span("muted", words.milliseconds(ms)))
        ),
    )


def _removals(view: View, bench: Workbench, trace: Trace) -> dict[str | None, int]:
    """It reads every memory of the user, so moving a weight must not repeat it."""
    key = "funnel", trace.filters, bench.setup.ahead
    return bench.cached(view, key, lambda: view.services.retrieval.filtered_out(trace))


def _toggle(bench: Workbench) -> None:
    bench.all_rows = not bench.all_rows
