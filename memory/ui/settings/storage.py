"""The Storage tab: where the workspace is kept, a check of it, and rebuilding the index."""

from collections.abc import Mapping
from time import perf_counter
from typing import cast

import streamlit as st
from markupsafe import Markup

from memory.services.values import Finding, Storage
from memory.ui import markup, notices, tables, words
from memory.ui.markup import div, span
from memory.ui.session import Notice, View
from memory.ui.settings import findings

_ROLES = (
    "The database is the record, and the index can always be rebuilt from it. A check reads all of both. "
    "A rebuild calls no model and changes no memory, and searches wait for it."
)


def show(view: View, facts: Storage) -> None:
    slot = f"storage-findings-{view.place}"
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            markup.show(div("row", span("heading", "Storage"), span("muted", "of every user")))
            check = st.button("Check it", icon=":material/health_and_safety:")
            rebuild = st.button("Rebuild the index", icon=":material/build:")
        if rebuild:
            _rebuild(view)
        if check or rebuild:
            with st.spinner("Reading the database and the index…"):
                st.session_state[slot] = {found.part: found for found in view.services.storage.examine()}
        if rebuild:
            st.rerun()  # For its notice, which is above.
        found = cast(dict[str, Finding], st.session_state.get(slot, {}))
        waiting = (
            f"{facts.unembedded:,}, found only by their words until then" if facts.unembedded else "none"
        )
        database = {
            "Kind": f"{facts.database}, schema {facts.schema}",
            "Place": facts.location,
            "Size": f"{in_bytes(facts.size)}, {facts.free_share:.0%} of it free",
            "Holds": f"{words.memories(facts.memories)}, of every status",
        }
        index = {"Kind": facts.index, "Place": facts.index_location, "To be embedded": waiting}
        cards = _card("Database", database, found.get("store")), _card("Index", index, found.get("index"))
        markup.show(div("stack", div("parts", cards), div("muted", _ROLES)))


def in_bytes(size: int) -> str:
    return f"{size / 1e9:,.2f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def _rebuild(view: View) -> None:
    with notices.reporting(view), st.spinner("Rebuilding the index…"):
        start = perf_counter()
        view.services.storage.rebuild_index()
        took = words.milliseconds((perf_counter() - start) * 1000)
        view.state.notices.append(Notice(f"The index was rebuilt, in {took}."))


def _card(heading: str, facts: Mapping[str, str], finding: Finding | None) -> Markup:
    outcome = findings.callout(finding) if finding else None
    return div("evidence stack", div("heading", heading), tables.facts(facts), outcome)
