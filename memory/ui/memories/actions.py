"""What can be done to the chosen memories. Each action is previewed before it is applied."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

import streamlit as st

from memory.core.errors import MemloupeError
from memory.core.plan import Plan
from memory.core.record import Status, Tier
from memory.lifecycle import by_hand
from memory.lifecycle.extending import plan_extend, plan_pin
from memory.lifecycle.jobs import Planner
from memory.lifecycle.joining import plan_join
from memory.lifecycle.merge import plan_merge
from memory.lifecycle.restore import plan_restore
from memory.lifecycle.summarize import plan_summarize_chosen
from memory.services.values import MOST_JOINED, joined_text, obstacle_to_joining
from memory.ui import dialogs, markup, palette, preview, words
from memory.ui.lifecycle import erasing
from memory.ui.markup import div
from memory.ui.memories import listing, table
from memory.ui.memories.listing import Listing
from memory.ui.session import View

_AWAITING = "memories-awaiting-preview"
_EXTENSIONS = {"a day": 1, "a week": 7, "30 days": 30, "90 days": 90, "a year": 365}
_MENUS: dict[str, dict[str, Callable[..., Plan]]] = {
    "Pin": {"Pin": plan_pin, "Unpin": by_hand.plan_unpin},
    "Extend": {
        f"Extend by {by}": partial(plan_extend, by=timedelta(days)) for by, days in _EXTENSIONS.items()
    },
    "Tier": {f"To the {tier} tier": partial(by_hand.plan_retier, tier=tier) for tier in Tier},
}

Chosen = Callable[[], list[str]]  # Called on a click, since everything that matches may be a great deal.


def toolbar(view: View, shown: Listing, ticked: list[str]) -> None:
    total, status = shown.matched.memories, shown.criteria.status
    # Like a tick, it does not outlive the rows that it was made on.
    everything = st.checkbox(f"All {total:,}", key=f"all-{total}-{table.key_of(shown)}")
    count = total if everything else len(ticked)
    chosen: Chosen = shown.all_ids if everything else lambda: ticked
    _buttons(view, status, chosen, {"disabled": not count, "size": "small"})
    if count:
        st.html(div("chosen", f"{count:,} chosen"), width="content")


def _buttons(view: View, status: Status | None, chosen: Chosen, common: dict[str, Any]) -> None:
    def previewed(name: str, planner: Callable[..., Plan]) -> None:
        preview.show(view, partial(planner, memory_ids=chosen()), name=name)

    if status not in (Status.LIVE, Status.SUPERSEDED) and st.button("Restore", **common):
        previewed("Restore", plan_restore)
    for label, options in _MENUS.items():
        if status in _IN_USE and (name := st.menu_button(label, list(options), **common)):
            previewed(name, options[name])
    for name, dialog, where in _ASKING:
        if status in where and st.button(name, **common):
            dialog(view, chosen())
    for name, planner, where in _DIRECT:
        if status in where and st.button(name, **common):
            previewed(name, planner)
    if st.button("Erase", **common):
        erasing.by_id(view, chosen())


def open_awaited_preview(view: View) -> None:
    """One dialog cannot open another, so a form leaves its planner for the next run."""
    if awaited := st.session_state.pop(_AWAITING, None):
        name, planner = awaited
        preview.show(view, planner, name=name)


def _to_preview(view: View, name: str, planner: Planner, *, trial: Planner) -> None:
    """A `trial` that fails keeps the form open, with what was typed."""
    try:
        view.workspace.plan(trial, view.scope)
    except MemloupeError as error:
        markup.show(markup.callout(str(error), palette.BAD))
    else:
        st.session_state[_AWAITING] = name, planner
        st.rerun()


@dialogs.dialog("Tag")
def _tag(view: View, ids: Sequence[str]) -> None:
    known = listing.values_of(view, "tags")
    add, remove = (
        st.multiselect(label, known, accept_new_options=True, select_all=False, placeholder="Type a tag")
        for label in ("Add", "Remove")
    )
    if st.button(f"Preview for {words.memories(len(ids))}", type="primary", disabled=not (add or remove)):
        planner = partial(by_hand.plan_tag, memory_ids=ids, add=add, remove=remove)
        _to_preview(view, "Tag", planner, trial=partial(planner, memory_ids=ids[:1]))


@dialogs.dialog("Move to a task")
def _move(view: View, ids: Sequence[str]) -> None:
    tasks = listing.values_of(view, "task")
    task = st.selectbox("Task", tasks, None, accept_new_options=True, placeholder="None (type to add one)")
    markup.show(div("muted", "A memory in a task is recalled only there. One in no task is recalled in all."))
    if st.button(f"Preview for {words.memories(len(ids))}", type="primary"):
        planner = partial(by_hand.plan_move, memory_ids=ids, task=(task or "").strip() or None)
        _to_preview(view, "Move", planner, trial=partial(planner, memory_ids=ids[:1]))


@dialogs.dialog("Merge", width="medium")
def _merge(view: View, ids: Sequence[str]) -> None:
    with view.workspace.store.read() as tx:
        some = list(tx.memories(view.scope, view.now).by_id(ids[: MOST_JOINED + 1]).values())
    markup.show(markup.title("Into one memory", "The chosen ones stay as its history"))
    if obstacle := obstacle_to_joining(some):
        markup.show(div("muted", obstacle))
    else:
        with st.form("join", border=False):
            text = st.text_area("Its text", joined_text(some), height=170)
            if st.form_submit_button(f"Preview {len(ids)} into one", type="primary"):
                planner = partial(plan_join, memory_ids=ids, text=text)
                _to_preview(view, "Merge", planner, trial=planner)
    markup.show(markup.title("Only the duplicates among them", "Those that the scan has found so far"))
    if st.button("Preview the duplicates"):
        st.session_state[_AWAITING] = "Merge duplicates", partial(plan_merge, among=set(ids))
        st.rerun()


_IN_USE = (None, Status.LIVE, Status.EXPIRED)
# Each with the statuses, or None for all of them, under which it is offered.
_ASKING = (
    ("Tag", _tag, (None, *Status)),
    ("Move", _move, (*_IN_USE, Status.ARCHIVED, Status.TRASHED)),
    ("Merge", _merge, (None, Status.LIVE)),
)
_DIRECT = (
    ("Summarize", plan_summarize_chosen, (None, Status.LIVE)),
    ("Archive", by_hand.plan_archive, (*_IN_USE, Status.TRASHED)),
    ("Trash", by_hand.plan_trash_chosen, (*_IN_USE, Status.ARCHIVED)),
)
