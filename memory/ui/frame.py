"""What surrounds every page: the style sheets, the sidebar and the error message."""

from collections.abc import Sequence

import streamlit as st

from memory.core.days import read_in
from memory.core.errors import MemloupeError
from memory.services.values import demo_at
from memory.ui import dialogs, markup, notices, page_header, palette, session, sidebar, tour, words

ICON = markup.ASSETS / "icon.svg"


def show(pages: Sequence[st.Page]) -> None:
    dialogs.note_closed()
    page = st.navigation(pages, position="hidden")
    for sheet in sorted(markup.ASSETS.glob("*.css")):
        st.html(sheet)
    st.html(f"<script>{(markup.ASSETS / 'clicks.js').read_text()}</script>", unsafe_allow_javascript=True)
    try:
        with st.sidebar, st.container(gap="xsmall"):
            sidebar.brand(ICON)
            links = st.container(gap="xsmall", key="links")
            session.set_view(view := sidebar.show())
            for other in pages:
                links.page_link(other, query_params=sidebar.address(), width="stretch")
        notices.keep_to_page(view, page.title)
        story = demo_at(view.place)
        with st.container(key="top", gap="xxsmall"):
            page_header.show(view, page.title, story)
            if story:
                tour.show(view, story, on_chat=page.title == "Chat")
        with read_in(words.viewer_zone()):
            page.run()
    except MemloupeError as error:
        markup.show(markup.callout(str(error), palette.BAD))
        if st.button("Start over"):
            st.query_params.clear()
            st.session_state.clear()
            st.rerun()
