"""Previews of Summarize and GC. The click applies the very plan that was shown."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from memory.core.plan import Plan
from memory.core.record import MemoryRecord, Status
from memory.core.text import counted
from memory.lifecycle.gc import plan_gc
from memory.lifecycle.summarize import plan_summarize
from memory.ui import markup, notices, words
from memory.ui.markup import div, span
from memory.ui.session import View

_MOST_LISTED = 100


@st.dialog("Run GC", width="medium")
def gc(view: View) -> None:
    plan = view.workspace.plan(plan_gc, view.scope)
    if not plan:
        st.write("Nothing has expired, so there is nothing to collect.")
        return
    going = words.memories(len(plan.changed))
    st.write(f"{going} expired. Recall already ignores them; GC moves them to the trash. You can undo it.")
    _rows("To the trash", plan.changed)
    _cards("The important ones are kept on", plan.created)
    kept = f" and kept the important ones on {counted(len(plan.created), 'card')}" if plan.created else ""
    _confirm(view, plan, f"Move {going} to the trash", f"Moved {going} to the trash{kept}.")


@st.dialog("Summarize", width="medium")
def summarize(view: View) -> None:
    expire = st.checkbox(
        "Expire the summarised messages now",
        value=True,
        help="Never what is pinned, nor the facts, decisions and preferences that you told the agent.",
    )
    plan = view.workspace.plan(partial(plan_summarize, expire=expire), view.scope)
    if not plan:
        st.write("There is nothing new to summarise. Chat for a while, or import a conversation.")
        return
    before = view.workspace.stats(view.scope)
    going = [memory for memory in plan.changed if memory.status is Status.LIVE]
    live = before.live + len(plan.created) - len(going)
    tokens = before.tokens + sum(m.tokens for m in plan.created) - sum(m.tokens for m in going)
    st.write(f"Live memories: {before.live:,} → **{live:,}**. Tokens: {before.tokens:,} → **{tokens:,}**.")
    _cards("New", plan.created)
    _rows("To expire", going)
    cards = counted(len(plan.created), "card")
    if going:
        expired = words.memories(len(going))
        _confirm(view, plan, f"Make {cards} and expire {expired}", f"Made {cards} and expired {expired}.")
    else:
        _confirm(view, plan, f"Make {cards}", f"Made {cards}.")


def _confirm(view: View, plan: Plan, label: str, outcome: str) -> None:
    def apply() -> None:
        with notices.reporting(view):
            notices.announce(view, outcome, view.workspace.applier.apply(plan, view.scope))
        st.rerun()

    # A callback holds the plan that was drawn; the dialog itself would plan again on the click.
    st.button(label, type="primary", key="confirm", on_click=apply)


def _rows(title: str, memories: Sequence[MemoryRecord]) -> None:
    if memories:
        lines = (
            markup.memory_line(memory, words.day(memory.occurred_at)) for memory in memories[:_MOST_LISTED]
        )
        _listing(f"{title}: {words.memories(len(memories))}", list(lines), len(memories))


def _cards(title: str, cards: Sequence[MemoryRecord]) -> None:
    drawn = [
        div(
            "evidence stack",
            span("muted", f"{words.day(card.occurred_at)} · from {words.memories(len(card.derived_from))}"),
            (div("", line) for line in card.text.splitlines()),
        )
        for card in cards[:_MOST_LISTED]
    ]
    if drawn:
        _listing(f"{title}: {counted(len(cards), 'summary card')}", drawn, len(cards))


def _listing(title: str, items: Sequence[str], total: int) -> None:
    more = div("muted", f"…and {total - len(items):,} more.") if total > len(items) else None
    markup.show(div("stack", div("heading", title), div("preview stack", items, more)))
