"""What a browser tab holds while it looks at one watched retriever."""

from dataclasses import dataclass
from typing import cast

import streamlit as st

from memory.core.watching import WatchedSearch
from memory.services.values import WatchedWhyNot
from memory.ui.session import TabState, View


@dataclass(slots=True)
class WatchedState:
    tab: TabState
    retriever: str
    opened: str | None = None  # The latest search when the page was opened. A newer one does not replace it.
    typed: WatchedSearch | None = None
    answer: tuple[str, WatchedWhyNot | str] | None = None  # With the id of its search.
    round: int = 0  # Raising it closes the list of recent searches.


def state_of(view: View, retriever: str) -> WatchedState:
    """Starts afresh when the workspace, the scope or the retriever changes."""
    state = cast(WatchedState | None, st.session_state.get("watched"))
    if state is None or state.tab is not view.state or state.retriever != retriever:
        state = WatchedState(view.state, retriever, round=state.round + 1 if state else 0)
        st.session_state["watched"] = state
    return state
