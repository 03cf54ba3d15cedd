"""File uploads, and the sidebar's quick import, which has no preview."""

from collections.abc import Callable, Iterable

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from memory.ui import markup
from memory.ui.importing import background, sandbox
from memory.ui.importing.background import Pending
from memory.ui.session import View


def show(view: View) -> None:
    background.collect_outcome(view)
    with st.container(key="quick-import", gap="xsmall"):
        markup.show(
            markup.div("section heading", "Import" if view.place == "own" else "Import into this sandbox")
        )
        uploader(
            view,
            "A chat, a document or a table",
            "upload",
            lambda new: background.store(view, new, announce=True),
        )
        if background.batch_of(view).sources:
            sandbox.warning(view, key="sidebar")
        background.show_progress(view, key="sidebar")


def uploader(view: View, label: str, name: str, start: Callable[[list[Pending]], None]) -> None:
    # A new key empties the widget, so that a file is imported once and into one scope.
    key = f"{name}-{st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        if sources := not_yet_taken(st.session_state[key], st.session_state.setdefault("uploaded", set())):
            st.session_state["uploads"] += 1
            background.batch_of(view).sources = sources
            start(sources)

    busy = view.state.importing is not None
    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take, disabled=busy)


def not_yet_taken(files: Iterable[UploadedFile], taken: set[str]) -> list[Pending]:
    """The browser may report the same files again before it has drawn the new, empty widget."""
    new = [file for file in files if file.file_id not in taken]
    taken.update(file.file_id for file in new)
    return [Pending.uploaded(file.name, file.getvalue()) for file in new]
