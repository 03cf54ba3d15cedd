import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memory.core.errors import ModelError
from memory.models.loading import Loader, Report
from memory.models.registry import PRESETS, ModelChoice, Models, ModelState
from memory.models.settings import ModelSettings


def models_in(folder: Path, *, wait: bool = True, reranker: str | None = None) -> Models:
    return Models(ModelChoice("local", str(folder), reranker), ModelSettings(), wait=wait)


def finish_loading() -> None:
    for thread in threading.enumerate():
        if thread.name == "memloupe-models":
            thread.join()


def test_without_waiting_only_start_loading_loads(tiny_model: Path) -> None:
    models = models_in(tiny_model, wait=False)
    with pytest.raises(ModelError, match="is not loaded"):
        models.embedder()
    assert [status.state for status in models.status()] == [ModelState.IDLE]

    models.start_loading()
    finish_loading()

    assert [status.state for status in models.status()] == [ModelState.READY]
    assert models.embedder().name == str(tiny_model)
    assert models.reranker() is None


def test_a_failed_reranker_leaves_the_embedder_usable(tiny_model: Path) -> None:
    models = models_in(tiny_model, wait=False, reranker=str(tiny_model / "missing"))

    models.start_loading()
    finish_loading()

    assert [(status.role, status.state) for status in models.status()] == [
        ("embedder", ModelState.READY),
        ("reranker", ModelState.FAILED),
    ]
    with pytest.raises(ModelError, match=r"is not loaded.*neither a folder"):
        models.reranker()


@pytest.mark.parametrize("retry", ["start_loading", "time"])
def test_a_failure_is_remembered_until_a_retry(
    tiny_model: Path, monkeypatch: pytest.MonkeyPatch, retry: str
) -> None:
    models = models_in(tiny_model)
    hidden = (tiny_model / "tokenizer.json").rename(tiny_model / "hidden")
    with pytest.raises(ModelError, match="not a whole model"):
        models.embedder()
    hidden.rename(tiny_model / "tokenizer.json")
    with pytest.raises(ModelError, match="not a whole model"):
        models.embedder()

    if retry == "start_loading":
        models.start_loading()
    else:
        monkeypatch.setattr("memory.models.loading.monotonic", lambda: float("inf"))

    assert models.embedder().embed(["red"]).shape == (1, 8)


def test_workspaces_and_threads_get_one_copy(tiny_model: Path) -> None:
    with ThreadPoolExecutor(4) as pool:
        embedders = list(pool.map(lambda _: models_in(tiny_model).embedder(), range(4)))

    assert all(embedder is embedders[0] for embedder in embedders)


def test_a_load_in_progress_can_be_watched_without_waiting() -> None:
    halfway, finish = threading.Event(), threading.Event()

    def build(report: Report) -> str:
        report("Downloading 1 of 2 MB", 0.5)
        halfway.set()
        finish.wait(30)
        return "model"

    loader = Loader("embedder", "slow", build)
    with ThreadPoolExecutor() as pool:
        pool.submit(loader.load)
        halfway.wait()
        assert (loader.status.detail, loader.status.progress) == ("Downloading 1 of 2 MB", 0.5)
        assert not loader.enqueue()
        with pytest.raises(ModelError, match="is still loading"):
            loader.loaded()
        finish.set()

    assert loader.loaded() == "model"


def test_an_unforeseen_failure_is_shown_too() -> None:
    def build(_: Report) -> str:
        raise ImportError("DLL load failed")

    loader = Loader("embedder", "native", build)
    with pytest.raises(ModelError, match="DLL load failed"):
        loader.load()

    assert loader.status.state is ModelState.FAILED


def test_models_that_are_off_refuse_everything(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", "sk-1")
    models = Models.off(PRESETS["local"])
    models.start_loading()

    assert models.chat is None
    assert {status.state for status in models.status()} == {ModelState.IDLE}
    for get in (models.embedder, models.reranker):
        with pytest.raises(ModelError, match="models were switched off"):
            get()


def test_exiting_stops_a_background_load_between_two_steps(run_python: Callable[..., str]) -> None:
    script = """
import threading, time
from memory.models.loading import Loader, load_in_background
started = threading.Event()
def download_for_ever(report):
    try:
        while True:
            started.set()
            time.sleep(0.01)
            report("Downloading", None)
    finally:
        print("stopped")
load_in_background([Loader("embedder", "endless", download_for_ever)])
started.wait()
"""

    assert run_python(script) == "stopped\n"
