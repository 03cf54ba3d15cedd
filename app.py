"""The dashboard: `memloupe`, or `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from memory.integrations.loading import configured_retrievers
from memory.server.endpoints import Endpoints
from memory.services.runtime import runtime
from memory.ui import frame

endpoints = Endpoints(lambda: runtime().services("own"))


def main() -> None:
    st.set_page_config(page_title="Memloupe", page_icon=frame.ICON, layout="wide")
    pages = [
        st.Page("pages/chat.py", title="Chat", icon=":material/forum:", default=True),
        st.Page("pages/retrieval.py", title="Retrieval", icon=":material/manage_search:"),
        st.Page("pages/quality.py", title="Quality", icon=":material/monitoring:"),
        st.Page("pages/activity.py", title="Activity", icon=":material/monitor_heart:"),
        st.Page("pages/memories.py", title="Memories", icon=":material/database:"),
        st.Page("pages/import.py", title="Import", icon=":material/upload_file:"),
        st.Page("pages/lifecycle.py", title="Lifecycle", icon=":material/hourglass_top:"),
        st.Page("pages/review.py", title="Review", icon=":material/rule:"),
        st.Page("pages/settings.py", title="Settings", icon=":material/settings:"),
    ]
    frame.show(pages)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    runtime().watched = configured_retrievers()
    async with endpoints.running(st.get_option("server.address")):
        runtime().start()
        try:
            yield
        finally:
            runtime().close()


app = st.App(main, routes=endpoints.routes, middleware=endpoints.middleware, lifespan=lifespan)
