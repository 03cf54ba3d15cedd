"""Under a reply: what the message stored, with buttons to keep, forget or replace it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from memory.core.plan import Receipt
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.text import shorten
from memory.core.turn import Turn
from memory.services.values import Edit
from memory.ui import markup, notices, palette, words
from memory.ui.markup import div, span
from memory.ui.session import View

_GONE = {
    Status.EXPIRED: "Expired",
    Status.SUPERSEDED: "Replaced by a newer memory",
    Status.ARCHIVED: "Archived",
    Status.TRASHED: "Forgotten",
}


def show(view: View, turn: Turn) -> None:
    ids = list(dict.fromkeys(written.memory_id for written in turn.written if written.memory_id))
    if not ids:
        return
    written = view.services.memories.by_id(ids, view.scope)
    disputed = (other for memory in written.values() for other in memory.conflicts_with)
    older = view.services.memories.by_id(disputed, view.scope)
    for memory in written.values():
        key = f"{turn.id}-{memory.id}"
        if len(written) > 1:
            markup.show(div("muted one-line", f"“{memory.text}”"))
        _lifetime(view, memory, key)
        for old in (older[id_] for id_ in memory.conflicts_with if id_ in older):
            if old.status is memory.status is Status.LIVE:
                earlier, later = sorted((old, memory), key=lambda m: m.recency)
                _replace_it(view, earlier, later, f"{key}-{old.id}")


def _lifetime(view: View, memory: MemoryRecord, key: str) -> None:
    if memory.status is not Status.LIVE:
        state = _GONE[memory.status]
    elif memory.expires_at:
        state = f"Remembered until {words.until(memory.expires_at, view.now)}"
    else:
        state = "Kept for good"
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
        markup.show(div("row", markup.tier_badge(memory.tier), span("muted one-line", state)))
        if memory.status is not Status.LIVE:
            return
        if not memory.pinned:
            keep = partial(view.services.memories.update, memory.id, Edit(pinned=True))
            _action(view, "Keep", key, keep, f"Pinned, so it never expires: {_named(memory)}")
        forget = partial(view.services.memories.forget, memory.id)
        _action(view, "Forget", key, forget, f"Forgot {_named(memory)}")


def _replace_it(view: View, old: MemoryRecord, new: MemoryRecord, key: str) -> None:
    markup.show(markup.callout(f"Earlier you said {_named(old)}. Replace it?", palette.UNSURE))
    replace = partial(view.services.memories.replace, old.id, new.id)

    def keep_both() -> None:
        with notices.reporting(view):
            notices.announce(view, "Kept both.", view.services.review.keep_both(old, new, view.scope))

    with st.container(horizontal=True, gap="xsmall"):
        _action(view, "Replace", key, replace, f"Replaced {_named(old)}")
        st.button("Keep both", key=f"both-{key}", size="small", on_click=keep_both)


def _action(view: View, label: str, key: str, change: Callable[[Scope], Receipt], outcome: str) -> None:
    def run() -> None:
        with notices.reporting(view):
            notices.announce(view, outcome, change(view.scope))

    st.button(label, key=f"{label}-{key}", size="small", on_click=run)


def _named(memory: MemoryRecord) -> str:
    return f"“{shorten(memory.text, 60)}”"
