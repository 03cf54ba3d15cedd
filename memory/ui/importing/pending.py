"""The sources being imported: first their preview, then their report."""

from collections.abc import Sequence

import streamlit as st

from memory.core.text import counted, noun
from memory.ui import markup, palette, sidebar, words
from memory.ui.importing import background, next_steps, options, report
from memory.ui.importing.background import Batch, Pending
from memory.ui.markup import div, span
from memory.ui.session import View


def headline(sources: Sequence[Pending]) -> None:
    reports = [source.report for source in sources if source.report]
    is_done = any(source.is_stored for source in sources)
    duplicates = sum(r.duplicates for r in reports)
    stored, memories = sum(r.stored for r in reports), sum(r.memories for r in reports)
    total = counted(sum(r.total for r in reports), "record")
    split = f", as {words.memories(memories)}" if memories != stored else ""
    markup.show(
        markup.figures(
            (stored, "stored" if is_done else "to store", f"of {total}{split}"),
            (duplicates, noun(duplicates, "duplicate"), "here already, or repeated"),
            (sum(r.refused for r in reports), "refused", "by the store gate"),
            (sum(r.skipped for r in reports), "skipped", "unread, or no memory"),
        )
    )


def show(view: View, batch: Batch) -> None:
    _buttons(view, batch)
    source = _chosen(batch.sources)
    with st.container(border=True, key="account"):
        markup.show(report.heading(source))
        if source.problem:
            markup.show(markup.callout(source.problem, palette.BAD))
        if not source.is_stored:
            options.show(view, source)
        if outcome := source.report:
            report.notes(view, outcome)
            if source.is_stored:
                next_steps.show(view, source, outcome)
            elif outcome.offers:
                offered = counted(len(outcome.offers), "thing")
                markup.show(
                    div("muted", f"The assistant had saved {offered} about you. You review them next.")
                )
            report.sample(view, outcome)
            report.left_out(source, outcome)


def _buttons(view: View, batch: Batch) -> None:
    # One that was stopped has its reading still, and goes on from where it was.
    ready = [source for source in batch.sources if source.reading is not None and not source.is_stored]
    is_done = any(source.is_stored for source in batch.sources)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        into = " · ".join(filter(None, (view.scope.tenant, view.scope.user, view.scope.task)))
        markup.show(
            div("row", span("heading", "Imported" if is_done else "Preview"), span("muted", f"into {into}"))
        )
        if ready:
            count = sum(s.report.stored if s.report else len(s.reading or ()) for s in ready)
            label = f"Import {counted(count, 'record')}" if count else "Import"
            st.button(label, type="primary", on_click=background.store, args=(view, ready))
        elif is_done:
            st.page_link("pages/memories.py", label="See the memories", query_params=sidebar.address())
        st.button("Import something else" if is_done else "Cancel", on_click=batch.sources.clear)


def _chosen(sources: Sequence[Pending]) -> Pending:
    if len(sources) == 1:
        return sources[0]
    if broken := sum(bool(source.problem) for source in sources):
        markup.show(
            markup.callout(f"{broken} of these {len(sources)} files will not be imported.", palette.UNSURE)
        )

    def label(number: int) -> str:
        return f"{number + 1}. {sources[number].name}{' (not imported)' * bool(sources[number].problem)}"

    return sources[st.selectbox("File", range(len(sources)), format_func=label)]
