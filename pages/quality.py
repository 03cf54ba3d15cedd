"""Are the answers any good, and will they stay so?"""

from collections.abc import Callable

import streamlit as st

from memory.ui import markup, notices, session
from memory.ui.quality import checks, judge, metrics, period, trace_log

view = session.view()

with st.container(key="headline", horizontal=True, vertical_alignment="center", gap="xsmall"):
    figures = st.container()
    shown = period.chosen(view)
    with figures:
        markup.show(metrics.headline(shown))
with st.container(gap="xsmall"):
    notices.show(view)

panels: dict[str, Callable[[], None]] = {
    "Metrics": lambda: metrics.show(view, shown),
    "Checks": lambda: checks.show(view),
    "Judge": lambda: judge.show(view, shown),
    "Trace log": lambda: trace_log.show(view),
}
for tab, draw in zip(st.tabs(list(panels), key="tab", bind="query-params"), panels.values(), strict=True):
    if tab.open:
        with tab, st.container(gap="xsmall"):
            draw()
