"""The right-hand column: the expiry timeline, the collection's size and the promotion queue."""

from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from memory.core.plan import Group, Plan
from memory.core.text import shorten
from memory.services.values import SizeSample
from memory.ui import charts, headline, markup, notices, words
from memory.ui.markup import div, span
from memory.ui.session import View

_CHART_HEIGHT = 105
_NEXT_TO_EXPIRE = 2
_QUEUE_SHOWN = 20


def show(view: View) -> None:
    services, scope, now = view.services, view.scope, view.now
    counts = services.lifecycle.expiry_histogram(charts.expiry_edges(now), scope, now)
    upcoming = services.lifecycle.next_to_expire(scope, now, limit=_NEXT_TO_EXPIRE)
    history, size = services.lifecycle.size_history(scope, now), services.memories.stats(scope.owner, now)
    queue, policy = services.plans.job("promote", scope), services.settings.policy()

    with st.container(border=True, gap="xxsmall", key="expiry"):
        markup.show(markup.title("Expiry timeline", "by time left"))
        if counts:
            _chart(charts.expiry_timeline(counts), "How many memories of each tier expire when")
        lines = [
            markup.memory_line(m, words.duration(m.expires_at - view.now)) for m in upcoming if m.expires_at
        ]
        markup.show(
            div(
                "preview stack",
                lines or div("muted", "Nothing is due to expire. What you tell the agent shows here."),
            )
        )

    with st.container(border=True, gap="xxsmall", key="size"):
        markup.show(markup.title("Collection size", "all tasks" if view.scope.task else "▾ GC  ◆ summary"))
        samples = [*history, SizeSample(view.now, None, size)]
        if history:
            _chart(charts.size_over_time(samples, words.viewer_zone()), "Memories in each tier over time")
        markup.show(headline.legend(size))

    with st.container(border=True, gap="xsmall", key="queue", height="stretch"):
        markup.show(markup.title("Promotion queue", f"{len(queue)} ready" if queue else ""))
        for group in queue.groups[:_QUEUE_SHOWN]:
            _candidate(view, queue, group)
        if not queue:
            needed = f"cited {policy.promotion_references} times"
            markup.show(div("muted", f"A good short or work memory appears here once it has been {needed}."))


def _candidate(view: View, queue: Plan, group: Group) -> None:
    memory = group.changes[0].before
    assert memory is not None

    def approve() -> None:
        with notices.reporting(view):
            receipt = view.services.plans.apply(replace(queue, groups=(group,)), view.scope)
            notices.announce(view, f"Promoted to the long tier: “{shorten(memory.text, 60)}”", receipt)

    text = markup.tag("div", "one-line", memory.text, title=memory.text)
    reason = div("row", markup.tier_badge(memory.tier), span("muted one-line", group.reason))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
        markup.show(div("candidate", text, reason))
        st.button("Approve", key=f"approve-{memory.id}", on_click=approve, size="small")


def _chart(figure: go.Figure, description: str) -> None:
    st.plotly_chart(
        figure, height=_CHART_HEIGHT, config={"displayModeBar": False}, alt=description, key=description
    )
