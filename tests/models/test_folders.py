import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from memory.core.errors import ModelError
from memory.models.local.embedder import LocalEmbedder
from memory.models.local.files import QUANTISED
from memory.models.local.reranker import LocalReranker


def load(folder: Path) -> LocalEmbedder:
    return LocalEmbedder(str(folder), lambda *_: None)


def scale_weights(folder: Path, factor: float) -> None:
    weights = load_file(folder / "model.safetensors")
    weights["encoder.layer.0.output.LayerNorm.bias"] *= factor
    save_file(weights, folder / "model.safetensors")


def test_a_model_is_exported_once_however_many_ask(tiny_model: Path, exports: Path) -> None:
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(load, [tiny_model] * 4))
    [export] = exports.glob("*.onnx")
    written = export.stat().st_mtime_ns

    load(tiny_model)

    assert export.stat().st_mtime_ns == written
    assert not list(exports.glob("*.part"))


def test_new_weights_are_exported_again(tiny_model: Path) -> None:
    before = load(tiny_model).embed(["red"])

    scale_weights(tiny_model, -1)

    assert not np.allclose(load(tiny_model).embed(["red"]), before)


@pytest.mark.parametrize("file", [QUANTISED, "onnx/model.onnx", "model.onnx"])
def test_a_published_onnx_file_is_preferred(tiny_model: Path, exports: Path, file: str) -> None:
    texts = ["red", "green blue"]
    expected = load(tiny_model).embed(texts)
    (tiny_model / "onnx").mkdir()
    next(exports.glob("*.onnx")).rename(tiny_model / file)

    np.testing.assert_allclose(load(tiny_model).embed(texts), expected, atol=1e-5)
    assert not list(exports.glob("*.onnx"))


def test_windows_are_as_long_as_the_model_was_trained_for(tiny_model: Path) -> None:
    (tiny_model / "sentence_bert_config.json").write_text('{"max_seq_length": 4}')

    once, twice = load(tiny_model).embed(["red green", "red green red green"])

    np.testing.assert_allclose(twice, once, atol=1e-5)


@pytest.mark.parametrize(
    "config", ['{"pooling_mode_cls_token": true}', '{"pooling_mode": "cls"}', '{"pooling_mode": ["cls"]}']
)
def test_first_token_pooling_is_honoured(tiny_model: Path, config: str) -> None:
    mean = load(tiny_model).embed(["red green"])
    (tiny_model / "1_Pooling").mkdir()
    (tiny_model / "1_Pooling/config.json").write_text(config)

    assert not np.allclose(load(tiny_model).embed(["red green"]), mean)


def test_a_vector_that_is_not_a_number_is_refused(tiny_model: Path) -> None:
    scale_weights(tiny_model, float("nan"))

    with pytest.raises(ModelError, match="not a number"):
        load(tiny_model).embed(["red"])


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors", "model.onnx"])
def test_a_damaged_file_is_named(tiny_model: Path, file: str) -> None:
    (tiny_model / file).write_text("damaged")

    with pytest.raises(ModelError, match=file):
        load(tiny_model)


def test_an_architecture_that_cannot_be_converted_is_named(tiny_model: Path) -> None:
    (tiny_model / "config.json").write_text(json.dumps({"model_type": "mpnet"}))

    with pytest.raises(ModelError, match=r"mpnet.*onnx/model\.onnx"):
        load(tiny_model)


def test_a_reranker_needs_a_head(tiny_model: Path) -> None:
    with pytest.raises(ModelError, match="which every reranker needs"):
        LocalReranker(str(tiny_model), lambda *_: None)


def test_a_cache_that_cannot_be_written_is_named(tiny_model: Path, exports: Path) -> None:
    exports.parent.write_text("a file where the folder should be")

    with pytest.raises(ModelError, match="writable"):
        load(tiny_model)
