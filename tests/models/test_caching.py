from collections.abc import Sequence

import numpy as np
import pytest

from memory.models.cache import MAX_VECTORS, CachedEmbedder, CachedReranker
from memory.models.interfaces import Vectors


class Recorder:
    name = "recorder"

    def __init__(self) -> None:
        self.seen: list[str] = []

    def embed(self, texts: Sequence[str]) -> Vectors:
        self.seen += texts
        return np.ones((len(texts), 1), dtype=np.float32)

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        self.seen += passages
        return [len(query) * len(passage) for passage in passages]


@pytest.mark.parametrize(("in_bulk", "calls"), [(True, 1), (False, 2)])
def test_a_query_is_evicted_by_other_queries_but_not_by_an_import(in_bulk: bool, calls: int) -> None:
    model = Recorder()
    embedder = CachedEmbedder(model)
    others = [str(number) for number in range(MAX_VECTORS)]

    embedder.embed(["query"])
    for texts in [others] if in_bulk else [[text] for text in others]:
        embedder.embed(texts)
    embedder.embed(["query"])

    assert model.seen.count("query") == calls


def test_changing_a_result_does_not_change_the_cache() -> None:
    embedder = CachedEmbedder(Recorder())

    embedder.embed(["query"]).fill(0)

    assert embedder.embed(["query"]).all()


def test_only_new_pairs_are_scored() -> None:
    model = Recorder()
    reranker = CachedReranker(model)

    assert reranker.score("q", ["a", "bb", "a"]) == [1, 2, 1]
    assert reranker.score("q", ["ccc", "bb"]) == [3, 2]
    assert reranker.score("qq", ["a"]) == [2]
    assert model.seen == ["a", "bb", "ccc", "a"]


def test_the_items_of_a_card_are_embedded_once() -> None:
    model = Recorder()
    embedder = CachedEmbedder(model)

    embedder.embed(["a", "b"])

    assert embedder.embed(["b", "c", "a"]).shape == (3, 1)
    assert model.seen == ["a", "b", "c"]
