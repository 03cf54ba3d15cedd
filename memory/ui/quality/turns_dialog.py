"""The dialog that lists the turns behind a point or a period, the worst first."""

from datetime import datetime

import streamlit as st
from markupsafe import Markup

from memory.core.metrics import Metric, Timing, Totals
from memory.core.text import counted
from memory.core.turn import Turn
from memory.ui import dialogs, links, markup, palette, tables, words
from memory.ui.markup import div, span, tag
from memory.ui.quality.definitions import METRICS, definition
from memory.ui.session import View

_PAGE = 10
_MOST_RANKED = 20_000
_YES_OR_NO = {
    Metric.MISSING_CITATION: ("cites", "cites nothing"),
    Metric.EVIDENCE_AGREEMENT: ("contradicted", "in agreement"),
    Metric.INSUFFICIENT_EVIDENCE: ("answered", "held back"),
    Metric.REPRODUCIBILITY: ("differs", "the same"),
}


def show(view: View, measure: Metric | Timing, start: datetime, end: datetime, when: str) -> None:
    dialogs.dialog(f"{definition(measure).name}, {when}", width="large")(_dialog)(view, measure, start, end)


def _dialog(view: View, measure: Metric | Timing, start: datetime, end: datetime) -> None:
    measured = view.services.metrics.by_turn(view.scope, start, end, latest=_MOST_RANKED)
    badness = {turn.id: value for turn in measured if (value := _badness(measure, turn.totals)) is not None}
    ranked = sorted((t for t in reversed(measured) if t.id in badness), key=lambda t: -badness[t.id])
    if not ranked:
        markup.show(
            div(
                "muted",
                "Only the totals are left. An agent's turns are dropped some time after their traces.",
            )
        )
        return
    among = f" Only the latest {_MOST_RANKED:,} were read." if len(measured) == _MOST_RANKED else None
    markup.show(
        div("muted", f"{counted(len(ranked), 'turn')}, the worst first. Click one to open it.", among)
    )
    listing, offset = (
        st.container(),
        tables.page_start(len(ranked), key=f"turns-{measure}-{start}", size=_PAGE),
    )
    page = ranked[offset : offset + _PAGE]
    turn = view.services.chat.turn
    rows = [_row(n, turn(t.id, t.scope), _value(measure, t.totals)) for n, t in enumerate(page)]
    with listing:
        if (clicked := links.clicked(div("logged", rows), key="measured-turns")) is not None:
            links.open_turn(page[clicked].id)


def _badness(measure: Metric | Timing, totals: Totals) -> float | None:
    if isinstance(measure, Timing):
        return totals.percentile(measure, 50)
    rate = totals.rate(measure)
    return rate if rate is None or METRICS[measure].lower_is_better else 1 - rate


def _value(measure: Metric | Timing, totals: Totals) -> Markup:
    badness = _badness(measure, totals) or 0
    if isinstance(measure, Timing):
        return markup.badge(words.milliseconds(badness), palette.ACCENT)
    part, whole = totals.share(measure)
    text = _YES_OR_NO[measure][part] if measure in _YES_OR_NO else f"{part} of {whole}"
    return markup.badge(text, {0.0: palette.GOOD, 1.0: palette.BAD}.get(badness, palette.UNSURE))


def _row(number: int, turn: Turn, value: Markup) -> Markup:
    return tag(
        "button",
        "logged-turn",
        span("", value),
        div("", div("one-line", turn.message), div("muted one-line", turn.text)),
        span("muted", words.day_and_time(turn.at)),
        data_cites=str(number),
    )
