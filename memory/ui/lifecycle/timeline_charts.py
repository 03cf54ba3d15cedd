"""The expiry timeline, as a bar for each memory or as a histogram."""

import html
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta, tzinfo

import plotly.graph_objects as go

from memory.core.record import MemoryRecord, Tier
from memory.core.stats import Size
from memory.core.text import shorten
from memory.ui import palette
from memory.ui.charts import EXPIRED, SERIES, mark_time, wall_time

_MILLISECOND = timedelta(milliseconds=1)


def lifetime_bars(
    memories: Sequence[MemoryRecord], renewals: Sequence[tuple[str, datetime]], at: datetime, zone: tzinfo
) -> go.Figure:
    """From storing to expiry, the soonest on top. What has expired by `at` is grey."""
    ends = {memory.id: memory.expires_at for memory in memories if memory.expires_at}
    rows = {memory.id: row for row, memory in enumerate(memories)}
    bars = go.Bar(
        orientation="h",
        y=list(rows.values()),
        base=[wall_time(memory.stored_at, zone) for memory in memories],
        x=[(ends[memory.id] - memory.stored_at) / _MILLISECOND for memory in memories],
        marker={"color": [SERIES[m.tier if ends[m.id] > at else EXPIRED] for m in memories], "line_width": 0},
        hovertext=[_hover(memory, wall_time(ends[memory.id], zone)) for memory in memories],
        hoverinfo="text",
        unselected_marker_opacity=1,
    )
    cited = go.Scatter(
        x=[wall_time(when, zone) for _, when in renewals],
        y=[rows[memory_id] for memory_id, _ in renewals],
        mode="markers",
        marker={"size": 6, "color": "white", "line": {"width": 1.5, "color": palette.MARK}},
        hovertemplate="Cited, and so renewed<extra></extra>",
        unselected_marker_opacity=1,
    )
    figure = go.Figure([bars, cited])
    figure.update_yaxes(visible=False, range=[max(len(memories), 12), -max(1, len(memories) * 0.06)])
    return figure.update_layout(bargap=0.2 if len(memories) < 80 else 0)


def expiry_histogram(
    sizes: Mapping[tuple[int, Tier], Size], edges: Sequence[datetime], at: datetime, zone: tzinfo
) -> go.Figure:
    """`sizes` are for these evenly spaced `edges`."""
    step = edges[1] - edges[0]
    figure = go.Figure(
        [
            go.Bar(
                name=tier.value,
                x=[wall_time(edge - step / 2, zone) for edge in edges],
                y=[sizes.get((bucket, tier), Size()).count for bucket in range(len(edges))],
                marker_color=[SERIES[tier if edge > at else EXPIRED] for edge in edges],
                hovertemplate="%{y:,} expire",
            )
            for tier in reversed(Tier)
        ]
    )
    figure.update_yaxes(title="memories that expire", rangemode="tozero")
    return figure.update_layout(barmode="stack", bargap=0.1)


def framed(
    figure: go.Figure, start: datetime, end: datetime, marks: Mapping[str, datetime], zone: tzinfo
) -> go.Figure:
    """Over this period, with a line at each mark, and ready for a range to be dragged out."""
    for label, moment in marks.items():
        mark_time(figure, wall_time(moment, zone), label)
    figure.update_xaxes(type="date", range=[wall_time(start, zone), wall_time(end, zone)], showgrid=True)
    margin = {"l": 0, "r": 0, "t": 0, "b": 0}
    return figure.update_layout(dragmode="select", selectdirection="h", showlegend=False, margin=margin)


def _hover(memory: MemoryRecord, end: datetime) -> str:
    return f"{html.escape(shorten(memory.text, 70), quote=False)}<br>{memory.tier}, until {end:%d %b %H:%M}"
