"""Find, read, correct and tidy memories by hand."""

import streamlit as st

from memory.ui import markup, notices, session, words
from memory.ui.memories import actions, address, detail, filters, heading, listing, table

view = session.view()
query = address.read(address.params(), words.viewer_zone())
shown = listing.fetch(view, query)

heading.show(view, shown)
with st.container(key="curating", horizontal=True, wrap=False):
    rows = st.container(key="rows", gap="xsmall")
    if memory_id := st.query_params.get("memory"):
        with st.container(key="detail", border=True, gap="xsmall", width=400):
            detail.show(view, memory_id)

with rows:
    filters.search(view, query)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        filters.statuses(shown)
        filters.chips()
    with st.container(key="outcome", gap="xsmall"):
        notices.show(view)
        if shown.caveat:
            markup.show(markup.caution(shown.caveat))
    if shown.memories:
        toolbar = st.container(key="actions", horizontal=True, vertical_alignment="center", gap="xxsmall")
        ticked = table.show(shown)
        table.pager(shown)
        with toolbar:
            actions.toolbar(view, shown, ticked)
    else:
        heading.empty(view, shown)

actions.open_awaited_preview(view)
