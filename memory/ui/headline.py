"""The figures and the jobs' buttons at the top of a page."""

from datetime import datetime, timedelta
from functools import partial

import streamlit as st
from markupsafe import Markup

from memory.core.plan import Job
from memory.core.record import Tier
from memory.core.stats import Stats
from memory.ui import glossary, markup, notices, palette, plan_words, preview, words
from memory.ui.markup import div, span
from memory.ui.session import View

_DAY = timedelta(days=1)
_SUMMARIZE = "Condenses conversations and passing notes into cards, which quote them."


def show(view: View, at: datetime | None = None) -> None:
    """With `at`, as things will stand then."""
    moment = at or view.now
    stats = view.services.memories.stats(view.scope, moment)
    within_a_day = view.services.lifecycle.count_expiring_within(_DAY, view.scope, moment)
    figures = markup.figures(
        (stats.live, "live", f"{stats.tokens:,} tokens"),
        (within_a_day, "expiring", "in the next 24 h"),
        (stats.expired, "expired", "awaiting clean-up (GC)"),
        (stats.trashed, "trashed", "can be restored"),
    )
    with st.container(key="headline", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(figures)
        summarize = st.button("Summarize", icon=":material/compress:", help=_SUMMARIZE)
        gc = st.button("Run GC", icon=":material/delete_sweep:", help=glossary.TERMS["GC"])
        _undo_jobs(view)
    if summarize or gc:
        preview.show_job(view, Job.GC if gc else Job.SUMMARIZE, at)


def _undo_jobs(view: View) -> None:
    """The last day's latest two. Each choice takes back the later one too, which would be in its way."""
    latest = view.services.plans.journal(view.scope, jobs=(Job.SUMMARIZE, Job.GC), limit=2)
    entries = [e for e in latest if not e.undone_at and (e.created or e.changed) and view.now - e.at < _DAY]
    if not entries:
        return
    with st.popover("Undo", icon=":material/undo:", key=f"undo-jobs-{entries[0].id}"):
        for count, entry in enumerate(entries, start=1):
            names = " and ".join(plan_words.JOB_NAMES[e.job] for e in entries[:count])
            undo = partial(notices.undo, view, *(e.id for e in entries[:count]))
            markup.show(
                div("muted", f"{plan_words.JOB_NAMES[entry.job]} ran on {words.day_and_time(entry.at)}.")
            )
            st.button(f"Undo {names}", on_click=undo, width="stretch")


def warn_of_mass_expiry(view: View, at: datetime) -> None:
    if due := view.services.lifecycle.mass_expiry(view.scope, at):
        count, within = due
        text = f"{count:,} long memories expire within {words.duration(within)}. See the timeline."
        markup.show(markup.callout(text, palette.UNSURE))


def legend(size: Stats) -> Markup:
    entries = [(tier.value, size.tiers[tier].count, palette.TIERS[tier]) for tier in Tier]
    entries.append(("expired", size.expired, palette.EXPIRED))
    return div(
        "legend", (span("", span("dot", colour=colour), f" {name} {n:,}") for name, n, colour in entries)
    )
