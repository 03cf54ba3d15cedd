"""The Simulation tab: a conversation replayed under the policy, and with forgetting off."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from memory.core.errors import MemloupeError
from memory.core.policy import Policy
from memory.core.record import Tier
from memory.core.text import counted
from memory.services.sandbox import OnProgress
from memory.services.values import DEMOS, MOST_MESSAGES, Simulation, story
from memory.ui import charts, markup, palette, words
from memory.ui.markup import div, span
from memory.ui.session import View

_CHART_HEIGHT = 300
_KEPT, _OFF = "Current policy", "Forgetting off"
_COLOURS = {_OFF: palette.EXPIRED, _KEPT: palette.TIERS[Tier.LONG]}
_INVITATION = (
    "Replay a conversation on its own dates, once under the current policy and once with forgetting off. "
    "It runs in throwaway stores and changes nothing here. Import a timestamped chat to try your own."
)
_METHOD = (
    "There are no gold answers, so answerability is measured with {statements} from the conversation: half "
    "of each one's words are the query, and the score is the share of the other half that comes back as "
    "evidence. They are chosen evenly, so a passing remark counts as much as a decision. Search is by "
    "keyword only, and no chat model is called. An imported chat is replayed as short-tier talk, up to its "
    f"first {MOST_MESSAGES:,} messages. Cards count towards size, so while their sources are live a "
    "policy can hold more than forgetting nothing does."
)


@dataclass(frozen=True, slots=True)
class _Result:
    policy: Policy
    simulation: Simulation


def show(view: View) -> None:
    scripts = _scripts(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        # A select box shows its options as plain text, so a file's name is safe in one.
        name = st.selectbox("Conversation", list(scripts), label_visibility="collapsed", width=420)
        run = st.button("Run", type="primary", icon=":material/play_arrow:", key="simulate")
    key, policy = (view.place, view.scope, name), view.services.settings.policy()
    results = cast(dict[object, _Result], st.session_state.setdefault("simulations", {}))
    outcome = st.empty()
    if run:
        bar = outcome.progress(0.0, "Replaying…")
        try:
            simulation = scripts[name](partial(bar.progress, text="Replaying…"))
        except MemloupeError as error:
            outcome.html(markup.callout(str(error), palette.BAD))
            return
        results[key] = _Result(policy, simulation)
    with outcome.container(gap="xsmall"):
        if key not in results:
            markup.show(div("empty", div("heading", "What would forgetting cost?"), _INVITATION))
            return
        if results[key].policy != policy:
            markup.show(markup.callout("The policy has changed since. Run it again.", palette.UNSURE))
        _results(results[key].simulation)


def _scripts(view: View) -> dict[str, Callable[[OnProgress], Simulation]]:
    """This workspace's own conversations come first."""
    sandbox = view.services.sandbox
    scripts: dict[str, Callable[[OnProgress], Simulation]] = {
        f"{file} ({counted(count, 'message')})": partial(sandbox.simulate_import, file, view.scope)
        for file, count in sandbox.imported_chats(view.scope).items()
    }
    for language in sorted(DEMOS, key=lambda language: language != view.place):
        scripts[f"Demo: {story(language).title}"] = partial(sandbox.simulate_demo, language)
    return scripts


def _results(simulation: Simulation) -> None:
    runs = {_OFF: simulation.forgetting_off, _KEPT: simulation.under_policy}
    lines = partial(charts.lines_over_time, colours=_COLOURS, zone=words.viewer_zone())
    sizes = {name: {m.at: m.tokens for m in run} for name, run in runs.items()}
    shares = {
        name: {m.at: m.answerable for m in run if m.answerable is not None} for name, run in runs.items()
    }

    markup.show(div("section", _headline(simulation)))
    left, right = st.columns(2)
    with left:
        _chart("Size", "live tokens", lines(sizes).update_yaxes(tickformat=",d"))
    with right:
        figure = lines(shares, dotted=True).update_yaxes(tickformat=".0%", range=[0, 1.05])
        start, end = (charts.wall_time(runs[_OFF][n].at, words.viewer_zone()) for n in (0, -1))
        figure.update_xaxes(range=[start, end + (end - start) / 100])
        _chart("Answerability", "of what had been said by then", figure)
    markup.show(div("muted", _METHOD.format(statements=counted(simulation.probes, "statement"))))


def _headline(simulation: Simulation) -> Markup:
    kept, whole = simulation.under_policy[-1], simulation.forgetting_off[-1]
    period = f"over {words.duration(kept.at - simulation.under_policy[0].at)}"
    share = f"{kept.tokens / whole.tokens:.0%} of " if whole.tokens else ""
    figures: list[tuple[int | str, str, str]] = [
        (simulation.messages, "messages", period),
        (kept.tokens, "tokens at the end", f"{share}{whole.tokens:,} with forgetting off"),
    ]
    if kept.answerable is not None and whole.answerable is not None:
        against = f"against {whole.answerable:.0%} with forgetting off"
        figures.append((f"{kept.answerable:.0%}", "answerable", against))
    return markup.figures(*figures)


def _chart(title: str, unit: str, figure: go.Figure) -> None:
    with st.container(border=True, gap="xxsmall"):
        markup.show(markup.title(title, unit))
        st.plotly_chart(
            figure,
            height=_CHART_HEIGHT,
            config={"displayModeBar": False},
            alt=f"{title} over time",
            key=title,
        )
        entries = (span("row", span("dot", colour=_COLOURS[name]), name) for name in (_KEPT, _OFF))
        markup.show(div("legend pair", entries))
