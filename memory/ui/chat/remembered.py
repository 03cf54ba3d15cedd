"""Under a reply: what the message stored, and any earlier value that it or the answer may replace."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from memory.core.record import MemoryRecord, Stance, Status
from memory.core.text import shorten
from memory.core.trace import Trace, Verdict
from memory.core.turn import Turn
from memory.services.values import Proposal
from memory.ui import markup, notices, palette, words
from memory.ui.markup import div, span
from memory.ui.session import View

_MOST_NAMED = 2
_GONE = {
    Status.EXPIRED: "Expired",
    Status.SUPERSEDED: "Replaced by a newer memory",
    Status.ARCHIVED: "Archived",
    Status.TRASHED: "In the trash",
}


def show(view: View, turn: Turn, trace: Trace | None) -> None:
    """With the turn's `trace`, Replace is offered for its answer too."""
    written = view.services.memories.by_id((w.memory_id for w in turn.written if w.memory_id), view.scope)
    rivals = {memory.id: set(memory.conflicts_with) for memory in written.values()}
    for memory in written.values():
        if len(written) > 1:
            markup.show(div("muted one-line", f"“{memory.text}”"))
        _lifetime(view, memory, f"{turn.id}-{memory.id}")
    if trace and trace.verdict is Verdict.ANSWER:
        for item in (item for item in trace.evidence[:1] if not item.candidate.outdated):
            rivals.setdefault(item.memory_id, set()).update(item.candidate.rivals)
    for memory_id, others in rivals.items():
        if others and (update := view.services.review.possible_update(memory_id, others, view.scope)):
            _offer(view, update, f"{turn.id}-{memory_id}")


def _lifetime(view: View, memory: MemoryRecord, key: str) -> None:
    if memory.status is not Status.LIVE:
        state = _GONE[memory.status]
    else:
        state = f"Until {words.until(memory.expires_at, view.now)}" if memory.expires_at else "Pinned"
    stance = markup.stance_badge(memory.stance) if memory.stance is not Stance.STATED else None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"kept-{key}"):
        markup.show(div("row wraps", markup.tier_badge(memory.tier), stance, span("muted", state)))
        if memory.status is not Status.LIVE:
            return
        plans = view.services.plans
        actions = [("Pin", "Pinned", plans.pin)] * (not memory.pinned) + [("Trash", "Trashed", plans.trash)]
        for label, verb, make_plan in actions:
            run = notices.action(view, partial(make_plan, memory_ids=[memory.id]), verb)
            st.button(label, key=f"{label}-{key}", size="small", on_click=run)


def _offer(view: View, update: Proposal, key: str) -> None:
    review, earlier = view.services.review, _named(update.replaces)
    question = f"Does {_named([update.memory])} replace {earlier}?"
    if any(memory.key_spans for memory in update.replaces):
        question += " The whole of the earlier text would leave recall, with whatever else it says."

    def replace() -> None:
        with notices.reporting(view):
            for receipt, _ in review.accept([update], view.scope):
                notices.announce(view, f"Replaced {earlier}.", receipt)

    def keep_both() -> None:
        with notices.reporting(view):
            notices.announce(view, "Kept both.", review.reject([update], view.scope))

    markup.show(markup.callout(question, palette.UNSURE))
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Replace", key=f"replace-{key}", size="small", on_click=replace)
        st.button("Keep both", key=f"both-{key}", size="small", on_click=keep_both)


def _named(memories: Iterable[MemoryRecord]) -> str:
    quoted = [f"“{shorten(memory.text, 60)}”" for memory in memories]
    more = len(quoted) - _MOST_NAMED
    return ", ".join(quoted[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
