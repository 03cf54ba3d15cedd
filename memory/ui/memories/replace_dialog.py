"""The dialog that marks one memory, by hand, as replacing another."""

import streamlit as st

from memory.core.record import MemoryRecord
from memory.core.text import clean, shorten
from memory.ui import dialogs, markup, notices, words
from memory.ui.markup import div
from memory.ui.session import View

_LISTED = 6
_LONGEST_WORDS = 500


@dialogs.dialog("Which memory does it replace?", width="medium")
def show(view: View, new: MemoryRecord) -> None:
    def replace(old: MemoryRecord) -> None:
        with notices.reporting(view):
            receipt = view.services.memories.replace(old.id, new.id, view.scope)
            notices.announce(view, f"Replaced “{shorten(old.text, 60)}”.", receipt)
        st.rerun()

    effect = "The one that you choose leaves recall, and stays in this one's history. You can undo that."
    markup.show(div("stack", div("typed memory-text", new.text), div("muted", effect)))
    typed = st.text_input("Find it", placeholder="Some of its words", max_chars=_LONGEST_WORDS)
    others = _candidates(view, new, clean(typed))
    for old in others:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            markup.show(div("use", div("typed", old.text), div("muted", words.said_on(old.occurred_at))))
            st.button("Replace this", key=f"replace-{old.id}", size="small", on_click=replace, args=(old,))
    if not others:
        markup.show(div("muted", "No other memory that is in use was found. Try other words."))


def _candidates(view: View, new: MemoryRecord, typed: str) -> list[MemoryRecord]:
    """Those with the words, or with none typed the closest in meaning."""
    if typed:
        found = [m for m in view.services.why_not.find(typed, view.scope) if isinstance(m, MemoryRecord)]
    else:
        found = [m for m, _ in view.services.browsing.neighbours(new, view.scope, limit=_LISTED) or ()]
    return [memory for memory in found if memory.id != new.id and not memory.retired_at][:_LISTED]
