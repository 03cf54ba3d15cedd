"""What is offered after a chat is imported: distilling it, and the assistant's saved memories."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from memory.core.import_report import ImportReport, Record
from memory.services.values import Reading
from memory.ui import markup, notices, preview, words
from memory.ui.importing.background import Pending
from memory.ui.markup import div, span
from memory.ui.session import Notice, View

_OFFERS_AT_ONCE = 40


def distil(view: View, receipt_id: str) -> None:
    preview.show(view, partial(view.services.plans.distil, receipt_id=receipt_id))


def show(view: View, source: Pending, report: ImportReport) -> None:
    if report.receipt_id and source.reading and source.reading.conversations:
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            why = "Keep a few quotes from each conversation on cards, and archive the messages."
            markup.show(div("", div("heading", "Summarize the conversations"), div("muted", why)))
            if st.button("Summarize", icon=":material/compress:", key=f"distil-{id(source)}"):
                distil(view, report.receipt_id)
    if report.offers:
        _offers(view, source, report)


def _offers(view: View, source: Pending, report: ImportReport) -> None:
    shown = report.offers[:_OFFERS_AT_ONCE]
    with st.form(f"offers-{id(source)}"):
        waiting = f"{len(shown):,} of {len(report.offers):,}" if shown != report.offers else ""
        markup.show(markup.title("What the assistant had saved about you", waiting))
        markup.show(
            div("muted", "It may be wrong or out of date. Tick what is true, and it becomes a memory.")
        )
        for offer in shown:
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                st.checkbox("Store this", key=_key(offer), label_visibility="collapsed")
                markup.show(div("", div("typed preview", offer.draft.text), span("muted", offer.where)))
        st.form_submit_button(
            "Store the ticked, and drop the rest", on_click=_accept, args=(view, source, shown)
        )


def _key(offer: Record) -> str:
    return f"offer-{offer.draft.source.record}"


def _accept(view: View, source: Pending, shown: Sequence[Record]) -> None:
    assert source.report is not None
    ticked = [offer for offer in shown if st.session_state[_key(offer)]]
    with notices.reporting(view):
        if ticked:
            stored = view.services.importer.write(Reading(f"Saved in {source.name}", ticked), view.scope)
            why = tuple(f"{left.where}: {left.reason}" for left in stored.refusals + stored.skips)
            text = f"Stored {words.memories(stored.stored)} of the {len(ticked):,} ticked."
            view.state.notices.append(Notice(text, receipt_id=stored.receipt_id, details=why))
        source.report = replace(source.report, offers=source.report.offers[len(shown) :])
