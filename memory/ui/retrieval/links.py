"""Links between a trace, its turn and its memories."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from memory.ui import markup, sidebar
from memory.ui.retrieval.bench import TAB_KEY, WHY_NOT

_CHAT, _RETRIEVAL, _MEMORIES = "pages/chat.py", "pages/retrieval.py", "pages/memories.py"


def from_turn(turn_id: str) -> None:
    address = sidebar.address() | {"turn": turn_id}
    st.page_link(
        _RETRIEVAL, label="Why not?", icon=":material/help:", query_params=address | {TAB_KEY: WHY_NOT}
    )
    st.page_link(_RETRIEVAL, label="Trace", icon=":material/manage_search:", query_params=address)


def to_turn(turn_id: str) -> None:
    address = sidebar.address() | {"turn": turn_id}
    st.page_link(_CHAT, label="Open the turn", icon=":material/forum:", query_params=address)


def to_memory(memory_id: str) -> None:
    address = sidebar.address() | {"memory": memory_id}
    st.page_link(_MEMORIES, label="Open in Memories", icon=":material/database:", query_params=address)


def clicked(html: Markup, *, key: str) -> int | None:
    """Shows `html`, and returns the number that was just clicked in it. An anchor would end the session."""
    name = f"{key}-clicked"
    markup.linked(html, key=key, on_cite=partial(st.session_state.__setitem__, name))
    number: int | None = st.session_state.pop(name, None)
    return number


def open_memory(memory_id: str) -> None:
    st.switch_page(_MEMORIES, query_params=sidebar.address() | {"memory": memory_id})


def open_why_not(turn_id: str, memory_id: str) -> None:
    asked = {"turn": turn_id, "memory": memory_id, TAB_KEY: WHY_NOT}
    st.switch_page(_RETRIEVAL, query_params=sidebar.address() | asked)
