"""The server's time for each page, and for a GC preview. The browser's drawing is not in it."""

import os
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.testing.v1 import AppTest

from benchmarks.speed import corpus
from benchmarks.speed.timing import median_ms, milliseconds, report
from memory import Engine, Scope
from memory.analysis.impact import impact_of, sizes_around
from memory.lifecycle.gc import plan_gc
from memory.services.runtime import runtime
from memory.workspace import DATA_DIR_VARIABLE, Workspace
from memory.writing.editing import plan_trash

_PAGES = Path(__file__).parents[2] / "pages"
_SCRIPT = """
import streamlit as st
from memory.ui import frame
frame.show([st.Page(f"pages/{{name}}.py", default=name == {shown!r}) for name in {names!r}])
"""
_RUNS = 6


def measure(folder: Path) -> None:
    os.environ[DATA_DIR_VARIABLE] = str(folder)
    runtime.cache_clear()
    workspace = runtime().workspace("own")
    with Workspace.open(folder) as waiting:  # It loads the models, which the whole process shares.
        for question in corpus.questions(3, seed=5):
            Engine(waiting).ask(question)
    try:
        with TemporaryDirectory() as scratch:
            shutil.copytree(_PAGES, Path(scratch, "pages"))
            names = sorted(page.stem for page in _PAGES.glob("*.py"))
            for name in names:
                (script := Path(scratch, f"show_{name}.py")).write_text(
                    _SCRIPT.format(shown=name, names=names)
                )
                _measure_page(name, AppTest.from_file(script, default_timeout=600), workspace)
        report("A GC preview of 1,000 rows", median_ms(lambda _: _preview_gc(workspace), range(_RUNS)))
    finally:
        runtime().close()


def _measure_page(name: str, app: AppTest, workspace: Workspace) -> None:
    if name == "retrieval":
        app.query_params["q"] = corpus.questions(1, seed=5)[0]
    report(f"{name}: a rerun", median_ms(lambda _: app.run(), range(_RUNS)))
    engine, after_a_write = Engine(workspace), []
    for text in corpus.messages(3, seed=6):
        written = engine.remember(text)
        after_a_write.append(milliseconds(app.run))
        workspace.run(partial(plan_trash, memory_id=written.memory_ids[0]), Scope())
    report(f"{name}: a rerun after a write", sorted(after_a_write)[1])
    assert not app.exception, app.exception


def _preview_gc(workspace: Workspace) -> None:
    plan = workspace.plan(plan_gc, Scope())
    sizes_around(plan, workspace.store)
    impact_of(plan, workspace.store, workspace.retriever, workspace.embedding)
