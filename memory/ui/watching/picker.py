"""Chooses whose searches the Retrieval page shows: Memloupe's own, or a watched retriever's."""

import streamlit as st

from memory.ui import sidebar
from memory.ui.session import View

_PARAMETER, _OURS = "retriever", "memloupe"
_KEY = "retriever-picked"


def chosen(view: View) -> str | None:
    """The watched retriever that the address names. A user with no memories opens on their last one."""
    watching, address = view.services.watching, st.query_params
    if search := watching.get(address.get("trace", ""), view.scope):
        return search.retriever
    if address.keys() & {"trace", "turn", "q", "memory"} or not (names := watching.names(view.scope)):
        return None
    if _PARAMETER in address:
        return next((name for name in names if address[_PARAMETER] == _in_the_address(name)), None)
    return None if view.services.memories.stats(view.scope).live else names[0]


def show(view: View, current: str | None) -> None:
    """Draws nothing until some retriever is watched."""

    def switch() -> None:
        picked = options[st.session_state[_KEY]]
        st.query_params.from_dict(sidebar.address() | {_PARAMETER: _in_the_address(picked)})

    names = view.services.watching.names(view.scope)
    options = {"Memloupe": None} | {f"Watched: {name}": name for name in names}
    if names:
        st.session_state[_KEY] = next(label for label, name in options.items() if name == current)
        st.selectbox(
            "Retriever",
            options,
            key=_KEY,
            on_change=switch,
            label_visibility="collapsed",
            width=240 if current else 210,
        )


def open_live(name: str) -> None:
    """Take a logged search out of the address, and stay with its retriever."""
    st.query_params.pop("trace", None)
    st.query_params[_PARAMETER] = _in_the_address(name)


def _in_the_address(name: str | None) -> str:
    return _OURS if name is None else f"watched:{name}"
