"""A metric over time. Each point carries the moment that it stands for."""

from collections.abc import Callable
from datetime import UTC, datetime

import plotly.graph_objects as go

from memory.core.metrics import Metric, Timing, Totals
from memory.core.record import Tier
from memory.services.values import HOUR
from memory.ui import palette, words
from memory.ui.charts import wall_time
from memory.ui.quality.definitions import METRICS, grade, percent
from memory.ui.quality.period import Period

PERCENTILES = {50: palette.TIERS[Tier.LONG], 95: palette.TIERS[Tier.SHORT]}
_GRADES = {"good": "#16a34a", "fair": "#d97706", "poor": "#e5484d"}  # Plotly cannot read a CSS variable.
_CROWDED = 60  # Points.
_FEWEST_STEPS = 6


def rate_over_time(metric: Metric, period: Period) -> go.Figure:
    def describe(totals: Totals) -> str:
        part, whole = totals.share(metric)
        return f"{percent(totals.rate(metric))}: {part:,} of {whole:,} {METRICS[metric].unit}"

    colour = _GRADES.get(grade(metric, period.totals) or "", PERCENTILES[50])
    figure = _figure(period, [_line(period, lambda totals: totals.rate(metric), describe, colour)])
    return figure.update_yaxes(range=[-0.1, 1.1], tickvals=[0, 0.5, 1], tickformat=".0%")


def time_over_time(timing: Timing, period: Period) -> go.Figure:
    def line(percentile: int) -> go.Scatter:
        def value(totals: Totals) -> float | None:
            return totals.percentile(timing, percentile)

        def describe(totals: Totals) -> str:
            return f"p{percentile} {words.milliseconds(value(totals) or 0)}"

        return _line(period, value, describe, PERCENTILES[percentile])

    figure = _figure(period, [line(percentile) for percentile in reversed(PERCENTILES)])
    return figure.update_yaxes(rangemode="tozero", nticks=4, ticksuffix=" ms", tickformat=",d")


def _line(
    period: Period, value: Callable[[Totals], float | None], describe: Callable[[Totals], str], colour: str
) -> go.Scatter:
    points = {at: totals for at, totals in period.points.items() if value(totals) is not None}
    return go.Scatter(
        x=[_placed(at, period) for at in points],
        y=list(map(value, points.values())),
        customdata=[at.isoformat() for at in points],
        text=[f"{period.label(at)}<br>{describe(totals)}" for at, totals in points.items()],
        hovertemplate="%{text}<extra></extra>",
        mode="lines+markers",
        line={"color": colour, "width": 2},
        marker={"size": 8 if len(points) < _CROWDED else 4},
        cliponaxis=False,
    )


def _figure(period: Period, lines: list[go.Scatter]) -> go.Figure:
    last = period.end - period.step
    first = min(*period.points, last - _FEWEST_STEPS * period.step)  # No room for the time before any turn.
    figure, margin = go.Figure(lines), (last - first) / 30
    ends = (first - margin, last + margin)
    figure.update_xaxes(
        type="date",
        range=[_placed(end, period) for end in ends],
        nticks=5,
        tickangle=0,
        tickformat="%H:%M" if period.step == HOUR else "%-d %b",
        fixedrange=True,
        tickfont_size=11,
    )
    figure.update_yaxes(fixedrange=True, tickfont_size=11)
    return figure.update_layout(
        margin={"l": 0, "r": 6, "t": 4, "b": 0}, showlegend=False, hovermode="closest"
    )


def _placed(moment: datetime, period: Period) -> datetime:
    return wall_time(moment, words.viewer_zone() if period.step == HOUR else UTC)
