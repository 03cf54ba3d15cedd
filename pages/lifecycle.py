"""Watch what will be forgotten, and take it back."""

from collections.abc import Callable

import streamlit as st

from memory.ui import headline, notices, session
from memory.ui.lifecycle import cards, growth, jobs, journal, look_ahead, simulation, timeline, trash

view = session.view()
ahead = look_ahead.chosen(view)
at = ahead or view.now

headline.show(view, ahead)
with st.container(gap="xsmall"):
    look_ahead.show(view)
    notices.show(view)

panels: dict[str, Callable[[], None]] = {
    "Timeline": lambda: timeline.show(view, at),
    "Size": lambda: growth.show(view, at),
    "Cards": lambda: cards.show(view, at),
    "Journal": lambda: journal.show(view),
    "Trash": lambda: trash.show(view),
    "Simulation": lambda: simulation.show(view),
    "Jobs": lambda: jobs.show(view),
}
for tab, draw in zip(st.tabs(list(panels), key="tab", bind="query-params"), panels.values(), strict=True):
    if tab.open:
        with tab, st.container(gap="xsmall"):
            draw()
