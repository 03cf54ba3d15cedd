"""Links from any page to a trace, a turn or a memory."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.trace import Filters
from memory.ui import markup, sidebar
from memory.ui.retrieval.workbench import TAB_KEY, WHY_NOT, Setup, bench_of
from memory.ui.session import View

_CHAT, _RETRIEVAL, _MEMORIES = "pages/chat.py", "pages/retrieval.py", "pages/memories.py"
_NEXT_TAB = "next-tab"  # A page whose own tabs are in the address may not put another page's tab there.


def open_the_linked_tab() -> None:
    if tab := st.session_state.pop(_NEXT_TAB, None):
        st.session_state[TAB_KEY] = tab


def from_turn(turn_id: str) -> None:
    address = sidebar.address() | {"turn": turn_id}
    st.page_link(
        _RETRIEVAL, label="Why not?", icon=":material/help:", query_params=address | {TAB_KEY: WHY_NOT}
    )
    st.page_link(_RETRIEVAL, label="Trace", icon=":material/manage_search:", query_params=address)


def to_turn(turn_id: str) -> None:
    address = sidebar.address() | {"turn": turn_id}
    st.page_link(_CHAT, label="Open the turn", icon=":material/forum:", query_params=address)


def to_memory(memory_id: str, label: str = "Open in Memories") -> None:
    address = sidebar.address() | {"memory": memory_id}
    st.page_link(_MEMORIES, label=label, icon=":material/database:", query_params=address)


def clicked(html: Markup, *, key: str) -> int | None:
    """Shows `html`, and returns the number that was just clicked in it. An anchor would end the session."""
    name = f"{key}-clicked"
    markup.linked(html, key=key, on_cite=partial(st.session_state.__setitem__, name))
    number: int | None = st.session_state.pop(name, None)
    return number


def open_memory(memory_id: str) -> None:
    st.switch_page(_MEMORIES, query_params=sidebar.address() | {"memory": memory_id})


def open_among_its_status(memory: MemoryRecord) -> None:
    """Open a memory, with the others of its status listed beside it."""
    status = {} if memory.status is Status.LIVE else {"status": memory.status.value}
    st.switch_page(_MEMORIES, query_params=sidebar.address() | status | {"memory": memory.id})


def open_why_not(turn_id: str, memory_id: str) -> None:
    asked = {"turn": turn_id, "memory": memory_id, TAB_KEY: WHY_NOT}
    st.switch_page(_RETRIEVAL, query_params=sidebar.address() | asked)


def open_why_not_for(owner: Scope, **named: str | None) -> None:
    """Of a turn or a trace of any user, who becomes the selected one."""
    address = {"workspace": st.query_params["workspace"], "tenant": owner.tenant, "user": owner.user}
    asked = {name: value for name, value in named.items() if value}
    st.session_state[_NEXT_TAB] = WHY_NOT
    st.switch_page(_RETRIEVAL, query_params=address | asked)


def open_trace(trace_id: str) -> None:
    st.switch_page(_RETRIEVAL, query_params=sidebar.address() | {"trace": trace_id})


def open_turn(turn_id: str) -> None:
    st.switch_page(_CHAT, query_params=sidebar.address() | {"turn": turn_id})


def open_question(view: View, question: str, scope: Scope, filters: Filters, memory_id: str | None) -> None:
    """The URL has no room for filters, so they are set on the Retrieval page's workbench."""
    bench = bench_of(view)
    bench.ask(question, scope)
    bench.adopt(Setup(filters=filters))
    bench.select(memory_id)
    st.session_state[_NEXT_TAB] = WHY_NOT if memory_id else None
    asked = {"q": question, "of_agent": scope.agent or "", "in_task": scope.task or ""}
    st.switch_page(_RETRIEVAL, query_params=sidebar.address() | {k: v for k, v in asked.items() if v})
