"""The Map tab: the memories around the query."""

import html
import math
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from memory.core.errors import ModelError
from memory.core.record import Status, Tier
from memory.core.text import shorten
from memory.core.trace import Trace
from memory.services.values import MOST_MAPPED, Map, Spot, places
from memory.ui import markup, palette, words
from memory.ui.markup import div, span
from memory.ui.retrieval import detail, fates
from memory.ui.retrieval.workbench import Workbench
from memory.ui.session import View

_HEIGHT = 440
_RINGS = (0.8, 0.6, 0.4, 0.2, 0.0)
_FAINT = "rgba(152, 160, 179, 0.35)"


def show(view: View, bench: Workbench, trace: Trace) -> None:
    try:
        found = bench.cached(view, ("map", trace.id), lambda: view.services.retrieval.map_around(trace))
    except ModelError as error:
        markup.show(markup.caution(f"The map needs the embedder. {error}"))
        return
    memories = {spot.memory.id: spot.memory for spot in found.spots}
    if not memories:
        markup.show(div("empty", div("heading", "Nothing to map"), "Tell Chat something, or import a file."))
        return
    selected = (
        bench.selected if bench.selected in memories else next(filter(memories.get, places(trace)), None)
    )

    def select() -> None:
        clicked = (point.get("customdata") for point in st.session_state["map"].selection.points)
        bench.select(next(filter(None, clicked), bench.selected))

    markup.show(_legend())
    drawn, beside = st.columns([64, 36])
    drawn.plotly_chart(
        figure(found, trace, selected),
        height=_HEIGHT,
        key="map",
        on_select=select,
        selection_mode="points",
        config={"displayModeBar": False},
        alt="The memories around the query, nearer when more alike",
    )
    with beside, st.container(gap="xsmall"):
        markup.show(_about(found))
        if selected:
            with st.container(border=True, gap="xxsmall"):
                detail.show(bench, trace, memories[selected])


def figure(found: Map, trace: Trace, selected: str | None) -> go.Figure:
    numbers, colours = places(trace), fates.colours(trace)
    others = [spot for spot in found.spots if spot.memory.id not in numbers]
    hits = [spot for spot in found.spots if spot.memory.id in numbers]
    chart = go.Figure()
    for cosine in _RINGS:
        r = 1 - cosine
        chart.add_shape(
            type="circle", x0=-r, y0=-r, x1=r, y1=r, layer="below", line={"color": _FAINT, "width": 1}
        )
        chart.add_annotation(
            x=0,
            y=r,
            text=f"{cosine:.1f}",
            showarrow=False,
            yshift=7,
            font={"size": 10, "color": palette.EXPIRED},
        )
    for spot in hits:
        x, y = _place(spot)
        chart.add_shape(
            type="line",
            x0=0,
            y0=0,
            x1=x,
            y1=y,
            layer="below",
            line={"color": colours[spot.memory.id], "width": 1.5},
        )
    tiers = [
        palette.TIERS[s.memory.tier] if s.memory.status is Status.LIVE else palette.EXPIRED for s in others
    ]
    were_found = [spot.memory.id in colours for spot in others]
    dots = {
        "color": tiers,
        "size": [10 if f else 6 for f in were_found],
        "opacity": [0.8 if f else 0.4 for f in were_found],
    }
    chart.add_trace(_points(others, dots | {"line": {"width": 0}}))
    chart.add_trace(
        _points(hits, {"color": [colours[spot.memory.id] for spot in hits], "size": 22}).update(
            mode="markers+text",
            text=[numbers[spot.memory.id] for spot in hits],
            textfont={"color": "white", "size": 12},
        )
    )
    ringed = [spot for spot in found.spots if spot.memory.id == selected]
    chart.add_trace(
        _points(ringed, {"symbol": "circle-open", "size": 31, "color": palette.EXPIRED, "line": {"width": 2}})
    )
    chart.add_annotation(
        x=0,
        y=0,
        text="query",
        showarrow=False,
        bgcolor=palette.MARK,
        bordercolor=palette.EXPIRED,
        borderpad=3,
        font={"color": "white", "size": 11},
    )
    reach = max(1.0, *(1 - spot.cosine for spot in found.spots)) + 0.05
    chart.update_xaxes(visible=False, range=[-reach, reach])
    chart.update_yaxes(visible=False, range=[-reach, reach], scaleanchor="x")
    return chart.update_layout(margin={"l": 0, "r": 0, "t": 0, "b": 0}, showlegend=False, hovermode="closest")


def _place(spot: Spot) -> tuple[float, float]:
    return (1 - spot.cosine) * math.cos(spot.angle), (1 - spot.cosine) * math.sin(spot.angle)


def _points(spots: Sequence[Spot], marker: dict[str, object]) -> go.Scatter:
    placed = [_place(spot) for spot in spots]
    return go.Scatter(
        x=[x for x, _ in placed],
        y=[y for _, y in placed],
        mode="markers",
        marker=marker,
        unselected={"marker": {"opacity": 0.8}},
        customdata=[spot.memory.id for spot in spots],
        hovertext=[
            f"{html.escape(shorten(s.memory.text, 70), quote=False)}<br>cosine {s.cosine:.2f}" for s in spots
        ],
        hoverinfo="text",
    )


def _legend() -> Markup:
    colours = {**{f"{tier} tier": palette.TIERS[tier] for tier in Tier}, "not live": palette.EXPIRED}
    keys = [(span("dot", colour=colour), name) for name, colour in colours.items()]
    keys += [
        (span("cite", "1"), "evidence"),
        (span("dot", colour="currentColor"), "found by the search"),
        (span("dot faint", colour="currentColor"), "not found"),
    ]
    return div("legend pair", (span("", mark, f" {name}") for mark, name in keys))


def _about(found: Map) -> Markup:
    if found.sampled:
        shown = f"A sample of {MOST_MAPPED:,} of {words.memories(found.total)}, and every candidate"
    else:
        shown = words.memories(len(found.spots))
    return div(
        "stack",
        div("heading", shown),
        div(
            "muted",
            "The nearer the query, the closer in meaning: the rings give the cosine. Direction groups "
            "memories by subject, roughly. Click one to read it.",
        ),
    )
