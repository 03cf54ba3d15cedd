"""The dialogs that confirm an erasure, which cannot be undone."""

from collections.abc import Callable, Sequence

import streamlit as st

from memory.services.values import ErasureReport, PastImport
from memory.ui import dialogs, markup, notices, words
from memory.ui.markup import div
from memory.ui.session import Notice, View

_MOST_LISTED = 50
_ALSO = "merged wordings, earlier values, and other chunks of the same text"
_REACH = "the history, the journal, traces, chat quotes, cards and the index. It cannot be undone."


@dialogs.dialog("Erase for good", width="medium")
def memories(view: View, ids: Sequence[str]) -> None:
    listed = view.services.memories.by_id(ids[:_MOST_LISTED], view.scope).values()
    many, unlisted = words.memories(len(ids)), len(ids) - _MOST_LISTED
    st.write(f"This removes {many} from the store, and from {_REACH}")
    more = div("muted", f"…and {unlisted:,} more.") if unlisted > 0 else None
    markup.show(div("preview stack", map(markup.memory_line, listed), more))
    if unlisted > 0:
        st.write(f"These go too: {_ALSO}.")
    elif listed and (others := view.services.memories.erased_with(ids, view.scope)):
        heading = markup.title("These go too", _ALSO)
        lines = div("preview stack", map(markup.memory_line, others[:_MOST_LISTED]))
        markup.show(div("stack erased-too", heading, lines))
        many = words.memories(len(ids) + len(others))
    sure = unlisted <= 0 or st.checkbox(f"I mean all {len(ids):,}, and not only those listed")
    if st.button(f"Erase {many} for good", type="primary", disabled=not sure):
        _erase(view, lambda: view.services.memories.erase(tuple(ids), view.scope))


@dialogs.dialog("Erase this user", width="medium")
def user(view: View) -> None:
    whose = f"{view.scope.user} in {view.scope.tenant}"
    markup.show(div("typed", f"This removes every memory and conversation of {whose}, with {_REACH}"))
    typed = st.text_input("Type the user's name to confirm")
    if st.button("Erase everything for good", type="primary", disabled=typed != view.scope.user):
        _erase(view, lambda: view.services.memories.erase(None, view.scope), f"Erased everything of {whose}.")


@dialogs.dialog("Erase this import", width="medium")
def imported(view: View, past: PastImport) -> None:
    what = f"This removes the {words.memories(past.memories)} that {past.source} brought, with {_REACH}"
    markup.show(div("typed", what))
    st.write("A memory that you have since edited, merged or summarized is left as it is.")
    if st.button("Erase it for good", type="primary"):
        _erase(view, lambda: view.services.imports.erase(past.receipt_id, view.scope))


def _erase(view: View, erase: Callable[[], ErasureReport], outcome: str | None = None) -> None:
    with notices.reporting(view), st.spinner("Erasing…"):
        report = erase()
        pending, outcome = report.pending, outcome or f"Erased {words.memories(report.memories)}."
        view.state.select(None)
        view.state.notices.append(
            Notice(f"{outcome} Some of it is still pending." if pending else outcome, details=pending)
        )
    st.rerun()
