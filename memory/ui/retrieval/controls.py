"""Every setting of a recall, to try. None of it is saved until the viewer says so."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any, TypeVar

import streamlit as st

from memory.core.errors import InvalidInputError
from memory.core.policy import LONGEST_LIFETIME, Policy, Topic
from memory.core.record import Factuality, Kind, Tier
from memory.core.trace import Filters
from memory.services.values import checked_tags
from memory.ui import markup, palette, policy_controls, words
from memory.ui.lifecycle.look_ahead import STEPS
from memory.ui.policy_controls import CHAT_MODEL_RULES, RECALL_RULES
from memory.ui.policy_dialog import confirm_policy
from memory.ui.retrieval.workbench import Setup, Workbench
from memory.ui.session import View

T = TypeVar("T", bound=str)

_DAY = timedelta(days=1)
_FOREMOST = ("k", "keyword_weight", "answer_support")


def show(view: View, bench: Workbench) -> None:
    saved = view.services.settings.policy()
    key = f"try-{bench.round}-{hash(saved)}"
    head = st.container(gap="xxsmall", key="trying")
    try:
        with st.container(gap="xxsmall", key="knobs"):
            setup = _chosen(view, bench.setup, saved, key)
    except InvalidInputError as error:
        head.html(markup.callout(str(error), palette.BAD))
        return
    if setup != bench.setup:
        bench.move(setup)
    with head:
        changed = len(list(differences(setup, Setup(), saved)))
        markup.show(markup.title("Controls", f"{changed} changed" if changed else "as saved"))
        with st.container(horizontal=True, gap="xxsmall", wrap=False):
            save_button("Save as the policy", setup, saved, key="save-policy")
            st.button("Reset", size="small", disabled=not changed, on_click=bench.adopt, args=(Setup(),))


def save_button(label: str, setup: Setup, saved: Policy, *, key: str) -> None:
    policy = setup.to_save(saved)
    hint = "Runs the checks first. Filters and the look-ahead are not part of a policy."
    if st.button(label, key=key, size="small", disabled=policy == saved, help=hint, width="stretch"):
        confirm_policy(policy)


def differences(setup: Setup, other: Setup, saved: Policy) -> Iterator[str]:
    """This setup's side of each setting in which the two differ."""
    own, others = _in_words(setup, saved), _in_words(other, saved)
    return (f"{name} {value}" for name, value in own.items() if value != others[name])


def _in_words(setup: Setup, saved: Policy) -> dict[str, str]:
    policy, filters = setup.policy(saved), setup.filters
    lists = {
        "Kinds": filters.kinds,
        "Tiers": filters.tiers,
        "Factuality": filters.factualities,
        "Tags": filters.tags,
        "Where": tuple(map(str, filters.where)),
    }
    return {
        **{policy_controls.title(name): policy_controls.in_words(name, policy) for name in RECALL_RULES},
        **{name: ", ".join(sorted(values)) or "any" for name, values in lists.items()},
        "Age": f"up to {words.duration(filters.max_age)}" if filters.max_age else "any",
        "Since": words.day_and_time(filters.since) if filters.since else "any time",
        "Until": words.day_and_time(filters.until) if filters.until else "any time",
        "Other tasks": "too" if filters.all_tasks else "left out",
        "Reranker": "on" if setup.rerank else "off",
        "Time": f"+{words.duration(setup.ahead)}" if setup.ahead else "now",
    }


def _chosen(view: View, setup: Setup, saved: Policy, key: str) -> Setup:
    policy, models = setup.policy(saved), view.services.models
    values: dict[str, Any] = {}

    def draw(names: Sequence[str]) -> None:
        values.update({name: policy_controls.control(name, policy, key=f"{key}-{name}") for name in names})

    limits = [name for name in Policy.rules(Topic.RETRIEVAL) if isinstance(getattr(policy, name), int)]
    weights = [name for name in RECALL_RULES if name.endswith("_weight")]
    for name in _FOREMOST:
        draw([name])
        markup.show(markup.div("muted meaning", Policy.model_fields[name].description))
    with st.expander("More limits and weights", type="compact"):
        with st.container(horizontal=True, gap="xxsmall", key="limits"):
            draw([name for name in limits if name not in values])
        draw([name for name in (*weights, *Policy.rules(Topic.GATE)) if name not in values])
        now = next(label for label, step in STEPS.items() if step == setup.ahead)
        ahead = STEPS[st.select_slider("Look ahead", list(STEPS), now, key=f"{key}-ahead")]
    with st.expander("Filters", expanded=setup.filters != Filters(), type="compact"):
        filters = _filters(setup.filters, key)
    with st.expander("Ageing and models", type="compact"):
        draw(
            [
                name
                for name in RECALL_RULES
                if name not in values and (models.chat_name or name not in CHAT_MODEL_RULES)
            ]
        )
        rerank = st.toggle("Reranker", setup.rerank, key=f"{key}-rerank", disabled=not models.choice.reranker)
    start = saved.changed(**setup.limits)
    changes = {name: value for name, value in values.items() if value != getattr(start, name)}
    start.changed(**changes)
    return Setup(changes=changes, limits=setup.limits, filters=filters, rerank=rerank, ahead=ahead)


def _filters(filters: Filters, key: str) -> Filters:
    def any_of(label: str, options: Iterable[T], chosen: Sequence[T]) -> tuple[T, ...]:
        return tuple(st.multiselect(label, options, chosen, key=f"{key}-{label}", placeholder="Any"))

    kinds, tiers = any_of("Kinds", list(Kind), filters.kinds), any_of("Tiers", list(Tier), filters.tiers)
    factualities = any_of("Factuality", list(Factuality), filters.factualities)
    tags = st.multiselect(
        "Tags", filters.tags, filters.tags, key=f"{key}-tags", placeholder="Any", accept_new_options=True
    )
    age = (filters.max_age or timedelta(0)) / _DAY
    days = st.number_input(
        "Age in days, 0 for any", 0.0, LONGEST_LIFETIME / _DAY, age, 1.0, "%g", key=f"{key}-age"
    )
    # These are shown only where a program asked for them, so that they can be switched off.
    where = filters.where and tuple(
        st.multiselect("Where", filters.where, filters.where, str, key=f"{key}-where")
    )
    since, until = (
        moment
        if moment and st.checkbox(f"{name} {words.day_and_time(moment)}", True, key=f"{key}-{name}")
        else None
        for name, moment in (("Since", filters.since), ("Until", filters.until))
    )
    return Filters(
        where=where,
        since=since,
        until=until,
        kinds=kinds,
        tiers=tiers,
        factualities=factualities,
        tags=checked_tags(tuple(tags)),
        max_age=days * _DAY or None,
        all_tasks=st.toggle("Search other tasks too", filters.all_tasks, key=f"{key}-tasks"),
    )
