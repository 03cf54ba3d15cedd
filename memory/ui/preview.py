"""Shows what a plan would cost, lets the viewer amend it, and applies the very plan that was shown."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import streamlit as st

from memory.analysis.impact import Impact, Loss, impact_of, sizes_around
from memory.core.plan import Job, Plan
from memory.core.text import counted
from memory.lifecycle.amending import amended
from memory.lifecycle.jobs import Planner
from memory.ui import markup, notices, palette, plan_words, tables, words
from memory.ui.markup import div, span
from memory.ui.plan_words import Effect, effect_of
from memory.ui.session import View

_CARDS_SHOWN = 30
_NOTHING_TO_DO = {
    Job.GC: "Nothing has expired, so there is nothing to collect.",
    Job.SUMMARIZE: "There is nothing new to summarise. Chat for a while, or import a conversation.",
    Job.END_TASK: "This task has no working memory left.",
    Job.PURGE: "The trash is empty.",
}


@dataclass(slots=True)
class Preview:
    """A plan on show, and what the viewer has changed in it."""

    plan: Plan
    dropped: frozenset[str] = frozenset()
    pinned: frozenset[str] = frozenset()


def show(view: View, planner: Planner, at: datetime | None = None) -> None:
    """Plan once, and open the dialog on it. A plan made for a future `at` can only be looked at."""
    with st.spinner("Planning…"):
        plan = view.workspace.plan(planner, view.scope, at)
    dialog = st.dialog(f"Preview: {plan_words.JOB_NAMES[plan.job]}", width="large")(_dialog)
    dialog(view, Preview(plan), looking_ahead=at is not None)


def _dialog(view: View, preview: Preview, *, looking_ahead: bool) -> None:
    whole = preview.plan
    for reason in dict.fromkeys(skipped.reason for skipped in whole.left_out):
        markup.show(markup.caution(f"Some memories were left out. {reason}"))
    if not whole:
        st.write(_NOTHING_TO_DO.get(whole.job, "There is nothing to do."))
        return

    plan = amended(whole, dropped=preview.dropped | _opted_out(whole), pinned=preview.pinned)

    changes, cost = st.columns([66, 34], gap="medium")
    with changes:
        _changes(plan, preview)
    with st.container(horizontal=True, vertical_alignment="center"):
        _confirm(view, plan, looking_ahead=looking_ahead)
        if preview.dropped or preview.pinned:
            st.button("Reset my changes", type="tertiary", on_click=_reset, args=(preview,))
    with cost:
        _sizes(view, plan)
        with st.spinner("Asking recent questions of what would be left…"):
            impact = impact_of(plan, view.workspace.retriever, view.workspace.embedding)
        _questions(impact, plan, preview)


def _opted_out(plan: Plan) -> set[str]:
    """Offer the part of a plan that is a matter of choice, and return its ids if it is declined."""
    if plan.job is Job.SUMMARIZE and plan.changed:
        never = "Never what is pinned, nor the facts, decisions and preferences that you told the agent."
        wanted = st.checkbox("Expire the summarised messages now", value=True, help=never)
        return set() if wanted else {memory.id for memory in plan.changed}
    purged = {change.memory.id for change in plan.changes() if effect_of(change) is Effect.PURGE}
    if plan.job is Job.GC and purged:
        label = f"Also purge, for good, {words.memories(len(purged))} past their time in the trash or history"
        return set() if st.checkbox(label) else purged
    return set()


def _changes(plan: Plan, preview: Preview) -> None:
    effects = {change.memory.id: effect_of(change) for change in plan.changes()}
    reasons = {change.memory.id: group.reason for group in plan.groups for change in group.changes}
    rows = [*plan.changed, *plan.created]
    if not rows:
        markup.show(div("muted", "As it stands, this plan changes nothing."))
        return
    labels = [f"Changes ({len(rows):,})", *([f"New cards ({len(plan.created):,})"] if plan.created else [])]
    table, *cards = st.tabs(labels)
    with table:
        columns = {"Effect": lambda m: effects[m.id].cell, "Why": lambda m: reasons[m.id]}
        ticked = tables.pick(rows, columns, key="planned", rows=11, text_width=330)
        pinnable = [m.id for m in plan.changed if m.id in ticked and m.retired_at is None]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Leave out", disabled=not ticked, on_click=_drop, args=(preview, ticked))
            st.button("Pin instead", disabled=not pinnable, on_click=_pin, args=(preview, pinnable))
            markup.show(div("muted", "Tick rows to spare them. One that is left out waits for the next run."))
    for tab in cards:
        drawn = [
            div(
                "evidence stack",
                span(
                    "muted", f"{words.day(card.occurred_at)} · from {words.memories(len(card.derived_from))}"
                ),
                (div("", line) for line in card.text.splitlines()),
            )
            for card in plan.created[:_CARDS_SHOWN]
        ]
        more = len(plan.created) - len(drawn)
        tab.html(div("preview tall stack", drawn, div("muted", f"…and {more:,} more.") if more else None))


def _sizes(view: View, plan: Plan) -> None:
    before, after = sizes_around(plan, view.workspace.store)
    rows = {
        "Live memories": (before.live, after.live),
        "Live tokens": (before.tokens, after.tokens),
        "Expired": (before.expired, after.expired),
        "Expired tokens": (before.awaiting_gc.tokens, after.awaiting_gc.tokens),
        "Trashed": (before.trashed, after.trashed),
    }
    lines = (
        div("row", span("", name), span("end", span("muted", f"{old:,} → "), markup.tag("b", "", f"{new:,}")))
        for name, (old, new) in rows.items()
        if old != new or name.startswith("Live")
    )
    markup.show(div("sizes", div("heading", "Size"), lines))


def _questions(impact: Impact, plan: Plan, preview: Preview) -> None:
    asked = counted(impact.checked, "recent question")
    if not impact.checked:
        outcome = div("muted", "No question has been answered lately, so there is none to check.")
    elif impact.losses:
        outcome = markup.callout(f"{len(impact.losses)} of {asked} would suffer.", palette.UNSURE)
    else:
        outcome = markup.callout(f"Checked {asked}: this plan harms none.", palette.GOOD)
    markup.show(div("stack", div("heading", "Questions"), outcome))

    pinnable = {memory.id for memory in plan.changed if memory.retired_at is None}
    with st.container(height=260 if len(impact.losses) > 2 else "content", border=False, gap="xsmall"):
        for number, loss in enumerate(impact.losses):
            memory = loss.check.expects
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                question = div("typed", loss.check.question)
                markup.show(div("candidate", question, div("muted", _fate(loss)), markup.memory_line(memory)))
                if memory.id in pinnable:
                    st.button(
                        "Pin it",
                        key=f"pin-{number}",
                        size="small",
                        on_click=_pin,
                        args=(preview, [memory.id]),
                    )


def _fate(loss: Loss) -> str:
    if loss.lost_already:
        return "Its evidence has expired already, and would now be thrown away:"
    return "Would be answered without its evidence:" if loss.still_answered else "Would lose its answer:"


def _confirm(view: View, plan: Plan, *, looking_ahead: bool) -> None:
    def apply() -> None:
        with notices.reporting(view):
            receipt = view.workspace.applier.apply(plan, view.scope)
            undoable = any(effect is not Effect.PURGE for effect in effects)
            notices.announce(view, f"{plan_words.sentence(plan, done=True)}.", receipt, undoable=undoable)
        st.rerun()

    if not plan:
        return
    effects = set(map(effect_of, plan.changes()))
    label = plan_words.sentence(plan, done=False)
    st.button(label, type="primary", key="confirm", on_click=apply, disabled=looking_ahead)
    if looking_ahead:
        note = "This is a look ahead. Go back to now to apply a plan."
    else:
        note = "A purge cannot be undone." if Effect.PURGE in effects else "You can undo this."
    markup.show(div("muted", note))


def _drop(preview: Preview, ids: Collection[str]) -> None:
    preview.dropped, preview.pinned = preview.dropped.union(ids), preview.pinned.difference(ids)


def _pin(preview: Preview, ids: Collection[str]) -> None:
    preview.pinned = preview.pinned.union(ids)


def _reset(preview: Preview) -> None:
    preview.dropped = preview.pinned = frozenset()
