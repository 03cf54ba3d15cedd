"""The Links, Use and Similar tabs of a memory's detail."""

from collections.abc import Mapping, Sequence

import streamlit as st

from memory.core.record import MemoryRecord, Status
from memory.services.values import Use
from memory.ui import markup, palette, sidebar, words
from memory.ui.markup import div, span
from memory.ui.memories import address
from memory.ui.session import View

_MOST_LINKED = 50
_MOST_USES = 20
_NEIGHBOURS = 10


def lineage(view: View, memory: MemoryRecord) -> None:
    found = view.services.browsing.lineage(memory, view.scope)
    sections = {
        "It summarizes": found.summarises,
        "It replaced": found.replaced,
        "It may update": found.may_update,
        "It was replaced by": found.replaced_by,
        "It may be updated by": found.may_be_updated_by,
        "It is on these cards": found.cards,
        "In its conversation": found.conversation if len(found.conversation) > 1 else [],
    }
    if found.stated_in:
        markup.show(div("heading", "It was said in chat"))
        _use(found.stated_in)
    _lines(sections, memory, key="lineage")
    if found.purged:
        markup.show(div("muted", f"It also came from {words.memories(found.purged)}, since purged."))
    elif not (found.stated_in or any(sections.values())):
        markup.show(div("muted", "It came from no other memory, and none has come of it."))
    if memory.conversation:
        whole = {"conversation": memory.conversation, "status": address.ALL, "sort": "said"}
        st.button("List the whole conversation", size="small", on_click=lambda: address.clear(**whole))


def uses(view: View, memory: MemoryRecord) -> None:
    found = view.services.browsing.uses(memory, view.scope, limit=_MOST_USES)
    for use in found:
        _use(use)
    if not found:
        markup.show(div("muted", "No recall that is still logged gave it as evidence."))
    elif len(found) == _MOST_USES:
        markup.show(div("muted", f"These are the latest {_MOST_USES}."))


def neighbours(view: View, memory: MemoryRecord) -> None:
    nearest = view.services.browsing.neighbours(memory, view.scope, limit=_NEIGHBOURS)
    if nearest is None:
        markup.show(div("muted", "It has not been embedded yet. That happens once the embedder has loaded."))
    elif nearest:
        others, cosines = [other for other, _ in nearest], {other.id: cosine for other, cosine in nearest}
        _lines({"The closest live memories": others}, memory, key="neighbours", cosines=cosines)
    else:
        markup.show(div("muted", "There is no other live memory to compare it with."))


def _lines(
    sections: Mapping[str, Sequence[MemoryRecord]],
    current: MemoryRecord,
    *,
    key: str,
    cosines: Mapping[str, float] | None = None,
) -> None:
    """Memories under headings. A click on one opens it."""
    ids: list[str] = []
    parts = []
    for heading, memories in sections.items():
        more = f"{_MOST_LINKED} of {len(memories):,}" if len(memories) > _MOST_LINKED else ""
        parts += [markup.title(heading, more)] if memories else []
        for memory in memories[:_MOST_LINKED]:
            ids.append(memory.id)
            status = None if memory.status is Status.LIVE else memory.status
            facts = " · ".join(
                filter(None, (memory.source.speaker, words.said_on(memory.occurred_at), status))
            )
            score = span("end", f"{cosines[memory.id]:.2f}") if cosines else None
            about = div("row muted", markup.tier_badge(memory.tier), span("one-line", facts), score)
            classes = "linked-memory" + " current" * (memory.id == current.id)
            parts.append(
                markup.tag("button", classes, div("typed", memory.text), about, data_cites=str(len(ids)))
            )
    if parts:
        markup.linked(div("stack", parts), key=key, on_cite=lambda number: address.go(memory=ids[number - 1]))


def _use(use: Use) -> None:
    marks = [markup.badge("retrieved", palette.ACCENT)] * bool(use.trace_id)
    marks += [markup.badge("cited", palette.GOOD)] * use.cited
    there = {name: value for name, value in sidebar.address().items() if name not in ("task", "agent")}
    there |= {name: value for name, value in (("task", use.task), ("agent", use.agent)) if value}
    with st.container(border=True, gap="xxsmall"):
        markup.show(div("use", div("typed", use.asked), div("row muted", words.day_and_time(use.at), marks)))
        with st.container(horizontal=True, gap="xsmall"):
            if use.turn_id:
                st.page_link(
                    "pages/chat.py", label="Open the turn", query_params=there | {"turn": use.turn_id}
                )
            if use.trace_id:
                link = there | {"trace": use.trace_id}
                st.page_link("pages/retrieval.py", label="Open the trace", query_params=link)
