"""Figures. Each takes data and returns a figure, and reads nothing else."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta, tzinfo

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from memory.core.plan import Job
from memory.core.record import Tier
from memory.core.stats import Size
from memory.services.values import Forecast, SizeSample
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

EXPIRED = "expired"
SERIES = {**{tier.value: palette.TIERS[tier] for tier in reversed(Tier)}, EXPIRED: palette.EXPIRED}
_JOB_MARKS = {Job.GC: ("GC", "triangle-down"), Job.SUMMARIZE: ("Summarize", "diamond")}


def expiry_edges(now: datetime) -> list[datetime]:
    return [now, *(now + horizon for horizon in HORIZONS.values())]


def expiry_timeline(sizes: Mapping[tuple[int, Tier], Size]) -> go.Figure:
    """`sizes` are for `expiry_edges`. The steps widen, so the next hour shows beside the next quarter."""
    labels = ["past", *HORIZONS, "later"]
    meanings = ["expired already", *(f"expire within {horizon}" for horizon in HORIZONS), "last longer"]
    counts = {name: [0] * len(labels) for name in SERIES}
    for (bucket, tier), size in sizes.items():
        counts[tier.value if bucket else EXPIRED][bucket] += size.count
    table = pd.DataFrame(counts)

    figure = _figure(
        go.Bar(
            name=name,
            x=labels,
            y=table[name],
            marker_color=colour,
            customdata=meanings,
            hovertemplate="%{y} %{customdata}",
        )
        for name, colour in SERIES.items()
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
    mark_time(figure, 0.5, "now")
    figure.update_yaxes(visible=False, range=[0, max(totals.max(), 1) * 1.25])
    figure.update_xaxes(type="category", tickangle=0)
    return figure.update_layout(barmode="stack", bargap=0.25)


def size_over_time(
    samples: Sequence[SizeSample], zone: tzinfo, measure: str = "count", forecast: Forecast | None = None
) -> go.Figure:
    """The last sample is the size now. `measure` is a field of `Size`."""
    table = pd.DataFrame(
        {
            "at": wall_time(sample.at, zone),
            "job": sample.job,
            EXPIRED: getattr(sample.stats.awaiting_gc, measure),
            **{tier.value: getattr(size, measure) for tier, size in sample.stats.tiers.items()},
        }
        for sample in samples
    )
    first, now = table["at"].iloc[0], table["at"].iloc[-1]
    if forecast:
        ahead = pd.DataFrame(
            {
                "at": wall_time(at, zone),
                **{tier.value: getattr(size, measure) for tier, size in tiers.items()},
            }
            for at, tiers in forecast.items()
        )
        figure, last = _figure([*_areas(table), *_areas(ahead, opacity=0.4)]), ahead["at"].iloc[-1]
        mark_time(figure, now, "now")
    else:
        # Carried a little past now, or a fall that has just happened would have no width to be seen in.
        last = now + max((now - first) * 0.08, timedelta(seconds=5))
        figure = _figure(_areas(pd.concat([table, table.tail(1).assign(at=last)])))

    highest = table[list(SERIES)].sum(axis="columns").max()
    for job, (name, symbol) in _JOB_MARKS.items():
        ran = table["job"] == job
        figure.add_scatter(
            name=name,
            x=table["at"][ran],
            y=[highest * (1.08 if job is Job.GC else 1.18)] * int(ran.sum()),
            mode="markers",
            marker={"symbol": symbol, "size": 8, "color": palette.EXPIRED},
            hovertemplate=f"{name}<extra></extra>",
        )
    figure.update_xaxes(
        range=[first, last], nticks=10 if forecast else 4, tickangle=0, tickformatstops=_TIME_TICKS
    )
    figure.update_yaxes(rangemode="tozero", nticks=4, tickformat=",d")
    return figure.update_layout(hovermode="x unified")


def lines_over_time(
    series: Mapping[str, Mapping[datetime, float]],
    colours: Mapping[str, str],
    zone: tzinfo,
    *,
    dotted: bool = False,
) -> go.Figure:
    """With `dotted`, each measurement is marked, for series that have only a few."""
    figure = _figure(
        go.Scatter(
            name=name,
            x=[wall_time(at, zone) for at in values],
            y=list(values.values()),
            mode="lines+markers" if dotted else "lines",
            line={"color": colours[name], "width": 2.5},
        )
        for name, values in series.items()
    )
    figure.update_xaxes(nticks=6, tickangle=0, tickformatstops=_TIME_TICKS)
    figure.update_yaxes(rangemode="tozero", nticks=6)
    return figure.update_layout(hovermode="x unified")


def mark_time(figure: go.Figure, x: datetime | float, label: str) -> None:
    figure.add_shape(
        type="line",
        x0=x,
        x1=x,
        y0=0,
        y1=1,
        yref="paper",
        line={"dash": "dot", "width": 1, "color": palette.EXPIRED},
    )
    figure.add_annotation(x=x, y=1, yref="paper", text=label, showarrow=False, xanchor="left", yanchor="top")


def wall_time(moment: datetime, zone: tzinfo) -> datetime:
    """Plotly knows no zones, so it is given what the viewer's clock would say."""
    return moment.astimezone(zone).replace(tzinfo=None)


def _areas(table: pd.DataFrame, opacity: float = 1) -> list[go.Scatter]:
    # Stacked by hand: Plotly's own stacking mismatches samples that share a time, as before and after do.
    names = [name for name in SERIES if name in table]
    tops = table[names].cumsum(axis="columns")
    return [
        go.Scatter(
            name=name,
            x=table["at"],
            y=tops[name],
            customdata=table[name],
            hovertemplate="%{customdata:,}",
            mode="lines",
            line={"shape": "hv", "width": 0, "color": SERIES[name]},
            fill="tozeroy" if name == names[0] else "tonexty",
            fillcolor="rgba({}, {}, {}, {})".format(*hex_to_rgb(SERIES[name]), opacity),
        )
        for name in names
    ]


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
