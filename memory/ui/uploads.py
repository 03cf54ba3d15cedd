"""Importing files from the browser."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from memory.core.errors import MemloupeError
from memory.core.reading import ImportReport
from memory.core.text import counted
from memory.runtime import runtime
from memory.ui import markup
from memory.ui.session import Importing, Notice, View


def show(view: View) -> None:
    markup.show(markup.div("section heading", "Import"))
    # A new key empties the widget, so that a file is imported once and into one scope.
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"
    st.file_uploader(
        "Chat JSONL, Markdown or text",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _start(view, st.session_state[key]),
        disabled=view.desk.importing is not None,
    )
    if view.desk.importing:
        _progress(view, view.desk.importing)


def _start(view: View, files: list[UploadedFile]) -> None:
    # The browser may report the same files again before it has drawn the new, empty widget.
    taken: set[str] = st.session_state.setdefault("uploaded", set())
    contents = [(file.name, file.getvalue()) for file in files if file.file_id not in taken]
    if not contents:
        return
    taken.update(file.file_id for file in files)
    st.session_state["uploads"] += 1
    view.desk.notices.clear()
    earlier, importing = view.desk.importing, Importing()

    def import_all() -> list[Notice]:
        reported = earlier.outcome.result() if earlier else []
        return [*reported, *(_import(view, name, data, importing) for name, data in contents)]

    importing.outcome = runtime().workers.submit(import_all)
    view.desk.importing = importing


def _import(view: View, name: str, data: bytes, importing: Importing) -> Notice:
    def progress(done: int, total: int) -> None:
        importing.done, importing.total = done, total

    progress(0, 0)
    try:
        return _notice(name, view.workspace.import_upload(name, data, view.scope, progress))
    except MemloupeError as error:
        return Notice(str(error), failed=True)


@st.fragment(run_every=0.5)
def _progress(view: View, importing: Importing) -> None:
    if importing.outcome.done():
        view.desk.importing = None
        view.desk.notices += importing.outcome.result()
        st.rerun()
    counts = f"Importing {importing.done:,} of {importing.total:,}" if importing.total else "Reading…"
    st.progress(importing.done / (importing.total or 1), text=counts)


def _notice(name: str, report: ImportReport) -> Notice:
    counts = [f"{report.stored:,} stored"]
    counts += [counted(report.duplicates, "duplicate")] if report.duplicates else []
    counts += [f"{report.refused:,} refused"] if report.refused else []
    counts += [f"{report.skipped:,} skipped"] if report.skipped else []
    details = tuple(f"{left.where}: {left.reason}" for left in report.skips + report.refusals)
    return Notice(f"{name}: {', '.join(counts)}.", receipt_id=report.receipt_id, details=details)
