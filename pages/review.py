"""Decide on what the engine proposes."""

import streamlit as st

from memory.ui import notices, session
from memory.ui.review import aside, queue

view = session.view()
inbox = view.workspace.review.inbox(view.scope, view.now)

aside.headline(inbox)
rows, side = st.columns([72, 28])

with rows, st.container(key="inbox", gap="xsmall"):
    notices.show(view)
    queue.show(view, inbox)
with side, st.container(key="aside", gap="xsmall"):
    aside.show(view, inbox)
