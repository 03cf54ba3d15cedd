"""Actions on the chosen memories. Each is previewed before it is applied."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

import streamlit as st

from memory.core.errors import MemloupeError
from memory.core.plan import Plan
from memory.core.record import Status, Tier
from memory.services.browsing import Listing
from memory.services.plans import MakePlan, PlanService
from memory.services.values import MOST_JOINED, joined_text, obstacle_to_joining
from memory.ui import dialogs, erase_dialogs, markup, palette, preview, words
from memory.ui.markup import div
from memory.ui.memories import table
from memory.ui.session import View

_AWAITING = "memories-awaiting-preview"
_EXTENSIONS = {"a day": 1, "a week": 7, "30 days": 30, "90 days": 90, "a year": 365}
_MENUS: dict[str, dict[str, Callable[..., Plan]]] = {
    "Pin": {"Pin": PlanService.pin, "Unpin": PlanService.unpin},
    "Extend": {
        f"Extend by {by}": partial(PlanService.extend, by=timedelta(days)) for by, days in _EXTENSIONS.items()
    },
    "Tier": {f"To the {tier} tier": partial(PlanService.retier, tier=tier) for tier in Tier},
}

Chosen = Callable[[], list[str]]  # Called on a click, since everything that matches may be a great deal.


def toolbar(view: View, shown: Listing, ticked: list[str]) -> None:
    total, status = shown.matched.memories, shown.criteria.status
    # Like a tick, it does not outlive the rows that it was made on.
    everything = st.checkbox(f"All {total:,}", key=f"all-{total}-{table.key_of(shown)}")
    count = total if everything else len(ticked)

    def chosen() -> list[str]:
        return view.services.browsing.all_ids(shown, view.scope, view.now) if everything else ticked

    _buttons(view, status, chosen, {"disabled": not count, "size": "small"})
    if count:
        st.html(div("chosen", f"{count:,} chosen"), width="content")


def _buttons(view: View, status: Status | None, chosen: Chosen, common: dict[str, Any]) -> None:
    def previewed(name: str, method: Callable[..., Plan]) -> None:
        preview.show(view, partial(method, view.services.plans, memory_ids=chosen()), name=name)

    if status not in (Status.LIVE, Status.SUPERSEDED) and st.button("Restore", **common):
        previewed("Restore", PlanService.restore)
    for label, options in _MENUS.items():
        if status in _IN_USE and (name := st.menu_button(label, list(options), **common)):
            previewed(name, options[name])
    for name, dialog, where in _ASKING:
        if status in where and st.button(name, **common):
            dialog(view, chosen())
    for name, method, where in _DIRECT:
        if status in where and st.button(name, **common):
            previewed(name, method)
    if st.button("Erase", **common):
        erase_dialogs.memories(view, chosen())


def open_awaited_preview(view: View) -> None:
    """One dialog cannot open another, so a form leaves its preview for the next run."""
    if awaited := st.session_state.pop(_AWAITING, None):
        name, make_plan = awaited
        preview.show(view, make_plan, name=name)


def _to_preview(view: View, name: str, make_plan: MakePlan, *, trial: MakePlan) -> None:
    """A `trial` that fails keeps the form open, with what was typed."""
    try:
        trial(view.scope)
    except MemloupeError as error:
        markup.show(markup.callout(str(error), palette.BAD))
    else:
        st.session_state[_AWAITING] = name, make_plan
        st.rerun()


@dialogs.dialog("Tag")
def _tag(view: View, ids: Sequence[str]) -> None:
    known = view.services.browsing.common_values("tags", view.scope)
    add, remove = (
        st.multiselect(label, known, accept_new_options=True, select_all=False, placeholder="Type a tag")
        for label in ("Add", "Remove")
    )
    if st.button(f"Preview for {words.memories(len(ids))}", type="primary", disabled=not (add or remove)):
        make_plan = partial(view.services.plans.tag, memory_ids=ids, add=add, remove=remove)
        _to_preview(view, "Tag", make_plan, trial=partial(make_plan, memory_ids=ids[:1]))


@dialogs.dialog("Move to a task")
def _move(view: View, ids: Sequence[str]) -> None:
    tasks = view.services.browsing.common_values("task", view.scope)
    task = st.selectbox("Task", tasks, None, accept_new_options=True, placeholder="None (type to add one)")
    markup.show(div("muted", "A memory in a task is recalled only there. One in no task is recalled in all."))
    if st.button(f"Preview for {words.memories(len(ids))}", type="primary"):
        make_plan = partial(view.services.plans.move, memory_ids=ids, task=(task or "").strip() or None)
        _to_preview(view, "Move", make_plan, trial=partial(make_plan, memory_ids=ids[:1]))


@dialogs.dialog("Merge", width="medium")
def _merge(view: View, ids: Sequence[str]) -> None:
    some = list(view.services.memories.by_id(ids[: MOST_JOINED + 1], view.scope).values())
    markup.show(markup.title("Into one memory", "The chosen ones stay as its history"))
    if obstacle := obstacle_to_joining(some):
        markup.show(div("muted", obstacle))
    else:
        with st.form("join", border=False):
            text = st.text_area("Its text", joined_text(some), height=170)
            if st.form_submit_button(f"Preview {len(ids)} into one", type="primary"):
                make_plan = partial(view.services.plans.join, memory_ids=ids, text=text)
                _to_preview(view, "Merge", make_plan, trial=make_plan)
    markup.show(markup.title("Only the duplicates among them", "Those that the scan has found so far"))
    if st.button("Preview the duplicates"):
        st.session_state[_AWAITING] = (
            "Merge duplicates",
            partial(view.services.plans.merge_duplicates, among=set(ids)),
        )
        st.rerun()


_IN_USE = (None, Status.LIVE, Status.EXPIRED)
# Each lists the status filters under which it is offered. None is the filter "All".
_ASKING = (
    ("Tag", _tag, (None, *Status)),
    ("Move", _move, (*_IN_USE, Status.ARCHIVED, Status.TRASHED)),
    ("Merge", _merge, (None, Status.LIVE)),
)
_DIRECT = (
    ("Summarize", PlanService.summarize_chosen, (None, Status.LIVE)),
    ("Archive", PlanService.archive, (*_IN_USE, Status.TRASHED)),
    ("Trash", PlanService.trash, (*_IN_USE, Status.ARCHIVED)),
)
