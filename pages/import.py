"""Bring in the memories that you already have."""

import streamlit as st

from memory.ui import notices, session
from memory.ui.importing import choosing, current, past, work

view = session.view()
bench = work.bench_of(view)
is_busy = view.desk.importing is not None

with st.container(key="headline"):
    if any(source.report for source in bench.sources) and not is_busy:
        current.headline(bench.sources)
    else:
        past.headline(view)

main, side = st.columns([72, 28], gap="medium")
with main, st.container(key="importing"):
    notices.show(view)
    if is_busy:
        work.show_progress(view, key="page")
    elif bench.sources:
        current.show(view, bench)
    else:
        choosing.show(view)
with side, st.container(key="imports", gap="xsmall"):
    past.show(view)
