"""The figures and the two buttons at the top of a page."""

from datetime import datetime, timedelta

import streamlit as st
from markupsafe import Markup

from memory.core.plan import Job
from memory.core.record import Tier
from memory.core.stats import Stats
from memory.ui import markup, palette, preview, words
from memory.ui.markup import div, span
from memory.ui.session import View

_DAY = timedelta(days=1)


def show(view: View, at: datetime | None = None) -> None:
    """With `at`, as things will stand then."""
    moment = at or view.now
    stats = view.services.memories.stats(view.scope, moment)
    within_a_day = view.services.lifecycle.count_expiring_within(_DAY, view.scope, moment)
    figures = markup.figures(
        (stats.live, "live", f"{stats.tokens:,} tokens"),
        (within_a_day, "expiring", "in the next 24 h"),
        (stats.expired, "expired", "awaiting GC"),
        (stats.trashed, "trashed", "can be restored"),
    )
    with st.container(key="headline", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(figures)
        summarize = st.button("Summarize", icon=":material/compress:")
        gc = st.button("Run GC", icon=":material/delete_sweep:")
    if summarize or gc:
        preview.show_job(view, Job.GC if gc else Job.SUMMARIZE, at)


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
