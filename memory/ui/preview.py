"""The dialog that previews a plan. The user may amend it, and exactly what is shown is applied."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import streamlit as st

from memory.core.plan import Job, Plan
from memory.core.text import counted
from memory.services.plans import MakePlan
from memory.services.values import Impact, amended
from memory.ui import dialogs, markup, notices, palette, plan_words, tables, words
from memory.ui.markup import div, span
from memory.ui.plan_words import Effect, effect_of
from memory.ui.quality import impact_report
from memory.ui.session import View

_CARDS_SHOWN = 30
_REASONS_SHOWN = 5
_NOTHING_TO_DO = {
    Job.GC: "Nothing has expired, so there is nothing to collect.",
    Job.SUMMARIZE: "There is nothing new to summarize. Chat for a while, or import a conversation.",
    Job.END_TASK: "This task has no working memory left.",
    Job.PURGE: "The trash is empty.",
}


@dataclass(slots=True)
class Preview:
    """A plan on show, and what the viewer has changed in it."""

    plan: Plan
    dropped: frozenset[str] = frozenset()
    pinned: frozenset[str] = frozenset()
    checked: tuple[Plan, Impact] | None = None  # So that ticking a row does not run the checks again.


def show(view: View, make_plan: MakePlan, *, name: str | None = None, looking_ahead: bool = False) -> None:
    """Plan once, and open the dialog on that plan. When looking ahead, it cannot be applied."""
    with st.spinner("Planning…"):
        plan = make_plan(view.scope)
    dialog = dialogs.dialog(f"Preview: {name or plan_words.JOB_NAMES[plan.job]}", width="large")(_dialog)
    dialog(view, Preview(plan), looking_ahead=looking_ahead)


def show_job(view: View, job: Job, at: datetime | None = None) -> None:
    show(view, lambda scope: view.services.plans.job(job, scope, at), looking_ahead=at is not None)


def _dialog(view: View, preview: Preview, *, looking_ahead: bool) -> None:
    whole = preview.plan
    _left_out(whole)
    if not whole:
        unsaid = "They are that way already, so there is nothing to change."
        st.write(_NOTHING_TO_DO.get(whole.job, "There is nothing to do." if whole.left_out else unsaid))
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
        if preview.checked is None or preview.checked[0] != plan:
            with st.spinner("Running the checks on what would be left…"):
                preview.checked = plan, view.services.plans.impact(plan)
        _questions(*preview.checked, preview)


def _left_out(plan: Plan) -> None:
    counts: Counter[str] = Counter()
    for skipped in plan.left_out:
        counts[skipped.reason] += len(skipped.memory_ids)
    for reason, count in counts.most_common(_REASONS_SHOWN):
        markup.show(markup.caution(f"Left out: {words.memories(count)}. {reason}"))
    if more := sum(count for _, count in counts.most_common()[_REASONS_SHOWN:]):
        markup.show(div("muted", f"…and {more:,} more, for other reasons."))


def _opted_out(plan: Plan) -> set[str]:
    """Offer the part of a plan that is a matter of choice, and return its ids if it is declined."""
    if plan.job is Job.SUMMARIZE and plan.changed:
        never = "Never what is pinned, nor the facts, decisions and preferences that you told the agent."
        label, hint = "Expire the summarized messages now", never
        if any(effect_of(change) is Effect.ARCHIVE for change in plan.changes()):
            label, hint = "Archive the messages", "They leave recall, and can be restored from the archive."
        wanted = st.checkbox(label, value=True, help=hint)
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
    new_cards = [memory for memory in plan.created if memory.card]
    labels = [f"Changes ({len(rows):,})", *([f"New cards ({len(new_cards):,})"] if new_cards else [])]
    table, *cards = st.tabs(labels)
    with table:
        pinned = {m.id for m in plan.changed if m.pinned and effects[m.id] in (Effect.TRASH, Effect.ARCHIVE)}
        if pinned:
            rows.sort(key=lambda memory: memory.id not in pinned)
            many = counted(len(pinned), "pinned memory", "pinned memories")
            markup.show(markup.callout(f"This includes {many}, listed first.", palette.UNSURE))
        columns = {
            "Effect": lambda m: "Pinned! " * (m.id in pinned) + effects[m.id].cell,
            "Why": lambda m: reasons[m.id],
        }
        shown, offset = st.container(), tables.page_start(len(rows), key="planned")
        with shown:
            page = rows[offset : offset + tables.PAGE]
            ticked = tables.pick(page, columns, key="planned", rows=11, text_width=330)
        pinnable = [m.id for m in plan.changed if m.id in ticked and m.retired_at is None]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Leave out", disabled=not ticked, on_click=_drop, args=(preview, ticked))
            st.button("Pin instead", disabled=not pinnable, on_click=_pin, args=(preview, pinnable))
            waits = " One that is left out waits for the next run." if plan.job is Job.GC else None
            markup.show(div("muted", "Tick rows to spare them.", waits))
    for tab in cards:
        drawn = [
            div(
                "evidence stack",
                span(
                    "muted",
                    f"{words.said_on(card.occurred_at)} · from {words.memories(len(card.derived_from))}",
                ),
                (div("", line) for line in card.text.splitlines()),
            )
            for card in new_cards[:_CARDS_SHOWN]
        ]
        more = len(new_cards) - len(drawn)
        tab.html(div("preview tall stack", drawn, div("muted", f"…and {more:,} more.") if more else None))


def _sizes(view: View, plan: Plan) -> None:
    before, after = view.services.plans.sizes_around(plan)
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


def _questions(plan: Plan, impact: Impact, preview: Preview) -> None:
    markup.show(div("stack", div("heading", "Questions"), impact_report.verdict(impact, "this plan")))
    pinnable = {memory.id for memory in plan.changed if memory.retired_at is None}
    with st.container(height=260 if len(impact.losses) > 2 else "content", border=False, gap="xsmall"):
        for number, loss in enumerate(impact.losses):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                markup.show(impact_report.described(loss))
                if ids := pinnable & loss.memory_ids:
                    st.button("Pin it", key=f"pin-{number}", size="small", on_click=_pin, args=(preview, ids))


def _confirm(view: View, plan: Plan, *, looking_ahead: bool) -> None:
    def apply() -> None:
        with notices.reporting(view):
            live = view.services.memories.stats(view.scope).live
            receipt = view.services.plans.apply(plan, view.scope)
            rise = (
                _rise(plan.job, live, view.services.memories.stats(view.scope).live)
                if Effect.CARD in effects
                else ""
            )
            undoable = any(effect is not Effect.PURGE for effect in effects)
            notices.announce(
                view, f"{plan_words.sentence(plan, done=True)}.{rise}", receipt, undoable=undoable
            )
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


def _rise(job: Job, before: int, after: int) -> str:
    rest = "GC takes only what had expired already" if job is Job.GC else "lasting sources stay beside it"
    why = f"a card counts as a memory, and {rest}"
    return f" The live count rose from {before:,} to {after:,}, because {why}." if after > before else ""


def _drop(preview: Preview, ids: Collection[str]) -> None:
    preview.dropped, preview.pinned = preview.dropped.union(ids), preview.pinned.difference(ids)


def _pin(preview: Preview, ids: Collection[str]) -> None:
    preview.pinned = preview.pinned.union(ids)


def _reset(preview: Preview) -> None:
    preview.dropped = preview.pinned = frozenset()
