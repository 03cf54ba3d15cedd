"""Runs an import on a worker thread, so that a click on the page does not stop it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import cast

import streamlit as st

from memory.core.errors import MemloupeError
from memory.core.import_report import Columns, ImportReport
from memory.core.scope import Scope
from memory.core.text import counted
from memory.services.runtime import runtime
from memory.services.values import (
    Choices,
    Location,
    MappingError,
    Progress,
    Reading,
    Upload,
    demo_at,
    narrowed,
)
from memory.ui import refresh
from memory.ui.session import Importing, Notice, View


class StoppedError(MemloupeError):
    pass


@dataclass(slots=True, eq=False)
class Pending:
    """One source, from its preview to its report."""

    location: Location | None  # None once it is stored for good.
    name: str
    choices: Choices = field(default_factory=Choices)
    from_user: str | None = None
    users: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()
    columns: Columns | None = None
    reading: Reading | None = None
    report: ImportReport | None = None
    problem: str | None = None
    is_stored: bool = False

    @classmethod
    def uploaded(cls, name: str, data: bytes) -> "Pending":
        return cls(Upload(name, data), name)


@dataclass(slots=True)
class Batch:
    sources: list[Pending] = field(default_factory=list)
    doing: str = ""
    stopping: bool = False
    working: Lock = field(default_factory=Lock)


def batch_of(view: View) -> Batch:
    # Tied to the tab's state, so that it is dropped when a sandbox is restarted.
    batches = cast(dict[tuple[str, Scope], tuple[object, Batch]], st.session_state.setdefault("batches", {}))
    key = view.place, view.scope
    if key not in batches or batches[key][0] is not view.state:
        batches[key] = view.state, Batch()
    return batches[key][1]


def preview(view: View, sources: Sequence[Pending]) -> None:
    _start(view, sources, lambda source, progress: _look(view, source, progress), "Checking")


def store(view: View, sources: Sequence[Pending], *, announce: bool = False) -> None:
    """A source that has had no preview is read first."""

    def step(source: Pending, progress: Progress) -> Iterable[Notice]:
        reading = _read(view, source, progress) if source.reading is None else source.reading
        source.report = view.services.importer.write(reading, view.scope, progress)
        source.is_stored = True
        if view.place == "own":  # From a sandbox it may yet be imported there.
            source.location, source.choices = None, replace(source.choices, api_key=None)
        warnings = [] if view.place == "own" else [Notice(lost_with(view))]
        return [_notice(source.name, source.report), *warnings * (source is sources[-1])] if announce else []

    _start(view, sources, step, "Importing", announce=announce)


def lost_with(view: View) -> str:
    if demo_at(view.place):
        return "This is the demo. What you import here is deleted when the demo is started again."
    return "This is a sandbox copy. What you import here is deleted with it."


def collect_outcome(view: View) -> None:
    """Before anything of an import is drawn."""
    if (importing := view.state.importing) and importing.outcome.done():
        view.state.importing = None
        view.state.notices[:] = importing.outcome.result()


def show_progress(view: View, *, key: str) -> None:
    if importing := view.state.importing:
        refresh.watch(lambda: _progress(view, importing, key), every=0.5)


def _read(view: View, source: Pending, progress: Progress) -> Reading:
    assert source.location is not None
    try:
        whole = view.services.importer.read(source.location, source.choices, progress)
    except MappingError as error:
        source.columns = error.columns
        raise
    source.users, source.columns = tuple(sorted(whole.users)), whole.columns
    source.reading = narrowed(whole, from_user=source.from_user)
    return source.reading


def _look(view: View, source: Pending, progress: Progress) -> Iterable[Notice]:
    source.report = None
    reading = _read(view, source, progress)
    source.report = view.services.importer.write(reading, view.scope, progress, dry_run=True)
    return ()


def _start(
    view: View,
    sources: Sequence[Pending],
    step: Callable[[Pending, Progress], Iterable[Notice]],
    doing: str,
    *,
    announce: bool = False,
) -> None:
    batch, earlier, importing, process = batch_of(view), view.state.importing, Importing(), runtime()

    def progress(done: int, total: int) -> None:
        importing.done, importing.total = done, total
        if batch.stopping or process.stopping:
            raise StoppedError(
                "It was stopped. What it had stored is listed under Imports, to finish or undo."
            )

    def work() -> list[Notice]:
        notices = earlier.outcome.result() if earlier else []
        with batch.working:
            batch.doing, batch.stopping = doing, False
            # A second click may have asked for the same again, before the page had changed.
            for source in (source for source in sources if not source.is_stored):
                source.problem = None
                try:
                    progress(0, 0)
                    notices += step(source, progress)
                except MemloupeError as error:
                    source.problem, source.report = str(error), None
                    notices += [Notice(str(error), failed=True)] if announce else []
        return notices

    view.state.notices.clear()
    importing.outcome = process.workers.submit(work)
    view.state.importing = importing


def _progress(view: View, importing: Importing, key: str) -> bool:
    batch, done, total = batch_of(view), importing.done, importing.total
    counts = f"{batch.doing} {done:,} of {total:,}" if total else f"Reading… {counted(done, 'record')}"
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.progress(done / total if total else 0.0, text=counts)
        if st.button("Stop", key=f"stop-{key}", type="tertiary"):
            batch.stopping = True
    return importing.outcome.done()


def _notice(name: str, report: ImportReport) -> Notice:
    counts = [f"{report.stored:,} stored"]
    counts += [counted(report.duplicates, "duplicate")] if report.duplicates else []
    counts += [f"{report.refused:,} refused"] if report.refused else []
    counts += [f"{report.skipped:,} skipped"] if report.skipped else []
    offered = " The Import page has what the assistant saved about you, to review." if report.offers else ""
    details = (*report.notes, *(f"{left.where}: {left.reason}" for left in report.skips + report.refusals))
    return Notice(f"{name}: {', '.join(counts)}.{offered}", receipt_id=report.receipt_id, details=details)
