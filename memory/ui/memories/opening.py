"""The way from any other page to a memory's detail."""

from typing import NoReturn

import streamlit as st

from memory.core.record import MemoryRecord, Status
from memory.ui import sidebar


def go_to(memory: MemoryRecord) -> NoReturn:
    """It opens beside the others of its status."""
    shelf = {} if memory.status is Status.LIVE else {"status": memory.status.value}
    st.switch_page("pages/memories.py", query_params=sidebar.address() | shelf | {"memory": memory.id})
