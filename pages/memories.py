"""Find, read, correct and tidy memories by hand."""

import streamlit as st

from memory.ui import markup, notices, session, words
from memory.ui.memories import address, bulk_actions, detail, filters, header, table
from memory.ui.people import directory

view = session.view()
with st.container(key="memory-tabs"):
    _, people = st.tabs(address.TABS, key=address.TAB, bind="query-params")
if people.open:
    with people:
        directory.show(view)
    st.stop()

query = address.read(address.params(), words.viewer_zone())
shown = view.services.browsing.listing(query, view.scope, view.now, page_size=table.PAGE)

header.show(view, shown)
with st.container(key="curating", gap="xsmall"):
    filters.search(view, query)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        filters.statuses(shown)
        filters.chips()
        st.space("stretch")
        filters.row_height()
    with st.container(key="outcome", gap="xsmall"):
        notices.show(view)
        if shown.caveat:
            markup.show(markup.caution(shown.caveat))
    toolbar = st.container(key="actions", horizontal=True, vertical_alignment="center", gap="xxsmall")
    with st.container(key="split", horizontal=True, wrap=False, gap="xsmall"):
        with st.container(key="rows", gap="xxsmall"):
            if shown.memories:
                ticked = table.show(view, shown)
                table.pager(shown)
            else:
                header.empty(view, shown)
        if memory_id := st.query_params.get("memory"):
            with st.container(key="detail", border=True, gap="xsmall", width=420):
                detail.show(view, memory_id)
    if shown.memories:
        with toolbar:
            bulk_actions.toolbar(view, shown, ticked)

bulk_actions.open_awaited_preview(view)
