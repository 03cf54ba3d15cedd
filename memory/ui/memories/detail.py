"""One memory in full, beside the table."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from markupsafe import Markup

from memory.core.errors import NotFoundError
from memory.core.metadata import as_json
from memory.core.record import Kind, MemoryRecord, Stance, Status
from memory.core.text import counted
from memory.ui import erase_dialogs, markup, notices, palette, tables, words
from memory.ui.markup import div, span
from memory.ui.memories import address, edit_dialog, expiry, history, related, replace_dialog, table
from memory.ui.session import View


def show(view: View, memory_id: str) -> None:
    try:
        memory = view.services.memories.get(memory_id, view.scope, view.now)
    except NotFoundError:
        _top(div("muted", "This user has no such memory. It may have been purged or erased."))
        return
    status = None if memory.status is Status.LIVE else markup.badge(memory.status, palette.EXPIRED)
    stance = None if memory.stance is Stance.STATED else markup.stance_badge(memory.stance)
    _top(div("row wraps", markup.tier_badge(memory.tier), status, stance, span("muted", _what(memory))))

    asked = div("typed muted", f"In answer to: {memory.context}") if memory.context else None
    markup.show(div("stack", asked, div("typed memory-text", memory.text)))
    if memory.scope.owner != view.scope.owner:
        markup.show(
            div("muted", f"Shared with every user. To change it, choose the user {memory.scope.user}.")
        )
        _about(view, memory)
        return
    with st.container(horizontal=True, gap="xxsmall"):
        _buttons(view, memory)
    panels: dict[str, Callable[[View, MemoryRecord], None]] = {
        "About": _about,
        "Versions": history.show,
        "Links": related.lineage,
        "Use": related.uses,
        "Similar": related.neighbours,
    }
    for tab, draw in zip(st.tabs(list(panels), key="facet", on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab, st.container(gap="xsmall"):
                draw(view, memory)


def _what(memory: MemoryRecord) -> str:
    progress = ("done " if memory.done else "pending ") if memory.kind is Kind.PLAN else ""
    return f"{progress}{memory.kind.replace('_', ' ')} · {memory.factuality}"


def _close() -> None:
    address.go(memory=None)
    table.deselect_cell()


def _top(heading: Markup) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
        markup.show(heading)
        st.button("Close", icon=":material/close:", type="tertiary", size="small", on_click=_close)


def _buttons(view: View, memory: MemoryRecord) -> None:
    if st.button("Edit", key="edit-one", size="small", type="primary"):
        edit_dialog.show(view, memory)
    in_use, replaced = memory.retired_at is None, memory.status is Status.SUPERSEDED
    plans = view.services.plans
    offered = {
        ("Restore", "Restored", plans.restore): memory.status is not Status.LIVE and not replaced,
        ("Pin", "Pinned", plans.pin): in_use and not memory.pinned,
        ("Unpin", "Unpinned", plans.unpin): in_use and memory.pinned,
        ("Trash", "Trashed", plans.trash): memory.status is not Status.TRASHED and not replaced,
    }
    for label, verb, make_plan in (action for action, applies in offered.items() if applies):
        run = notices.action(view, partial(make_plan, memory_ids=[memory.id]), verb)
        st.button(label, key=f"{label}-{memory.id}", size="small", on_click=run)
    if memory.status is Status.LIVE and st.button("Replaces…", key="replaces-one", size="small"):
        replace_dialog.show(view, memory)
    if st.button("Erase", key="erase-one", size="small"):
        erase_dialogs.memories(view, [memory.id])


def _about(view: View, memory: MemoryRecord) -> None:
    set_by = partial(view.services.browsing.expiry_set_by, memory, view.scope)
    when, why = expiry.explain(memory, set_by, view.services.settings.policy(), view.now)
    source, last = memory.source, memory.last_cited_at
    facts = {
        "Stance": memory.stance,
        "Also found by": "\n".join(f"“{wording}” (the chat model's words)" for wording in memory.wordings),
        "Rationale": memory.rationale,
        "Source": source.type + (", imported" if source.record else ""),
        "Title": source.title,
        "Section": source.section,
        "Chunk": f"{source.chunk} of {source.chunks}" if source.chunk else None,
        "Uri": source.uri,
        "Output's SHA-256": source.digest,
        "Speaker": source.speaker,
        "Said": words.said_at(memory.occurred_at),
        "Stored": words.day_and_time(memory.stored_at),
        "Time sensitivity": memory.sensitivity,
        "Task": memory.scope.task,
        "Agent": memory.scope.agent,
        "Tags": ", ".join(memory.tags),
        "Key": memory.key,
        "Metadata": as_json(memory.metadata) if memory.metadata else None,
        "Cited": f"{counted(memory.references, 'time')}, last on {words.day(last)}" if last else "never",
        "Size": counted(memory.tokens, "token"),
        "Id": memory.id,
    }
    signals = {"Importance": memory.importance, "Confidence": memory.confidence, "Quality": memory.quality}
    bars = (div("", span("", name), f" {value:.2f}", markup.bar(value)) for name, value in signals.items())
    lifetime = div("callout", div("heading", when), why, colour=palette.TIERS[memory.tier])
    markup.show(div("stack", lifetime, div("factors", bars), tables.facts(facts)))
