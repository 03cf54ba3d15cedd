"""The expiry timeline, as labelled bars or as a histogram."""

import html
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta, tzinfo

import plotly.graph_objects as go

from memory.core.record import MemoryRecord, Tier
from memory.core.stats import Size
from memory.core.text import shorten
from memory.ui import palette
from memory.ui.charts import EXPIRED, SERIES, mark_time, wall_time

FEWEST_ROWS = 6

_MILLISECOND = timedelta(milliseconds=1)
_MUCH_THE_SAME = 1 / 12  # Of the period on show.
_HOVERED = 5


def together(memories: Sequence[MemoryRecord], at: datetime, until: datetime) -> list[list[MemoryRecord]]:
    """Those of one tier that have expired, or that expire at much the same time. They come soonest first."""
    groups: list[list[MemoryRecord]] = []
    latest: dict[tuple[Tier, bool], list[MemoryRecord]] = {}
    for memory in memories:
        end = _end(memory)
        group = latest.get((memory.tier, end > at))
        if group and (end <= at or end - _end(group[0]) <= (until - at) * _MUCH_THE_SAME):
            group.append(memory)
        else:
            groups.append([memory])
            latest[memory.tier, end > at] = groups[-1]
    return groups


def lifetime_bars(
    groups: Sequence[Sequence[MemoryRecord]],
    renewals: Sequence[tuple[str, datetime]],
    at: datetime,
    zone: tzinfo,
) -> go.Figure:
    """From storing to expiry, each under its text. What has expired by `at` is grey."""
    rows = {memory.id: row for row, group in enumerate(groups) for memory in group}
    starts = [min(memory.stored_at for memory in group) for group in groups]
    ends = [_end(group[-1]) for group in groups]
    colours = [
        SERIES[group[0].tier if end > at else EXPIRED] for group, end in zip(groups, ends, strict=True)
    ]
    bars = go.Bar(
        orientation="h",
        y=list(range(len(groups))),
        base=[wall_time(start, zone) for start in starts],
        x=[(end - start) / _MILLISECOND for start, end in zip(starts, ends, strict=True)],
        width=0.3,
        marker={"color": colours, "line_width": 0},
        hovertext=[_hover(group, zone) for group in groups],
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
    above = {"x": 0, "xref": "paper", "xanchor": "left", "yshift": 13, "showarrow": False, "font_size": 12}
    labels = [go.layout.Annotation(text=_label(group), y=row, **above) for row, group in enumerate(groups)]
    figure = go.Figure([bars, cited], layout={"annotations": labels})
    figure.update_xaxes(side="top")
    return figure.update_yaxes(visible=False, range=[max(len(groups), FEWEST_ROWS) - 0.5, -1.2])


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


def _end(memory: MemoryRecord) -> datetime:
    assert memory.expires_at is not None  # A pinned memory has no bar.
    return memory.expires_at


def _text(memory: MemoryRecord, width: int) -> str:
    return html.escape(shorten(memory.text, width), quote=False)


def _label(group: Sequence[MemoryRecord]) -> str:
    count = f"<b>{len(group):,} memories</b>, such as: " if len(group) > 1 else ""
    return count + _text(group[0], 90)


def _hover(group: Sequence[MemoryRecord], zone: tzinfo) -> str:
    ends = dict.fromkeys(f"{wall_time(_end(memory), zone):%d %b %H:%M}" for memory in (group[0], group[-1]))
    more = [f"…and {len(group) - _HOVERED:,} more"] * (len(group) > _HOVERED)
    texts = (_text(memory, 70) for memory in group[:_HOVERED])
    return "<br>".join((*texts, *more, f"{group[0].tier}, expiring {' to '.join(ends)}"))
