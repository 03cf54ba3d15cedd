"""The dashboard: `memloupe`, or `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from memory.runtime import runtime
from memory.ui import frame


def main() -> None:
    st.set_page_config(page_title="Memloupe", page_icon=frame.ICON, layout="wide")
    pages = [
        st.Page("pages/chat.py", title="Chat", icon=":material/forum:", default=True),
        st.Page("pages/lifecycle.py", title="Lifecycle", icon=":material/hourglass_top:"),
        st.Page("pages/review.py", title="Review", icon=":material/rule:"),
    ]
    frame.show(pages)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    runtime().start()
    try:
        yield
    finally:
        runtime().close()


app = st.App(main, lifespan=lifespan)
