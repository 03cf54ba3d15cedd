"""What is imported into a sandbox is lost with it. This says so, and offers the user's own workspace."""

from dataclasses import replace

import streamlit as st

from memory.ui import markup, palette
from memory.ui.importing import background
from memory.ui.session import View

_CARRIED = "carried-sources"


def warning(view: View, *, key: str) -> None:
    if view.place == "own":
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"sandbox-{key}"):
        markup.show(markup.callout(background.lost_with(view), palette.UNSURE))
        pressed = st.button("Import into my workspace", key=f"import-own-{key}", size="small")
    if pressed:
        sources = background.batch_of(view).sources
        st.session_state[_CARRIED] = [
            replace(source, reading=None, report=None, is_stored=False) for source in sources
        ]
        st.switch_page("pages/import.py", query_params={"workspace": "own"})


def take_over(view: View) -> None:
    """Preview the files that were carried over from a sandbox."""
    if view.place == "own" and (sources := st.session_state.pop(_CARRIED, None)):
        background.batch_of(view).sources = sources
        background.preview(view, sources)
