"""Tables of memories whose rows can be ticked, and tables of facts. Their cells are plain text."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from memory.core.record import MemoryRecord, Tier
from memory.core.text import shorten
from memory.ui import palette
from memory.ui.markup import div, span

PAGE = 200
TEXT_LENGTH = 500

_ROW_HEIGHT = 30


def pick(
    memories: Sequence[MemoryRecord],
    columns: Mapping[str, Callable[[MemoryRecord], str]],
    *,
    key: str,
    rows: int,
    text_width: int = 680,
    opens: Callable[[MemoryRecord], object] | None = None,
) -> list[str]:
    """Draw the table, and return the ids that are ticked. With `opens`, each row has a button for that."""
    data, style, key = frame(memories, columns), look(text_width), key_of(key, memories)
    if opens:
        data.insert(0, "Open", "Open")
        button = st.column_config.ButtonColumn("", width=60, pinned=True, type="tertiary", key=f"open-{key}")
        style["column_config"]["Open"] = button
    event = st.dataframe(
        data,
        key=key,
        on_select="rerun",
        selection_mode="multi-row",
        height=min(len(memories), rows) * _ROW_HEIGHT + 38,
        **style,
    )
    if opens and (click := st.session_state.get(f"open-{key}")):
        opens(memories[click.row])
    return [memories[row].id for row in event.selection.rows]


def frame(
    memories: Sequence[MemoryRecord], columns: Mapping[str, Callable[[MemoryRecord], Any]]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Tier": [[memory.tier.value] for memory in memories],
            "Memory": [shorten(memory.text, TEXT_LENGTH) for memory in memories],
            **{name: list(map(describe, memories)) for name, describe in columns.items()},
        }
    )


def look(text_width: int) -> dict[str, Any]:
    tiers = st.column_config.MultiselectColumn(
        options=[tier.value for tier in Tier], color=list(palette.TIERS.values()), width=70
    )
    columns = {"Tier": tiers, "Memory": st.column_config.TextColumn(width=text_width)}
    return {"column_config": columns, "hide_index": True, "row_height": _ROW_HEIGHT}


def key_of(name: str, memories: Sequence[MemoryRecord]) -> str:
    """A tick is a row's position, so it must not outlive the rows that it was made on."""
    return f"{name}-{hash(tuple((memory.id, memory.version) for memory in memories))}"


def page_start(total: int, *, key: str, size: int = PAGE) -> int:
    """Draw a pager if there is more than a page, and return the offset that it is at."""
    pages = -(-total // size)
    return (st.pagination(pages, key=f"{key}-{pages}") - 1) * size if pages > 1 else 0


def facts(known: Mapping[str, str | None]) -> Markup:
    """Each name beside its value, where it has one."""
    rows = ((span("muted", name), span("typed", value)) for name, value in known.items() if value)
    return div("facts", *rows)
