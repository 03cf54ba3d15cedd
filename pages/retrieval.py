"""Why this memory, why not that one, and did a change help?"""

from collections.abc import Callable

import streamlit as st

from memory.core.trace import Trace
from memory.ui import links, notices, session
from memory.ui.retrieval import compare, controls, memory_map, query_source, ranking, replay, summary, why_not
from memory.ui.retrieval.workbench import COMPARE, MAP, RANKING, REPLAY, TAB_KEY, WHY_NOT, bench_of
from memory.ui.watching import page, picker

view = session.view()
links.open_the_linked_tab()
if watched := picker.chosen(view):
    page.show(view, watched)
    st.stop()

bench = bench_of(view)
query_source.follow_link(view, bench)
stored = query_source.stored_trace(view, bench)

with st.container(horizontal=True, wrap=False, key="bench"):
    results = st.container(key="results", gap="xsmall")
    # First, since the results follow them.
    with st.container(key="controls", gap="xsmall", width=250, border=True):
        controls.show(view, bench)


def show(trace: Trace) -> None:
    summary.show(view, bench, trace, stored)
    panels: dict[str, Callable[[], None]] = {
        RANKING: lambda: ranking.show(view, bench, trace),
        WHY_NOT: lambda: why_not.show(view, bench, trace),
        COMPARE: lambda: compare.show(view, bench),
        REPLAY: lambda: replay.show(view, bench, stored),
        MAP: lambda: memory_map.show(view, bench, trace),
    }
    tabs = st.tabs(list(panels), key=TAB_KEY, bind="query-params")
    for tab, (name, draw) in zip(tabs, panels.items(), strict=True):
        if tab.open:
            with tab, st.container(gap="xsmall"):
                (draw if bench.question or name in (RANKING, WHY_NOT) else query_source.needs_the_query)()


with results:
    query_source.query_bar(view, bench)
    with st.container(gap="xsmall", key="notices"):
        notices.show(view)
    if stored and not bench.live:
        show(stored)
    elif bench.question:
        show(bench.run(view, bench.setup))
    else:
        query_source.welcome(view, bench)
