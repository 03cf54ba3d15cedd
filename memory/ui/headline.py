"""The figures and the two buttons at the top of a page."""

from datetime import datetime, timedelta

import streamlit as st
from markupsafe import Markup

from memory.analysis.forecast import mass_expiry
from memory.core.record import Tier
from memory.core.stats import Stats
from memory.lifecycle.gc import plan_gc
from memory.lifecycle.summarize import plan_summarize
from memory.store.lifetimes import Lifetimes
from memory.ui import markup, palette, preview, words
from memory.ui.keeping import kept
from memory.ui.markup import div, span
from memory.ui.session import View

_DAY = timedelta(days=1)


def show(view: View, at: datetime | None = None) -> None:
    """With `at`, as things will stand then."""
    moment = at or view.now
    with view.workspace.store.read() as tx:
        stats = kept(view, tx, "size", None, tx.sizes(view.scope, moment).stats, moment)
        within_a_day = Lifetimes(tx.connection, view.scope, moment).count_ending(moment, moment + _DAY)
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
        preview.show(view, plan_gc if gc else plan_summarize, at)


def warn_of_mass_expiry(view: View, at: datetime) -> None:
    with view.workspace.store.read() as tx:
        due = mass_expiry(tx, view.scope, at)
    if due:
        count, within = due
        text = f"{count:,} long memories expire within {words.duration(within)}. See the timeline."
        markup.show(markup.callout(text, palette.UNSURE))


def legend(size: Stats) -> Markup:
    entries = [(tier.value, size.tiers[tier].count, palette.TIERS[tier]) for tier in Tier]
    entries.append(("expired", size.expired, palette.EXPIRED))
    return div(
        "legend", (span("", span("dot", colour=colour), f" {name} {n:,}") for name, n, colour in entries)
    )
