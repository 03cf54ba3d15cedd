"""The Policy tab: the main rules, then the rest by topic. Nothing takes effect until it is saved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, cast

import streamlit as st
from pydantic import ValidationError

from memory.core.policy import Policy, Topic
from memory.core.text import counted
from memory.ui import markup, palette
from memory.ui.markup import div, span
from memory.ui.policy_controls import control, in_words, title
from memory.ui.policy_dialog import confirm_policy
from memory.ui.session import View

_DEFAULTS = Policy()
_FOREMOST = ("short_lifetime", "work_lifetime", "long_lifetime", "k", "answer_support", "size_budget")
_NOTES = {
    Topic.LIFETIME: "From a memory's next write or renewal",
    Topic.WRITING: "For what is stored from now on",
    Topic.CHAT_MODEL: "Only where there is one",
}
# Allowed, but seldom meant: the first of each pair is normally the smaller.
_IN_ORDER = (
    ("short_lifetime", "work_lifetime"),
    ("work_lifetime", "long_lifetime"),
    ("high_sensitivity_cap", "medium_sensitivity_cap"),
    ("k", "rerank_depth"),
    ("unsure_support", "answer_support"),
    ("demotion_quality", "promotion_quality"),
)


@dataclass(slots=True)
class _Unsaved:
    """What has been typed and not saved. It outlasts a visit to another tab or page."""

    typed: dict[str, Any] = field(default_factory=dict)
    round: int = 0  # Raising it makes the widgets start again.

    def start_from(self, typed: dict[str, Any]) -> None:
        self.typed, self.round = typed, self.round + 1


def changed_rules(policy: Policy, since: Policy = _DEFAULTS) -> list[str]:
    return [name for name in Policy.model_fields if getattr(policy, name) != getattr(since, name)]


def show(view: View, saved: Policy) -> None:
    form = cast(_Unsaved, st.session_state.setdefault(f"policy-form-{view.place}", _Unsaved()))
    bar = st.container(key="policy-bar", horizontal=True, vertical_alignment="center", gap="xsmall")
    problems: list[str] = []
    with st.container(border=True, gap="xsmall", key="foremost"):
        markup.show(markup.title("The rules that matter most", "the rest are folded below"))
        with st.grid(3, min_column_width=170, gap="small"):
            problems += filter(None, [_rule(name, view, saved, form) for name in _FOREMOST])
    changed = changed_rules(saved)
    with st.container(key="topics"):
        for topic in Topic:
            names = [name for name in Policy.rules(topic) if name not in _FOREMOST]
            with st.expander(topic, expanded=any(name in changed for name in names)):
                if topic in _NOTES:
                    markup.show(div("muted", _NOTES[topic]))
                grid, switches = st.grid(2, min_column_width=130, gap="small"), st.container(gap="xsmall")
                for name in names:
                    with switches if isinstance(getattr(saved, name), bool | tuple) else grid:
                        problems += filter(None, [_rule(name, view, saved, form)])
    # Only what was touched is laid over the saved policy, so another tab's changes stand.
    with bar:
        _bar(saved, saved if problems else saved.changed(**form.typed), problems, form)


def _rule(name: str, view: View, saved: Policy, form: _Unsaved) -> str | None:
    """Draw one rule, and return what is wrong with its value."""
    stored = getattr(saved, name)
    start = saved.model_copy(update={name: form.typed.get(name, stored)})
    with st.container(gap="xxsmall"):
        value = control(name, start, key=f"rule-{name}-{view.place}-{form.round}-{hash(stored)}")
        form.typed.pop(name, None)
        if value != stored:
            form.typed[name] = value
        if problem := _problem(name, value):
            markup.show(markup.callout(problem, palette.BAD))
        elif value != getattr(_DEFAULTS, name):
            markup.show(
                div("muted", span("dot", colour=palette.ACCENT), f" Default: {in_words(name, _DEFAULTS)}")
            )
    return problem


def _problem(name: str, value: object) -> str | None:
    try:
        Policy.model_validate({name: value})
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        return f"{re.sub('^(Input|Tuple|String)', title(name), reason)}."
    return None


def _bar(saved: Policy, wanted: Policy, problems: list[str], form: _Unsaved) -> None:
    unsaved = changed_rules(wanted, saved)
    if problems:
        markup.show(markup.callout(f"It cannot be saved yet. {' '.join(problems)}", palette.BAD))
    elif unsaved:
        changes = "; ".join(f"{title(n)} {in_words(n, saved)} → {in_words(n, wanted)}" for n in unsaved)
        heading = span("heading", f"{counted(len(unsaved), 'change')} to save. ")
        doubts = (div("", doubt) for doubt in _doubts(wanted))
        markup.show(div("callout", heading, changes, doubts, colour=palette.UNSURE))
    else:
        markup.show(div("muted", "These rules hold for every user of this workspace."))
    save = st.button("Save the policy", type="primary", disabled=not unsaved)
    st.button("Discard", disabled=not form.typed, on_click=form.start_from, args=({},))
    st.button(
        "Reset to the defaults",
        disabled=wanted == _DEFAULTS and not problems,
        help="Fills in the defaults, for you to look over and save.",
        on_click=form.start_from,
        args=({name: getattr(_DEFAULTS, name) for name in changed_rules(saved)},),
    )
    if save:
        confirm_policy(wanted)


def _doubts(policy: Policy) -> Iterator[str]:
    for lesser, greater in _IN_ORDER:
        if getattr(policy, lesser) > getattr(policy, greater):
            yield f"“{title(lesser)}” is above “{title(greater)}”, which is seldom meant."
