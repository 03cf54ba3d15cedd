"""Figures. Each takes data and returns a figure, and reads nothing else."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta, tzinfo

import pandas as pd
import plotly.graph_objects as go

from memory.core.plan import Job
from memory.core.record import Tier
from memory.store.sizes import SizeSample
from memory.ui import palette

HORIZONS = {
    "1 h": timedelta(hours=1),
    "6 h": timedelta(hours=6),
    "1 d": timedelta(days=1),
    "3 d": timedelta(days=3),
    "7 d": timedelta(days=7),
    "30 d": timedelta(days=30),
    "90 d": timedelta(days=90),
}

_EXPIRED = "expired"
_SERIES = {**{tier.value: palette.TIERS[tier] for tier in reversed(Tier)}, _EXPIRED: palette.EXPIRED}
_JOB_MARKS = {Job.GC: ("GC", "triangle-down"), Job.SUMMARIZE: ("Summarize", "diamond")}


def expiry_edges(now: datetime) -> list[datetime]:
    return [now, *(now + horizon for horizon in HORIZONS.values())]


def expiry_timeline(counts: Mapping[tuple[int, Tier], int]) -> go.Figure:
    """`counts` are for `expiry_edges`. The steps widen, so the next hour shows beside the next quarter."""
    labels = ["past", *HORIZONS, "later"]
    meanings = ["expired already", *(f"expire within {horizon}" for horizon in HORIZONS), "last longer"]
    table = pd.DataFrame(0, index=range(len(labels)), columns=list(_SERIES))
    for (bucket, tier), count in counts.items():
        table.loc[bucket, tier.value if bucket else _EXPIRED] += count

    figure = _figure(
        go.Bar(
            name=name,
            x=labels,
            y=table[name],
            marker_color=colour,
            customdata=meanings,
            hovertemplate="%{y} %{customdata}",
        )
        for name, colour in _SERIES.items()
    )
    totals = table.sum(axis="columns")
    figure.add_scatter(
        x=labels,
        y=totals,
        text=[f"{total:,}" if total else "" for total in totals],
        mode="text",
        textposition="top center",
        hoverinfo="skip",
    )
    figure.add_vline(x=0.5, line={"dash": "dot", "width": 1, "color": palette.EXPIRED})
    figure.add_annotation(
        x=0.5, y=1, yref="paper", text="now", showarrow=False, xanchor="left", yanchor="top"
    )
    figure.update_yaxes(visible=False, range=[0, max(totals.max(), 1) * 1.25])
    figure.update_xaxes(type="category", tickangle=0)
    return figure.update_layout(barmode="stack", bargap=0.25)


def size_over_time(samples: Sequence[SizeSample], zone: tzinfo) -> go.Figure:
    """The last sample is the size now."""
    table = pd.DataFrame(
        {
            "at": sample.at.astimezone(zone).replace(tzinfo=None),
            "job": sample.job,
            _EXPIRED: sample.stats.expired,
            **{tier.value: size.count for tier, size in sample.stats.tiers.items()},
        }
        for sample in samples
    )
    # Carried a little past now, or a fall that has just happened would have no width to be seen in.
    first, now = table["at"].iloc[0], table["at"].iloc[-1]
    table.loc[len(table)] = table.iloc[-1]
    table.loc[len(table) - 1, "at"] = now + max((now - first) * 0.08, timedelta(seconds=5))

    # Stacked by hand: Plotly's own stacking mismatches samples that share a time, as before and after do.
    tops = table[list(_SERIES)].cumsum(axis="columns")
    figure = _figure(
        go.Scatter(
            name=name,
            x=table["at"],
            y=tops[name],
            customdata=table[name],
            hovertemplate="%{customdata}",
            mode="lines",
            line={"shape": "hv", "width": 0, "color": colour},
            fill="tonexty",
            fillcolor=colour,
        )
        for name, colour in _SERIES.items()
    )
    for job, (name, symbol) in _JOB_MARKS.items():
        ran = table["job"] == job
        figure.add_scatter(
            name=name,
            x=table["at"][ran],
            y=[tops[_EXPIRED].max() * (1.08 if job is Job.GC else 1.18)] * int(ran.sum()),
            mode="markers",
            marker={"symbol": symbol, "size": 8, "color": palette.EXPIRED},
            hovertemplate=f"{name}<extra></extra>",
        )
    figure.update_xaxes(
        range=[first, table["at"].iloc[-1]], nticks=4, tickangle=0, tickformatstops=_TIME_TICKS
    )
    figure.update_yaxes(rangemode="tozero", nticks=4, tickformat=",d")
    return figure.update_layout(hovermode="x unified")


_TIME_TICKS = [
    {"dtickrange": [None, 59_000], "value": "%H:%M:%S"},
    {"dtickrange": [59_000, 86_000_000], "value": "%H:%M"},
    {"dtickrange": [86_000_000, None], "value": "%-d %b"},
]


def _figure(traces: Iterable[go.Bar | go.Scatter]) -> go.Figure:
    figure = go.Figure(list(traces))
    figure.update_xaxes(fixedrange=True, tickfont_size=11)
    figure.update_yaxes(fixedrange=True, tickfont_size=11)
    return figure.update_layout(margin={"l": 0, "r": 0, "t": 0, "b": 0}, showlegend=False, font_size=11)
