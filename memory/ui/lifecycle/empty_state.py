"""What a tab shows when it has no data, with links for adding some."""

import streamlit as st

from memory.ui import markup, sidebar
from memory.ui.markup import div

_WAYS_IN = (
    ("pages/chat.py", "Chat", ":material/forum:"),
    ("pages/memories.py", "Add a memory", ":material/add:"),
    ("pages/import.py", "Import", ":material/upload_file:"),
)


def show(heading: str, why: str) -> None:
    with st.container(border=True, key="all-clear", gap="xsmall", horizontal_alignment="center"):
        markup.show(div("empty", div("heading", heading), div("muted", why)))
        with st.container(horizontal=True, horizontal_alignment="center"):
            for page, label, icon in _WAYS_IN:
                st.page_link(page, label=label, icon=icon, query_params=sidebar.address())
