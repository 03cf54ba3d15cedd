"""Suggest a policy: a search that runs in the background, with its progress and its result."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import cast

import streamlit as st

from memory.core.check import Check
from memory.core.errors import MemloupeError
from memory.services.runtime import runtime
from memory.services.values import FEWEST_CHECKS, Suggestion
from memory.ui import markup, palette, policy_controls, refresh
from memory.ui.markup import div, span
from memory.ui.policy_dialog import confirm_policy
from memory.ui.session import View

_HELP = (
    "Tries other weights on half of the checks, and measures the best on the other half. "
    f"It needs at least {FEWEST_CHECKS} checks."
)
_GATE_LEFT = "The gate was left alone. Tuning it takes about ten checks to answer and ten to decline."


@dataclass(slots=True)
class _Search:
    outcome: Future[Suggestion] = field(init=False)
    done: float = 0.0
    stopping: bool = False

    def advance(self, done: float) -> None:
        if self.stopping or runtime().stopping:
            raise MemloupeError("The search was stopped. Nothing was changed.")
        self.done = done


def button(view: View, checks: Sequence[Check]) -> None:
    def start() -> None:
        search = st.session_state[_key(view)] = _Search()
        search.outcome = runtime().workers.submit(
            view.services.evaluation.suggest_policy, checks, search.advance
        )

    busy = (search := _current(view)) is not None and not search.outcome.done()
    st.button("Suggest a policy", icon=":material/tune:", help=_HELP, on_click=start, disabled=busy)


def show(view: View) -> None:
    if (search := _current(view)) is None:
        return

    def draw() -> bool:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.progress(search.done, f"Trying other weights: {search.done:.0%}")
            st.button("Stop", on_click=setattr, args=(search, "stopping", True), disabled=search.stopping)
        return search.outcome.done()

    if not search.outcome.done():
        refresh.watch(draw, every=1)
        return
    try:
        _offer(view, search.outcome.result())
    except MemloupeError as error:
        markup.show(markup.callout(str(error), palette.UNSURE))


def _offer(view: View, found: Suggestion) -> None:
    saved = view.services.settings.policy()
    better = saved.changed(**found.changes)
    rules = (f"{policy_controls.title(name)} {value:g}" for name, value in found.changes.items())
    pairs = zip(found.before.figures().items(), found.after.figures().values(), strict=True)
    figures = " · ".join(f"{name} {before} → {after}" for (name, before), after in pairs)
    markup.show(
        div(
            "callout fix",
            span("heading", f"Suggested: {', '.join(rules)}" if found.changes else "No change is suggested"),
            div("", found.summary),
            div("muted", figures) if found.tried else None,
            None if found.gate_searched else div("muted", _GATE_LEFT),
            colour=palette.ACCENT if found.changes else palette.EXPIRED,
        )
    )
    if better != saved and st.button("Save this policy…"):
        confirm_policy(better)


def _current(view: View) -> _Search | None:
    return cast(_Search | None, st.session_state.get(_key(view)))


def _key(view: View) -> str:
    return f"policy-search-{view.place}-{view.scope.tenant}"
