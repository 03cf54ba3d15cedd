"""Erasing, which is the one thing here that asks twice and cannot be undone."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from memory.core.errors import NotFoundError
from memory.core.record import MemoryRecord
from memory.ui import markup, notices, words
from memory.ui.markup import div
from memory.ui.session import Notice, View

_MOST_LISTED = 50
_REACH = "their history, the journal, traces, chat quotes, cards and the index. It cannot be undone."


@st.dialog("Erase for good", width="medium")
def memories(view: View, chosen: Sequence[MemoryRecord]) -> None:
    st.write(f"This removes {words.memories(len(chosen))} from the store, and from {_REACH}")
    if any(memory.source.chunk for memory in chosen):
        st.write("The other chunks of the same text go too, unless it is an imported document.")
    markup.show(div("preview stack", map(markup.memory_line, chosen[:_MOST_LISTED])))
    if st.button(f"Erase {words.memories(len(chosen))} for good", type="primary"):
        _erase(view, [memory.id for memory in chosen], f"Erased {words.memories(len(chosen))}.")


@st.dialog("Erase this user", width="medium")
def user(view: View) -> None:
    whose = f"{view.scope.user} in {view.scope.tenant}"
    markup.show(div("typed", f"This removes every memory and conversation of {whose}, with {_REACH}"))
    typed = st.text_input("Type the user's name to confirm")
    if st.button("Erase everything for good", type="primary", disabled=typed != view.scope.user):
        _erase(view, [None], f"Erased everything of {whose}.")


def _erase(view: View, ids: Sequence[str | None], outcome: str) -> None:
    with notices.reporting(view), st.spinner("Erasing…"):
        reports = [view.workspace.erase(ids[0], view.scope)]
        for memory_id in ids[1:]:
            with suppress(NotFoundError):  # It went with one before it, as its chunk or its earlier value.
                reports.append(view.workspace.erase(memory_id, view.scope))
        pending = tuple(dict.fromkeys(place for report in reports for place in report.pending))
        view.desk.select(None)
        view.desk.notices.append(
            Notice(f"{outcome} Some of it is still pending." if pending else outcome, details=pending)
        )
    st.rerun()
