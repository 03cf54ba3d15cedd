"""The Journal tab: everything that was applied, with Undo."""

import streamlit as st
from markupsafe import Markup

from memory.core.plan import Job
from memory.core.text import shorten
from memory.services.values import Entry
from memory.ui import markup, notices, palette, plan_words, words
from memory.ui.markup import div, span
from memory.ui.session import View

_PER_PAGE = 10
_REFUSALS_SHOWN = 100
_EVERYDAY = (Job.REMEMBER, Job.RENEW)


def show(view: View) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    everything = bar.toggle("Also show single writes and citations", on_change=_turn_to, args=(0,))
    jobs = None if everything else [job for job in Job if job not in _EVERYDAY]
    page = st.session_state.get("journal-page", 0)
    entries = view.services.plans.journal(view.scope, jobs=jobs, limit=_PER_PAGE + 1, offset=page * _PER_PAGE)
    refusals = view.services.plans.refusals(view.scope, limit=_REFUSALS_SHOWN)
    kept = words.duration(view.services.settings.policy().journal_kept)

    bar.html(div("muted", f"Entries are kept for {kept}."))
    bar.button("Newer", disabled=page == 0, on_click=_turn_to, args=(page - 1,))
    bar.button("Older", disabled=len(entries) <= _PER_PAGE, on_click=_turn_to, args=(page + 1,))
    if not entries:
        markup.show(
            div("empty", div("heading", "No job has run yet"), "Press Summarize or Run GC, or import a file.")
        )

    with st.container(key="journal", gap="xxsmall"):
        for entry in entries[:_PER_PAGE]:
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                markup.show(_line(view, entry))
                if entry.undone_at:
                    st.html(div("muted", "Undone"), width="content")
                elif entry.created or entry.changed:
                    st.button(
                        "Undo",
                        key=f"journal-{entry.id}",
                        size="small",
                        on_click=notices.undo,
                        args=(view, entry.id),
                    )

    if refusals:
        with st.expander("Lately refused by the store gate"):
            lines = (div("row", span("one-line", r.text), span("end muted", r.reason)) for r in refusals)
            markup.show(div("preview stack", lines))


def _effect(view: View, entry: Entry) -> str:
    if entry.job is Job.REJECT:
        return f"Turned down a change to {words.memories(entry.changed)}"
    if changes := view.services.plans.changes_of(entry, view.scope):
        purged = f", and purged {words.memories(entry.removed)}" if entry.removed else ""
        return plan_words.of_changes(changes, done=True) + purged
    counts = {"stored": entry.created, "changed": entry.changed, "purged": entry.removed}
    return ", ".join(
        f"{verb} {words.memories(count)}" for verb, count in counts.items() if count
    ).capitalize()


def _line(view: View, entry: Entry) -> Markup:
    others = entry.created + entry.changed + entry.removed - 1
    sample = entry.sample and f"“{shorten(entry.sample, 90)}”{f' and {others:,} more' if others > 0 else ''}"
    unfinished = None if entry.finished else markup.badge("unfinished", palette.UNSURE)
    return div(
        f"entry{' undone' * bool(entry.undone_at)}",
        span("muted", words.day_and_time(entry.at)),
        span("heading", plan_words.JOB_NAMES[entry.job]),
        div(
            "",
            div("", _effect(view, entry), " ", unfinished),
            div("muted typed", sample or "They have been purged or erased."),
        ),
    )


def _turn_to(page: int) -> None:
    st.session_state["journal-page"] = page
