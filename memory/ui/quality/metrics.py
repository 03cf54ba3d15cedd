"""The headline, and the Metrics tab: a card for each metric, whose points lead to their turns."""

from datetime import datetime

import streamlit as st
from markupsafe import Markup

from memory.core.metrics import Metric, Timing, Totals
from memory.core.text import noun
from memory.ui import markup, palette, sidebar, words
from memory.ui.markup import div, span, tag
from memory.ui.quality import metric_charts, turns_dialog
from memory.ui.quality.definitions import GRADING, METRICS, OPTIONAL, caveat, definition, grade, percent
from memory.ui.quality.period import Period
from memory.ui.session import View

_CHART_HEIGHT = 138
_GRADES = {"good": palette.GOOD, "fair": palette.UNSURE, "poor": palette.BAD}
_CLICKED, _ROUND = "clicked-point", "points-clicked"


def headline(period: Period) -> Markup:
    totals = period.totals
    slow = totals.percentile(Timing.RETRIEVAL, 95)
    quoted = totals.answers and totals.quoted == totals.answers
    return markup.figures(
        (totals.questions, noun(totals.questions, "question"), f"{period.name}, all tasks"),
        (percent(totals.rate(Metric.INSUFFICIENT_EVIDENCE)), "held back", "for lack of evidence"),
        (
            percent(totals.rate(Metric.GROUNDING)),
            "grounded",
            "trivially: all are quotes" if quoted else "of sentences",
        ),
        (words.milliseconds(slow) if slow else "–", "retrieval", "at p95"),
    )


def show(view: View, period: Period) -> None:
    if not period.totals.questions:
        hint = "Each question, from Chat or an agent, is measured here. Ask one, or choose a longer period."
        markup.show(div("empty", div("heading", "No question was asked in this period"), hint))
        st.page_link(
            "pages/chat.py", label="Go to Chat", icon=":material/forum:", query_params=sidebar.address()
        )
        return
    metrics = [metric for metric in METRICS if metric not in OPTIONAL or period.totals.share(metric)[1]]
    measures: list[Metric | Timing] = [*metrics, *Timing]
    with st.container(key="metrics"):
        for measure in measures:
            with st.container(border=True, gap=None, key=f"metric-{measure}", height="stretch"):
                _card(view, measure, period)
    if clicked := st.session_state.pop(_CLICKED, None):
        measure, at = clicked
        turns_dialog.show(view, measure, at, at + period.step, period.label(at))


def _card(view: View, measure: Metric | Timing, period: Period) -> None:
    about, totals = definition(measure), period.totals
    if isinstance(measure, Metric):
        value, note = _rate(measure, totals), caveat(measure, totals)
    else:
        value, note = _times(measure, totals), None
    markup.show(
        div(
            "",
            div("row", span("heading", about.name), span("end", value)),
            div("row", span("muted", about.meaning), span("end", _grade(measure, totals))),
        )
    )
    if value is None:
        markup.show(div("muted absent", about.absent))
        return

    # A chart keeps its selection under its key, and a point that stayed selected could not be clicked again.
    rounds = st.session_state.setdefault(_ROUND, {})
    key = f"chart-{measure}-{rounds.get(measure, 0)}"

    def select() -> None:
        for point in st.session_state[key].selection.points[:1]:
            st.session_state[_CLICKED] = measure, datetime.fromisoformat(point["customdata"])
            rounds[measure] = rounds.get(measure, 0) + 1

    st.plotly_chart(
        metric_charts.rate_over_time(measure, period)
        if isinstance(measure, Metric)
        else metric_charts.time_over_time(measure, period),
        height=_CHART_HEIGHT,
        key=key,
        on_select=select,
        selection_mode="points",
        config={"displayModeBar": False},
        alt=f"{about.name} over time. Click a point for its turns.",
    )
    with st.container(
        horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall", height="stretch"
    ):
        markup.show(div("muted caveat", note))
        if st.button("Turns", key=f"turns-{measure}", type="tertiary", size="small"):
            turns_dialog.show(view, measure, period.start, period.end, period.name)


def _grade(measure: Metric | Timing, totals: Totals) -> Markup | None:
    name = grade(measure, totals) if isinstance(measure, Metric) else None
    return tag("span", "badge", name, colour=_GRADES[name], title=GRADING) if name else None


def _rate(metric: Metric, totals: Totals) -> Markup | None:
    part, whole = totals.share(metric)
    counts = span("muted", f"{part:,} of {whole:,} ")
    return counts + tag("b", "value", percent(totals.rate(metric))) if whole else None


def _times(timing: Timing, totals: Totals) -> Markup | None:
    parts = [
        span(
            "time", span("dot", colour=colour), span("muted", f" p{n} "), tag("b", "", words.milliseconds(ms))
        )
        for n, colour in metric_charts.PERCENTILES.items()
        if (ms := totals.percentile(timing, n))
    ]
    return span("", parts) if parts else None
