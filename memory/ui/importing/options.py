"""Import options, such as columns and encoding. Changing one reads the source again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from memory.core.import_report import Format
from memory.services.values import DateOrder
from memory.ui import markup
from memory.ui.importing import background
from memory.ui.importing.background import Pending
from memory.ui.markup import div
from memory.ui.session import View

_ORDERS = {
    DateOrder.DMY: "Day, month, year",
    DateOrder.MDY: "Month, day, year",
    DateOrder.YMD: "Year, month, day",
}
_ENCODINGS = ("utf-8", "utf-16", "cp949", "cp1252", "mac_roman", "shift_jis", "gb18030", "cp1251")
_EVERYDAY_FIELDS = ("text", "time", "speaker", "tags")
_WIDTH = 148


def show(view: View, source: Pending) -> None:
    controls, columns = _Controls(view, source), source.columns
    mapping = columns.mapping if columns else {}
    in_view = [field for field, column in mapping.items() if column or field in _EVERYDAY_FIELDS]
    if columns:
        markup.show(div("heading", "What to read" if source.collections else "Which column fills what"))
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        if source.collections:
            controls.collection()
        controls.fields(in_view)
        if len(source.users) > 1:
            controls.user()
        if source.collections or (source.report and source.report.format in (Format.PDF, Format.MEMLOUPE)):
            return
        if source.problem:  # These may be all that it needs.
            controls.spellings()
        else:
            with st.popover("More settings"), st.container(horizontal=True, gap="xsmall"):
                controls.spellings()
                controls.fields([field for field in mapping if field not in in_view])


class _Controls:
    def __init__(self, view: View, source: Pending) -> None:
        self._view = view
        self._source = source

    def collection(self) -> None:
        source = self._source

        def switch(collection: str | None) -> None:
            source.name = collection or source.name
            source.from_user, source.users, source.columns = None, (), None
            self._choose(collection=source.name, columns={})

        self._select("Collection", source.collections, source.name, "", switch)

    def user(self) -> None:
        source = self._source
        narrow = partial(setattr, source, "from_user")
        self._select("Whose memories", source.users, source.from_user, "Everyone's", narrow)

    def fields(self, fields: Sequence[str]) -> None:
        source = self._source

        def fill(field: str, column: str | None) -> None:
            self._choose(columns={**source.choices.columns, field: column})

        for field in fields:
            assert source.columns is not None
            empty = "The whole row" if field == "text" and not source.collections else "None"
            names, current = source.columns.names, source.columns.mapping[field]
            self._select(field.capitalize(), names, current, empty, partial(fill, field))

    def spellings(self) -> None:
        now = self._source.choices
        self._select(
            "Date order", list(DateOrder), now.date_order, "Detected", lambda o: self._choose(date_order=o)
        )
        self._select("Encoding", _ENCODINGS, now.encoding, "Detected", lambda e: self._choose(encoding=e))

    def _choose(self, **choices: Any) -> None:
        self._source.choices = replace(self._source.choices, **choices)

    def _select(
        self,
        label: str,
        options: Sequence[str],
        current: str | None,
        empty: str,
        set_to: Callable[[Any], None],
    ) -> None:
        key = f"settle-{id(self._source)}-{label}"
        shown = current if current in options else None

        def change() -> None:
            # Once the box has left the page, Streamlit takes the browser's last value for a change.
            if st.session_state[key] == shown or self._source.is_stored or self._view.state.importing:
                return
            set_to(st.session_state[key])
            self._source.reading = None
            background.preview(self._view, [self._source])

        st.session_state[key] = shown
        st.selectbox(
            label,
            options,
            index=None,
            placeholder=empty,
            format_func=lambda option: _ORDERS[option] if isinstance(option, DateOrder) else option,
            key=key,
            on_change=change,
            width=_WIDTH,
        )
