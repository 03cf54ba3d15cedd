"""The dialog that adds a memory. If the store gate refuses it, the user may store it anyway."""

from dataclasses import dataclass

import streamlit as st

from memory.core.draft import Draft, Outcome
from memory.core.errors import MemloupeError
from memory.core.record import Kind, Source, SourceType, Tier
from memory.ui import dialogs, markup, notices, palette
from memory.ui.memories import address
from memory.ui.session import Notice, View

KINDS = [kind for kind in Kind if kind is not Kind.SUMMARY]


@dataclass(slots=True)
class _Attempt:
    refusal: str | None = None


def spaced(name: str) -> str:
    return name.replace("_", " ")


def show(view: View) -> None:
    _dialog(view, _Attempt())


@dialogs.dialog("Add a memory", width="medium")
def _dialog(view: View, attempt: _Attempt) -> None:
    with st.form("add", border=False):
        draft = _draft(view)
        verdict, buttons = st.container(), st.container(horizontal=True)
        try:
            if buttons.form_submit_button("Remember", type="primary"):
                attempt.refusal = _remember(view, draft)
            if attempt.refusal and buttons.form_submit_button("Store anyway"):
                _store_anyway(view, draft)
        except MemloupeError as error:
            verdict.html(markup.callout(str(error), palette.BAD))
        else:
            if attempt.refusal:
                verdict.html(markup.callout(f"The store gate refused it. {attempt.refusal}", palette.UNSURE))


def _draft(view: View) -> Draft:
    text = st.text_area("Text", height=130, placeholder="I am allergic to peanuts.")
    with st.grid(3, min_column_width=150, gap="xsmall"):
        kind = st.selectbox("Kind", KINDS, None, spaced, placeholder="From the text")
        tier = st.selectbox("Tier", list(Tier), None, placeholder="From the text")
        known = view.services.browsing.common_values("tags", view.scope)
        tags = st.multiselect("Tags", known, accept_new_options=True, select_all=False, placeholder="None")
        source_type = st.selectbox("Source", [*SourceType])
        source = Source(type=source_type, uri=st.text_input("Uri") or None)
        key = st.text_input("Key", help="A later memory with the same key replaces this one.")
    pinned = st.checkbox("Pin it, so that it never expires")
    return Draft(text=text, source=source, kind=kind, tier=tier, tags=tuple(tags), key=key, pinned=pinned)


def _remember(view: View, draft: Draft) -> str:
    """Returns only if the gate refuses, with its reason."""
    written = view.services.memories.remember(draft, view.scope)
    if written.outcome is not Outcome.REFUSED:
        view.state.notices[:] = [Notice(written.reason)]
        _open(written.memory_id)
    return written.reason


def _store_anyway(view: View, draft: Draft) -> None:
    plan = view.services.plans.store_anyway(view.scope, draft=draft)
    receipt = view.services.plans.apply(plan, view.scope)
    with notices.reporting(view):
        notices.announce(view, plan.groups[0].reason, receipt)
    _open(next(plan.changes()).memory.id)


def _open(memory_id: str | None) -> None:
    address.go(memory=memory_id)
    st.rerun()
