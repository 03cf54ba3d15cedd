"""Bring in the memories that you already have."""

import streamlit as st

from memory.ui import notices, session
from memory.ui.importing import background, history, pending, sandbox, source_picker

view = session.view()
sandbox.take_over(view)
batch = background.batch_of(view)
history.drop_undone(view, batch)
is_busy = view.state.importing is not None

with st.container(key="headline"):
    if any(source.report for source in batch.sources) and not is_busy:
        pending.headline(batch.sources)
    else:
        history.headline(view)

main, side = st.columns([72, 28], gap="medium")
with main, st.container(key="importing"):
    notices.show(view)
    sandbox.warning(view, key="page")
    if is_busy:
        background.show_progress(view, key="page")
    elif batch.sources:
        pending.show(view, batch)
    else:
        source_picker.show(view)
with side, st.container(key="imports", gap="xsmall"):
    history.show(view)
