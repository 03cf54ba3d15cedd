"""One page of memories. A tick chooses a row, a click opens it, and a click on a heading sorts in SQL."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

import streamlit as st

from memory.core.record import MemoryRecord, Stance
from memory.core.text import shorten
from memory.services.browsing import MOST_BY_MEANING, Listing
from memory.ui import markup, tables, words
from memory.ui.markup import div
from memory.ui.memories import address
from memory.ui.memories.address import SORTS, TALL, go
from memory.ui.session import View

PAGE = 100
_TALL_ROW = 92
_IN_SIGHT, _LEAD_IN = 55, 25  # In characters.
_OPEN_CELL = "memories-cell"
_DESCENDING_FIRST = ("said", "stored", "last_cited", *address.NUMBERS)
_FIGURES: dict[str, Callable[[MemoryRecord], str]] = {
    "Stored": lambda m: words.day(m.stored_at),
    "Last cited": lambda m: words.day(m.last_cited_at) if m.last_cited_at else "",
    "Confidence": lambda m: f"{m.confidence:.2f}",
    "Quality": lambda m: f"{m.quality:.2f}",
    "Tokens": lambda m: f"{m.tokens:,}",
}


def show(view: View, shown: Listing) -> list[str]:
    """Returns the ids that are ticked."""
    memories, key = shown.memories, key_of(shown)

    def clicked() -> None:
        selection = st.session_state[key].selection
        if selection.columns:
            _sort_by(selection.columns[0], shown)
            st.session_state[key] = {"selection": {"rows": selection.rows}}
        elif selection.cells and (key, selection.cells) != st.session_state.get(_OPEN_CELL):
            go(memory=memories[selection.cells[0][0]].id)
        st.session_state[_OPEN_CELL] = key, selection.cells

    look = tables.look(text_width=400 if "memory" in st.query_params else 520)
    look["column_config"]["Kind"] = st.column_config.TextColumn(width=85)
    data = tables.frame(memories, _columns(shown, view.now))
    if st.query_params.get("rows") == TALL:
        look["row_height"] = _TALL_ROW
    elif sought := [words for words, wanted in shown.criteria.terms() if wanted]:
        data["Memory"] = [from_the_match(memory.text, sought) for memory in memories]
    event = st.dataframe(
        data,
        key=key,
        on_select=clicked,
        selection_mode=["multi-row", "single-cell", "single-column"],
        height="stretch",
        **look,
    )
    return [memories[row].id for row in event.selection.rows]


def from_the_match(text: str, sought: Sequence[str]) -> str:
    """A row shows one line, so a match that would be out of sight is brought to its start."""
    match = re.search("|".join(map(re.escape, sought)), text, re.IGNORECASE)
    if match is None or match.end() <= _IN_SIGHT:
        return shorten(text, tables.TEXT_LENGTH)
    earliest = max(match.start() - _LEAD_IN, 0)
    start = text.find(" ", earliest, match.start()) + 1 or earliest
    return "…" * bool(start) + shorten(text[start:], tables.TEXT_LENGTH)


def key_of(shown: Listing) -> str:
    return tables.key_of("memories", shown.memories)


def deselect_cell() -> None:
    """So that a click on the same cell opens its memory again."""
    key, _ = st.session_state.pop(_OPEN_CELL, (None, None))
    if key in st.session_state:
        st.session_state[key] = {"selection": {"rows": st.session_state[key]["selection"]["rows"]}}


def pager(shown: Listing) -> None:
    total, first = shown.matched.memories, (shown.page - 1) * PAGE
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="pager"):
        where = f"{first + 1:,}–{first + len(shown.memories):,} of {total:,}"
        if shown.similarity is not None and total == MOST_BY_MEANING:
            where += " closest in meaning"
        hint = "" if "memory" in st.query_params else " Click one to open it, or tick some to act on them."
        markup.show(div("muted one-line", f"{where}.{hint}"))
        if total > PAGE:
            key, pages = "memories-page", -(-total // PAGE)
            st.session_state[key] = shown.page
            st.pagination(
                pages,
                width=min(pages + 2, 5 if "memory" in st.query_params else 9) * 42,
                key=key,
                on_change=lambda: go(page=str(st.session_state[key])),
            )


def _columns(shown: Listing, now: datetime) -> dict[str, Callable[[MemoryRecord], Any]]:
    similarity = shown.similarity
    columns: dict[str, Callable[[MemoryRecord], Any]] = {
        "Similarity": lambda m: similarity and f"{similarity[m.id]:.2f}",
        "Status": lambda m: "" if shown.criteria.status else m.status.value,
        **{name: cell for name, cell in _FIGURES.items() if _sort_named(name) == shown.order.column},
        "Speaker": lambda m: m.source.speaker or "",
        "Said": lambda m: words.said_on(m.occurred_at),
        "Expires": lambda m: _expires(m, now),
        "Kind": lambda m: m.kind.replace("_", " "),
        "Stance": lambda m: "" if m.stance is Stance.STATED else m.stance.value,
        "Tags": lambda m: list(m.tags),
        "Task": lambda m: m.scope.task or "",
        "Cited": lambda m: str(m.references or ""),
        "Importance": lambda m: f"{m.importance:.2f}",
        "Title": lambda m: m.source.title or "",
    }
    return {name: cell for name, cell in columns.items() if any(map(cell, shown.memories))}


def _expires(memory: MemoryRecord, now: datetime) -> str:
    if memory.retired_at:
        return ""
    if (end := memory.expires_at) is None:
        return "pinned"
    return f"in {words.duration(end - now)}" if end > now else f"{words.duration(now - end)} ago"


def _sort_named(heading: str) -> str | None:
    return next((field.column for field in SORTS.values() if field.label == heading), None)


def _sort_by(heading: str, shown: Listing) -> None:
    for name, field in SORTS.items():
        if field.label == heading:
            again = field.column == shown.order.column
            descending = not shown.order.descending if again else name in _DESCENDING_FIRST
            go(sort="-" * descending + name)
    if heading == "Similarity":
        go(sort=None)
