"""What a new process imports and downloads, against a stand-in for the hub."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import onnx
import pytest
from pytest_httpserver import HTTPServer

from memory.models.local.embedder import LocalEmbedder
from memory.models.local.files import POOLING_CONFIG, QUANTISED

RunPython = Callable[..., str]

COMMIT = "a" * 40
LOAD = """
from memory.core.errors import ModelError
from memory.models.local.embedder import LocalEmbedder
try:
    print(LocalEmbedder("acme/tiny", print).embed(["red"]).shape)
except ModelError as error:
    print(error)
"""


@pytest.fixture
def hub(httpserver: HTTPServer) -> dict[str, str]:
    return {
        "HF_ENDPOINT": httpserver.url_for("").rstrip("/"),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
    }


def publish(folder: Path, server: HTTPServer, *also_listed: str) -> None:
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    siblings = [{"rfilename": name} for name in (*files, *also_listed)]
    listing = {"id": "acme/tiny", "sha": COMMIT, "siblings": siblings}
    server.expect_request("/api/models/acme/tiny").respond_with_json(listing)
    for name, content in files.items():
        headers = {
            "ETag": hashlib.sha256(content).hexdigest(),
            "X-Repo-Commit": COMMIT,
            "X-HF-Warning": "Log in.",
        }
        server.expect_request(f"/acme/tiny/resolve/main/{name}").respond_with_data(content, headers=headers)


def test_a_model_is_downloaded_with_progress_and_then_needs_no_network(
    run_python: RunPython, hub: dict[str, str], httpserver: HTTPServer, tiny_model: Path
) -> None:
    publish(tiny_model, httpserver)

    first = run_python(LOAD, **hub)
    httpserver.clear()
    second = run_python(LOAD, **hub)

    assert "MB 1.0\n" in first
    assert first.endswith("(1, 8)\n")
    assert second == "Loading None\n(1, 8)\n"
    assert httpserver.log == []


def withhold(server, file, status=404, **headers):
    server.expect_request(f"/acme/tiny/resolve/main/{file}").respond_with_data(status=status, headers=headers)


def test_files_that_are_listed_but_not_served_are_passed_over(run_python, hub, httpserver, tiny_model):
    publish(tiny_model, httpserver, QUANTISED, "onnx/model.onnx", POOLING_CONFIG)
    withhold(httpserver, QUANTISED)  # As a mirror does.
    withhold(httpserver, "onnx/model.onnx", **{"X-Error-Code": "EntryNotFound"})  # As the hub does.
    withhold(httpserver, POOLING_CONFIG)

    assert run_python(LOAD, **hub).endswith("(1, 8)\n")


@pytest.mark.parametrize("file", ["tokenizer.json", "model.safetensors"])
def test_a_needed_file_that_is_not_served_is_explained(run_python, hub, httpserver, tiny_model, file):
    (tiny_model / file).unlink()
    publish(tiny_model, httpserver, file)
    withhold(httpserver, file)

    assert "no tokenizer or no weights" in run_python(LOAD, **hub)


def test_another_failure_does_not_change_which_weights_are_used(run_python, hub, httpserver, tiny_model):
    publish(tiny_model, httpserver, QUANTISED)
    withhold(httpserver, QUANTISED, 400)

    assert "could not be downloaded" in run_python(LOAD, **hub)


def test_tensors_kept_beside_the_graph_are_downloaded(run_python, hub, httpserver, tiny_model, exports):
    LocalEmbedder(str(tiny_model), lambda *_: None)
    graph = onnx.load(next(exports.glob("*.onnx")))
    beside = {"save_as_external_data": True, "location": "model.onnx_data", "size_threshold": 90}
    onnx.save(graph, tiny_model / "model.onnx", **beside)
    assert (tiny_model / "model.onnx_data").stat().st_size
    publish(tiny_model, httpserver)

    assert run_python(LOAD, **hub).endswith("(1, 8)\n")


def test_a_refused_model_is_explained(
    run_python: RunPython, hub: dict[str, str], httpserver: HTTPServer
) -> None:
    httpserver.expect_request("/api/models/acme/tiny").respond_with_data(status=403)

    assert "refused it (HTTP 403)" in run_python(LOAD, **hub)


def test_offline_with_an_empty_cache_is_explained(run_python: RunPython, hub: dict[str, str]) -> None:
    output = run_python(LOAD, **hub | {"HF_HUB_OFFLINE": "1"})

    assert "acme/tiny could not be downloaded" in output
    assert "HF_HUB_OFFLINE" in output


def test_constructing_models_imports_no_model_library(run_python: RunPython) -> None:
    script = """
import sys
from memory.models.registry import PRESETS, Models
from memory.models.settings import load_settings
for choice in PRESETS.values():
    Models(choice, load_settings()).status()
print(*{"onnxruntime", "onnx", "tokenizers", "huggingface_hub", "openai"} & set(sys.modules))
"""

    assert run_python(script, OPENAI_API_KEY="sk-1") == "\n"
