import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from pytest_httpserver import HTTPServer
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.endpoint import Endpoint


@pytest.fixture(autouse=True)
def _no_model_settings(monkeypatch: pytest.MonkeyPatch) -> None:
    for variable in list(os.environ):
        if variable.startswith(("MEMLOUPE_", "OPENAI_")) and variable != "MEMLOUPE_CITATION_MODEL":
            monkeypatch.delenv(variable)


@pytest.fixture
def endpoint(httpserver: HTTPServer, monkeypatch: pytest.MonkeyPatch) -> Endpoint:
    endpoint = Endpoint(httpserver)
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    return endpoint


@pytest.fixture
def exports(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty cache for converted models."""
    monkeypatch.setattr("memory.models.local.export.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache" / "models"


@pytest.fixture
def tiny_model(tmp_path: Path, exports: Path) -> Path:
    """A folder that holds a one-layer BERT embedder with random weights. It knows red, green and blue."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    width, positions = 8, 16
    vocabulary = {token: i for i, token in enumerate(["[UNK]", "[CLS]", "[SEP]", "red", "green", "blue"])}

    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    framing = {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]}
    (folder / "tokenizer.json").write_text(
        json.dumps(json.loads(tokenizer.to_str()) | {"post_processor": framing})
    )

    config = {"hidden_size": width, "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config | {"max_position_embeddings": positions}))

    tables = {"word": len(vocabulary), "position": positions, "token_type": 2}
    shapes: dict[str, tuple[int, ...]] = {
        f"embeddings.{table}_embeddings.weight": (rows, width) for table, rows in tables.items()
    }
    dense = [f"attention.self.{part}" for part in ("query", "key", "value")]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    for layer in dense:
        shapes |= {
            f"encoder.layer.0.{layer}.weight": (width, width),
            f"encoder.layer.0.{layer}.bias": (width,),
        }
    for layer in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{layer}.LayerNorm.weight": (width,), f"{layer}.LayerNorm.bias": (width,)}
    random = np.random.default_rng(0)
    weights = {name: random.standard_normal(shape, dtype=np.float32) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.fixture
def run_python(tmp_path: Path) -> Callable[..., str]:
    """Run a script with empty caches, in a new process because the hub reads its settings on import."""

    def run(script: str, **variables: str) -> str:
        caches = {"HF_HUB_CACHE": str(tmp_path / "hub"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        result = subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | caches | variables,
            capture_output=True,
            text=True,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
