"""The dialogs that confirm an erasure, which cannot be undone."""

from collections.abc import Sequence

import streamlit as st

from memory.ui import dialogs, markup, notices, words
from memory.ui.markup import div
from memory.ui.session import Notice, View

_MOST_LISTED = 50
_REACH = "their history, the journal, traces, chat quotes, cards and the index. It cannot be undone."


@dialogs.dialog("Erase for good", width="medium")
def memories(view: View, ids: Sequence[str]) -> None:
    listed = view.services.memories.by_id(ids[:_MOST_LISTED], view.scope).values()
    many, unlisted = words.memories(len(ids)), len(ids) - _MOST_LISTED
    st.write(f"This removes {many} from the store, and from {_REACH}")
    if unlisted > 0 or any(memory.source.chunk for memory in listed):
        st.write("The other chunks of the same text go too, unless it is an imported document.")
    more = div("muted", f"…and {unlisted:,} more.") if unlisted > 0 else None
    markup.show(div("preview stack", map(markup.memory_line, listed), more))
    sure = unlisted <= 0 or st.checkbox(f"I mean all {len(ids):,}, and not only those listed")
    if st.button(f"Erase {many} for good", type="primary", disabled=not sure):
        _erase(view, tuple(ids), f"Erased {many}.")


@dialogs.dialog("Erase this user", width="medium")
def user(view: View) -> None:
    whose = f"{view.scope.user} in {view.scope.tenant}"
    markup.show(div("typed", f"This removes every memory and conversation of {whose}, with {_REACH}"))
    typed = st.text_input("Type the user's name to confirm")
    if st.button("Erase everything for good", type="primary", disabled=typed != view.scope.user):
        _erase(view, None, f"Erased everything of {whose}.")


def _erase(view: View, ids: tuple[str, ...] | None, outcome: str) -> None:
    with notices.reporting(view), st.spinner("Erasing…"):
        pending = view.services.memories.erase(ids, view.scope).pending
        view.state.select(None)
        view.state.notices.append(
            Notice(f"{outcome} Some of it is still pending." if pending else outcome, details=pending)
        )
    st.rerun()
