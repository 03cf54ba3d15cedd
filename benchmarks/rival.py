"""mem0, set up to be compared with: the same embedder, no chat model, and no telemetry.

It needs the `compare` dependency group: `uv run --group compare python -m benchmarks...`.
"""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

import numpy as np
from qdrant_edge import Bm25

from memory.models.interfaces import Embedder, Vectors

_BATCH = 1_000


class Rival:
    def __init__(self, memory: Any) -> None:
        self.memory = memory

    def add(self, text: str, *, user: str) -> str:
        """Store the text as it is, through mem0's own `add`, and return its id."""
        return str(self.memory.add(text, user_id=user, infer=False)["results"][0]["id"])

    def load(self, texts: Sequence[str], vectors: Vectors, *, user: str) -> None:
        """Fill the store with ready-made vectors. It skips mem0's history, so it is no measure of writing."""
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            self.memory.vector_store.insert(
                vectors=vectors[start : start + _BATCH].tolist(),
                payloads=[{"data": text, "user_id": user} for text in batch],
                ids=[str(uuid4()) for _ in batch],
            )

    def search(self, query: str, *, user: str, k: int) -> list[str]:
        """The ids of the best memories, best first."""
        found = self.memory.search(query, filters={"user_id": user}, top_k=k)
        return [result["id"] for result in found["results"]]


@contextmanager
def open_rival(embedder: Embedder, *, keywords: bool = False) -> Iterator[Rival]:
    """mem0 on its default store, Qdrant's local mode. As installed it searches by meaning alone.

    `keywords` turns on its hybrid search. That wants fastembed, which cannot be installed beside
    tokenizers 1, so Qdrant's own BM25 encoder stands in, with the same defaults.
    """
    with TemporaryDirectory() as folder:
        os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder}  # Both are read on import.
        from mem0 import Memory

        logging.getLogger("mem0").setLevel(logging.ERROR)
        unused = {"provider": "openai", "config": {"api_key": "never-called"}}
        store = {"path": str(Path(folder, "qdrant")), "embedding_model_dims": embedder.embed(["a"]).shape[1]}
        memory = Memory.from_config(
            {
                "llm": unused,
                "embedder": unused,
                "vector_store": {"provider": "qdrant", "config": store},
                "history_db_path": str(Path(folder, "history.db")),
            }
        )
        memory.embedding_model = SimpleNamespace(embed=lambda text, *_: embedder.embed([text])[0].tolist())
        memory.vector_store._bm25_encoder = _KeywordEncoder() if keywords else False
        with memory:
            try:
                yield Rival(memory)
            finally:
                memory.vector_store.client.close()


class _KeywordEncoder:
    def __init__(self) -> None:
        self._model = Bm25()

    def embed(self, texts: Sequence[str]) -> Iterator[SimpleNamespace]:
        for vector in map(self._model.embed_document, texts):
            yield SimpleNamespace(indices=np.array(vector.indices), values=np.array(vector.values))
