"""The Timeline tab. Dragging across a period lists what expires in it, to extend or pin."""

from datetime import datetime, timedelta
from functools import partial

import pandas as pd
import streamlit as st

from memory.services.cache import coarse
from memory.services.lifecycle import Period
from memory.ui import headline, links, markup, notices, tables, words
from memory.ui.lifecycle import empty_state, timeline_charts
from memory.ui.markup import div
from memory.ui.session import View

_WINDOWS = {
    "2 days": timedelta(days=2),
    "2 weeks": timedelta(days=14),
    "4 months": timedelta(days=120),
    "All": None,
}
_EXTENSIONS = {f"by {days} d": timedelta(days=days) for days in (7, 30, 90, 365)}
_MOST_BARS = 250
_BINS = 60
_HEIGHT, _ROW_HEIGHT = 340, 30
_DRAGGED = "dragged-timeline"
_WORTH_A_CLOSE_LOOK = 0.1  # Of the live memories, expiring within two weeks.


def show(view: View, at: datetime) -> None:
    lifecycle = view.services.lifecycle
    size, last = view.services.memories.stats(view.scope, at), lifecycle.last_expiry(view.scope, at)
    soon = lifecycle.count_expiring((None, coarse(at) + timedelta(days=14)), view.scope, at)
    if last is None:
        empty_state.show("Nothing is due to expire", "Every memory that is not pinned gets a bar here.")
        return

    with st.container(key="timeline", border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            name = st.segmented_control(
                "Expiring within",
                list(_WINDOWS),
                default="2 weeks" if soon > _WORTH_A_CLOSE_LOOK * size.live else "All",
                required=True,
                label_visibility="collapsed",
                size="small",
            )
            markup.show(headline.legend(size))
        window = _WINDOWS[name or "All"]
        end = coarse(at + window if window else max(last, at) + timedelta(days=2))
        chosen = _chart(view, at, end, key=f"expiries-{name}-{st.session_state.get('look-ahead')}")
    _list(view, at, chosen or (None, end), is_selection=chosen is not None)


def _chart(view: View, at: datetime, end: datetime, *, key: str) -> Period | None:
    zone = words.viewer_zone()
    # Rounded, since a figure that changed on every run would drop its selection.
    now, ahead = coarse(view.now), coarse(at)
    start = now - (end - now) * 0.35
    lifecycle = view.services.lifecycle
    memories = lifecycle.expiring((None, end), view.scope, at, limit=_MOST_BARS + 1)
    if len(memories) <= _MOST_BARS:
        renewals = lifecycle.renewals([memory.id for memory in memories], view.scope, at)
        groups = timeline_charts.together(memories, at, end)
        figure = timeline_charts.lifetime_bars(groups, renewals, at, zone)
        height = _ROW_HEIGHT * (max(len(groups), timeline_charts.FEWEST_ROWS) + 2)
        caption = (
            "A bar runs from storing to expiry, and a dot is a renewal. What expires together shares one."
        )
        caption += f" Scroll it for all {len(groups)}." if height > _HEIGHT else ""
    else:
        edges = [start + (end - start) * (step / _BINS) for step in range(_BINS + 1)]
        figure = timeline_charts.expiry_histogram(
            lifecycle.expiry_histogram(edges, view.scope, at), edges, at, zone
        )
        height = _HEIGHT - 10
        caption = f"Over {_MOST_BARS} memories, so they are counted by when they expire."

    marks = {"now": now} | ({"looking ahead": ahead} if ahead != now else {})
    # The run that a drag starts draws the very figure that was dragged on, however old it is.
    figure = st.session_state.pop(_DRAGGED, timeline_charts.framed(figure, start, end, marks, zone))
    event = st.container(height=min(height + 10, _HEIGHT), border=False).plotly_chart(
        figure,
        height=height,
        key=key,
        on_select=lambda: st.session_state.update({_DRAGGED: figure}),
        selection_mode="box",
        config={"displayModeBar": False},
        alt="When memories expire",
    )
    markup.show(div("muted", f"{caption} Drag across a period to list what expires in it."))
    if not event.selection.box:
        return None
    first, last = sorted(
        pd.Timestamp(x).to_pydatetime().replace(tzinfo=zone) for x in event.selection.box[0]["x"]
    )
    return first, last


def _list(view: View, at: datetime, period: Period, *, is_selection: bool) -> None:
    start, end = period
    lifecycle, plans = view.services.lifecycle, view.services.plans
    total = lifecycle.count_expiring(period, view.scope, at)
    when = (
        f"from {words.day_and_time(start)} to {words.day_and_time(end)}" if start else f"by {words.day(end)}"
    )
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    bar.html(div("heading", f"{words.memories(total)} expiring {when}"))
    if not total:
        return

    table = st.container()
    offset = tables.page_start(total, key="expiring")
    memories = lifecycle.expiring(period, view.scope, at, limit=tables.PAGE, offset=offset)
    everything = lifecycle.ids_expiring(period, view.scope, at) if is_selection else []
    columns = {
        "Expires": lambda m: words.day_and_time(m.expires_at) + (" (expired)" if m.expires_at <= at else ""),
        "Cited": lambda m: str(m.references),
    }
    with table:
        ids = (
            tables.pick(
                memories, columns, key="expiring", rows=7, text_width=350, opens=links.open_among_its_status
            )
            or everything
        )

    which = f" {len(ids):,}" if ids else ""
    idle, hint = not ids, None if ids else "Tick some rows, or drag across the chart."
    by = _EXTENSIONS[
        bar.selectbox("Extension", list(_EXTENSIONS), index=1, label_visibility="collapsed", width=120)
    ]
    extend, pin = partial(plans.extend, memory_ids=ids, by=by), partial(plans.pin, memory_ids=ids)
    bar.button(
        f"Extend{which}",
        key="extend",
        disabled=idle,
        help=hint,
        on_click=notices.action(view, extend, "Extended"),
    )
    bar.button(
        f"Pin{which}", key="pin", disabled=idle, help=hint, on_click=notices.action(view, pin, "Pinned")
    )
