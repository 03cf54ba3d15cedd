"""What surrounds every page: the style sheet, the sidebar, and a sentence in place of a traceback."""

from collections.abc import Callable

import streamlit as st

from memory.core.errors import MemloupeError
from memory.ui import markup, palette, session, sidebar

ICON = markup.ASSETS / "icon.svg"


def show(page: Callable[[], None]) -> None:
    st.html(markup.ASSETS / "style.css")
    try:
        with st.sidebar, st.container(gap="xsmall"):
            session.set_view(sidebar.show(ICON))
        page()
    except MemloupeError as error:
        markup.show(markup.callout(str(error), palette.BAD))
        if st.button("Start over"):
            st.query_params.clear()
            st.session_state.clear()
            st.rerun()
