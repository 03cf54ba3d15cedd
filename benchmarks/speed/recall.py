"""A recall through `Engine`, trace stored, beside what it cannot do without, and beside mem0."""

import statistics
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.speed import corpus
from benchmarks.speed.stores import Shape, vectors_for
from benchmarks.speed.timing import median_ms, milliseconds, report
from memory import Engine
from memory.workspace import Workspace

_QUERIES = 31
_RIVAL_QUERIES = 8
_UNASKED = iter(corpus.questions(2_000, seed=1))


def _fresh(count: int) -> list[str]:
    """The models' caches outlive a workspace, so no question is used twice in a process."""
    return list(islice(_UNASKED, count))


def measure(shape: Shape, folder: Path) -> None:
    with Workspace.open(folder) as workspace:
        engine, embedder = Engine(workspace), workspace.models.embedder()
        vectors = vectors_for(shape.memories // shape.users, embedder)

        def bare(query: str) -> object:
            return np.argpartition(vectors @ embedder.embed([query])[0], -5)[-5:]

        def recall(numbered: tuple[int, str]) -> object:
            return engine.recall(numbered[1], scope=shape.scope(numbered[0]), rerank=False)

        report("Query embedding and a bare NumPy scan", median_ms(bare, _fresh(_QUERIES)))
        asked = list(enumerate(_fresh(_QUERIES)))
        report("Recall without rerank", median_ms(recall, asked))
        report("The same queries again", median_ms(recall, asked))
        report("Disk for one trace", _trace_size(workspace) / 1000, "kB")
        _measure_reranked(workspace, shape)


def _trace_size(workspace: Workspace) -> float:
    """The pages of the table and of its indexes, per row."""
    query = "SELECT sum(pgsize) / (SELECT count(*) FROM traces) FROM dbstat WHERE name LIKE '%traces%'"
    with workspace.store.read_logs() as tx:
        return float(tx.connection.exec_driver_sql(query).scalar_one())


def _measure_reranked(workspace: Workspace, shape: Shape) -> None:
    embedder, reranker = workspace.models.embedder(), workspace.models.reranker()
    assert reranker is not None
    score, in_models = reranker.score, [0.0]

    def timed_score(query: str, passages: Sequence[str]) -> list[float]:
        scores: list[float] = []
        in_models[-1] += milliseconds(lambda: scores.extend(score(query, passages)))
        return scores

    totals = []
    with patch.object(reranker, "score", timed_score):
        for number, query in enumerate(_fresh(_QUERIES // 2)):
            in_models.append(milliseconds(lambda: embedder.embed([query])))  # noqa: B023
            embedding = in_models[-1]  # The recall finds it in the cache.
            engine, scope = Engine(workspace), shape.scope(number)
            totals.append(embedding + milliseconds(lambda: engine.recall(query, scope=scope)))  # noqa: B023
    report("Recall with rerank", statistics.median(totals[1:]))
    report("Its model calls alone", statistics.median(in_models[2:]))


def measure_rival(shape: Shape, folder: Path) -> None:
    from benchmarks.rival import open_rival

    with Workspace.open(folder) as workspace, open_rival(embedder := workspace.models.embedder()) as rival:
        texts, vectors = corpus.messages(shape.memories), vectors_for(shape.memories, embedder)
        each = shape.memories // shape.users
        for number, start in enumerate(range(0, shape.memories, each)):
            part = slice(start, start + each)
            rival.load(texts[part], vectors[part], user=f"user-{number}")
        queries = _fresh(_RIVAL_QUERIES)
        report("mem0's search", median_ms(lambda query: rival.search(query, user="user-0", k=5), queries))
