"""Bounded caches, so that a repeated query calls no model.

Keys are digests: they are small, and the text of an erased memory does not linger in them.
"""

import hashlib
import threading
from collections.abc import Sequence

from cachetools import LRUCache

from memory.models.interfaces import Embedder, Reranker, Vectors

MAX_QUERIES = 1_024
MAX_PAIRS = 20_000


class CachedEmbedder:
    """Caches only calls with one text, as a query is, so that an import cannot flush it."""

    def __init__(self, model: Embedder) -> None:
        self.name = model.name
        self._model = model
        self._vectors: LRUCache[bytes, Vectors] = LRUCache(MAX_QUERIES)
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        if len(texts) != 1:
            return self._model.embed(texts)
        key = _digest(texts[0])
        with self._lock:
            vectors = self._vectors.get(key)
        if vectors is None:
            vectors = self._model.embed(texts)
            with self._lock:
                self._vectors[key] = vectors
        return vectors.copy()


class CachedReranker:
    def __init__(self, model: Reranker) -> None:
        self.name = model.name
        self._model = model
        self._scores: LRUCache[bytes, float] = LRUCache(MAX_PAIRS)
        self._lock = threading.Lock()

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        keys = [_digest(query, passage) for passage in passages]
        with self._lock:
            scores = {key: self._scores[key] for key in keys if key in self._scores}
        if missing := {key: text for key, text in zip(keys, passages, strict=True) if key not in scores}:
            scores.update(zip(missing, self._model.score(query, list(missing.values())), strict=True))
            with self._lock:
                self._scores.update(scores)
        return [scores[key] for key in keys]


def _digest(*texts: str) -> bytes:
    return hashlib.sha256(ascii(texts).encode()).digest()
