"""The server's time for each page, and for a GC preview. The browser's drawing is not in it."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.testing.v1 import AppTest

from benchmarks.speed import corpus
from benchmarks.speed.timing import median_ms, milliseconds, report
from memory import Engine, Scope
from memory.core.draft import Draft
from memory.services import Services
from memory.services.plans import PlanService
from memory.services.runtime import runtime
from memory.workspace import DATA_DIR_VARIABLE, Workspace

_PAGES = Path(__file__).parents[2] / "pages"
_SCRIPT = """
import streamlit as st
from memory.ui import frame
frame.show([st.Page(f"pages/{{n}}.py", title=n.title(), default=n == {shown!r}) for n in {names!r}])
"""
_RUNS = 6


def measure(folder: Path) -> None:
    os.environ[DATA_DIR_VARIABLE] = str(folder)
    runtime.cache_clear()
    services = runtime().services("own")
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
                _measure_page(name, AppTest.from_file(script, default_timeout=600), services)
        report("A GC preview of 1,000 rows", median_ms(lambda _: _preview_gc(services.plans), range(_RUNS)))
    finally:
        runtime().close()


def _measure_page(name: str, app: AppTest, services: Services) -> None:
    if name == "retrieval":
        app.query_params["q"] = corpus.questions(1, seed=5)[0]
    report(f"{name}: a rerun", median_ms(lambda _: app.run(), range(_RUNS)))
    after_a_write = []
    for text in corpus.messages(3, seed=6):
        written = services.memories.remember(Draft(text=text), Scope())
        after_a_write.append(milliseconds(app.run))
        services.memories.forget(written.memory_ids[0], Scope())
    report(f"{name}: a rerun after a write", sorted(after_a_write)[1])
    assert not app.exception, app.exception


def _preview_gc(plans: PlanService) -> None:
    plan = plans.job("gc", Scope())
    plans.sizes_around(plan)
    plans.impact(plan)
