import numpy as np
import pytest
from pytest_httpserver import HTTPServer

from memory.core.errors import ModelError
from memory.models.interfaces import Embedder
from memory.models.registry import PRESETS, Models
from memory.models.settings import load_settings
from tests.endpoint import Endpoint


def load() -> Embedder:
    return Models(PRESETS["openai"], load_settings()).embedder()


def test_vectors_come_back_in_order_across_requests(endpoint: Endpoint) -> None:
    embedder = load()
    texts = ["", *(f"memory number {number}" for number in range(40))]

    vectors = embedder.embed(texts)

    assert len(endpoint.embedded) == 2
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    for index in (0, 5, 40):
        np.testing.assert_allclose(vectors[index], embedder.embed([texts[index]])[0])


def test_a_long_text_is_sent_whole_in_windows(endpoint: Endpoint) -> None:
    text = "budget " * 2_000 + "penguins"

    vectors = load().embed([text])

    [windows] = endpoint.embedded
    assert len(vectors) == 1 < len(windows)
    assert " ".join(windows) == text


def test_a_failure_is_not_cached_and_a_result_is(endpoint: Endpoint) -> None:
    embedder = load()
    endpoint.fail_embeddings(404, "No such model")

    with pytest.raises(ModelError, match="MEMLOUPE_EMBEDDER"):
        embedder.embed(["query"])
    embedder.embed(["query"])
    embedder.embed(["query"])

    assert len(endpoint.embedded) == 2


@pytest.mark.parametrize("rows", [[[1]], [[1], [1, 2]], [[1], [0]], [[], []], [[1], ["x"]]])
def test_unusable_vectors_are_refused(
    httpserver: HTTPServer, monkeypatch: pytest.MonkeyPatch, rows: list[list[object]]
) -> None:
    data = [{"index": index, "embedding": row} for index, row in enumerate(rows)]
    httpserver.expect_request("/embeddings").respond_with_json({"data": data})
    monkeypatch.setenv("OPENAI_BASE_URL", httpserver.url_for("/"))

    with pytest.raises(ModelError, match=r"OpenAI-compatible|zero or not a number"):
        load().embed(["one", "two"])


def test_the_openai_preset_needs_an_endpoint() -> None:
    with pytest.raises(ModelError, match="OPENAI_API_KEY"):
        load()
