"""Decide on what the engine proposes."""

import streamlit as st

from memory.ui import notices, session
from memory.ui.review import queue, spared, summary

view = session.view()
inbox = view.services.review.inbox(view.scope, view.now)

summary.headline(inbox)
rows, side = st.columns([72, 28])

with rows, st.container(key="inbox", gap="xsmall"):
    notices.show(view)
    spared.show(view)
    editing = queue.show(view, inbox)
with side, st.container(key="aside", gap="xsmall"):
    # Refreshing the page when the scan ends would close the dialog on what was being typed.
    summary.show(view, inbox, follow_scan=not editing)
