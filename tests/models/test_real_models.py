"""The presets' own models, downloaded on the first run."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from memory.core.errors import ModelError
from memory.models.identity import embedder_identity, reranker_identity
from memory.models.interfaces import Embedder, Reranker
from memory.models.local.embedder import LocalEmbedder
from memory.models.local.files import find_model
from memory.models.local.reranker import LocalReranker
from memory.models.registry import PRESETS, ModelChoice, Models
from memory.models.settings import ModelSettings

KOREAN = "나는 매일 아침 커피를 마신다."
TEXTS = ["Yes.", "I drink coffee every morning.", "We ship on 3 March, unless the audit slips again.", "Mina"]


@pytest.fixture
def light() -> Embedder:
    return Models(PRESETS["light"], ModelSettings()).embedder()


@pytest.fixture
def multilingual() -> Embedder:
    return Models(PRESETS["local"], ModelSettings()).embedder()


@pytest.fixture
def reranker() -> Reranker | None:
    return Models(PRESETS["local"], ModelSettings()).reranker()


@pytest.mark.usefixtures("exports")
def test_an_export_matches_the_published_onnx_file(light: Embedder, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("memory.models.local.files._WEIGHTS_BEST_FIRST", ["model.safetensors"])
    exported = LocalEmbedder("sentence-transformers/all-MiniLM-L6-v2", lambda *_: None)

    cosines = (exported.embed(TEXTS) * light.embed(TEXTS)).sum(axis=1)

    assert cosines.min() > 0.9998
    assert embedder_identity(exported) == light.name


def test_a_presets_model_is_recognised_in_a_folder_and_no_other_is(tiny_model) -> None:
    folder, _ = find_model(PRESETS["light"].embedder, lambda *_: None)
    copy, other = (
        Models(ModelChoice("light", str(path), None), ModelSettings()) for path in (folder, tiny_model)
    )
    copy.embedder()
    other.embedder()

    assert (copy.identity, other.identity) == (PRESETS["light"], other.choice)


def test_the_default_models_are_recognised_by_their_results(multilingual, reranker) -> None:
    def reversed_scores(query, passages):
        return reranker.score(query, passages)[::-1]

    assert embedder_identity(SimpleNamespace(name="folder", embed=multilingual.embed)) == multilingual.name
    assert reranker_identity(SimpleNamespace(name="folder", score=reranker.score)) == reranker.name
    assert reranker_identity(SimpleNamespace(name="folder", score=reversed_scores)) == "folder"


def test_the_multilingual_embedder_matches_its_fp32_reference(multilingual: Embedder) -> None:
    english, korean = multilingual.embed(["I drink coffee every morning.", KOREAN])

    assert english @ korean == pytest.approx(0.9885, abs=0.005)


def test_decomposed_korean_means_the_same(multilingual: Embedder) -> None:
    composed, decomposed = multilingual.embed([KOREAN, unicodedata.normalize("NFD", KOREAN)])

    assert composed @ decomposed == pytest.approx(1, abs=1e-5)


def test_the_reranker_matches_its_fp32_reference(reranker: Reranker) -> None:
    passages = ["Rain.", "Mina lives in Busan.", "The quarterly report is due on Friday, before noon."]

    short, answer, long = reranker.score("Where does Mina live?", passages)

    assert answer == pytest.approx(9.74, abs=0.3)
    assert max(short, long) < 0


def test_a_long_pair_is_truncated(reranker: Reranker) -> None:
    passage = "Mina lives in Busan. " + "It rains. " * 400

    first, second = reranker.score("Where does Mina live?\ud800", [passage, passage + "She moved."])

    assert first == pytest.approx(second, abs=1e-4)


def test_any_text_gets_a_unit_vector(light: Embedder) -> None:
    vectors = light.embed(["", " \n", "\ud800\x00", "🙂", "[SEP]", "x" * 5_000])

    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), np.ones(6), atol=1e-5)
    assert light.embed([]).shape == (0, 384)


def test_a_vector_depends_on_neither_its_batch_nor_its_thread(multilingual: Embedder) -> None:
    with ThreadPoolExecutor(4) as pool:
        alone = np.vstack(list(pool.map(lambda text: multilingual.embed([text]), TEXTS)))

    np.testing.assert_allclose(multilingual.embed(TEXTS), alone, atol=1e-5)


def test_the_end_of_a_long_text_counts(light: Embedder) -> None:
    opening = "The committee reviewed the budget. " * 90  # More tokens than the model has positions.
    ending = "Penguins dive for fish in Antarctica. " * 20

    query, without_ending, whole = light.embed(["penguins", opening, opening + ending])

    assert query @ whole > query @ without_ending + 0.1


def test_an_embedder_is_refused_as_a_reranker() -> None:
    with pytest.raises(ModelError, match="MEMLOUPE_RERANKER"):
        LocalReranker(PRESETS["light"].embedder, lambda *_: None)
