"""The Size tab: the collection's size so far, and a forecast."""

from datetime import datetime, timedelta

import streamlit as st

from memory.services.cache import coarse
from memory.services.values import SizeSample
from memory.ui import charts, headline, markup, words
from memory.ui.lifecycle import empty_state
from memory.ui.markup import div
from memory.ui.session import View

_MEASURES = {"count": "Memories", "tokens": "Tokens", "bytes": "Bytes"}
_CAPTION = (
    "All of this user's tasks. ▾ marks a GC and ◆ a summary. "
    "The pale part is a forecast: what stays live if nothing is added, cited or pinned."
)


def show(view: View, at: datetime) -> None:
    services, policy = view.services, view.services.settings.policy()
    history = services.lifecycle.size_history(view.scope, view.now)
    size = services.memories.stats(view.scope.owner, view.now)
    until = coarse(max(view.now + policy.long_lifetime, at) + timedelta(days=5))
    ahead = services.lifecycle.size_forecast(view.scope, view.now, until)
    if not history:
        empty_state.show(
            "Nothing has been stored yet", "The size of each tier is drawn here, with a forecast."
        )
        return

    with st.container(key="growth", border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            measure = st.segmented_control(
                "Measure",
                list(_MEASURES),
                format_func=_MEASURES.__getitem__,
                default="count",
                required=True,
                label_visibility="collapsed",
                size="small",
            )
            with_forecast = st.toggle("Forecast", value=True)
            markup.show(headline.legend(size))
        zone = words.viewer_zone()
        samples = [*history, SizeSample(view.now, None, size)]
        figure = charts.size_over_time(samples, zone, measure or "count", ahead if with_forecast else None)
        if at != view.now and with_forecast:
            charts.mark_time(figure, charts.wall_time(at, zone), "looking ahead")
        if measure == "tokens" and policy.size_budget:
            figure.add_hline(policy.size_budget, line_dash="dash", annotation_text="budget")
        st.plotly_chart(figure, height=460, config={"displayModeBar": False}, alt="Size by tier over time")
        markup.show(div("muted", _CAPTION))
