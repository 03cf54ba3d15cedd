"""Are the answers any good, and will they stay so?"""

from collections.abc import Callable

import streamlit as st

from memory.ui import notices, session
from memory.ui.quality import checks, judge, metrics, period, runs, trace_log, users

view = session.view()

with st.container(key="headline", horizontal=True, vertical_alignment="center", gap="xsmall"):
    figures = st.container()
    shown = period.chosen(view)
with st.container(gap="xsmall"):
    notices.show(view)

panels: dict[str, Callable[[], None]] = {
    "Metrics": lambda: metrics.show(view, shown),
    "Users": lambda: users.show(view, shown, figures),
    "Checks": lambda: checks.show(view),
    "Runs": lambda: runs.show(view),
    "Judge": lambda: judge.show(view, shown),
    "Trace log": lambda: trace_log.show(view),
}
tabs = st.tabs(list(panels), key="tab", bind="query-params")
for tab, (name, draw) in zip(tabs, panels.items(), strict=True):
    if tab.open:
        if name != "Users":  # That tab covers the tenant, and has figures of its own.
            figures.html(metrics.headline(shown))
        with tab, st.container(gap="xsmall"):
            draw()
