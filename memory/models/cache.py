"""Bounded caches, so that a repeated query calls no model.

Keys are digests: they are small, and the text of an erased memory does not linger in them.
"""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, TypeVar, cast

import numpy as np
from cachetools import LRUCache
from pydantic import BaseModel

from memory.core.message import Message
from memory.models.interfaces import ChatModel, Embedder, Reranker, T, Vectors
from memory.models.loading import ModelStatus

MAX_VECTORS = 4_096
MAX_PAIRS = 20_000
MAX_REPLIES = 256
LARGEST_CACHED_CALL = 32  # A query, or the items of its cards. An import's batches would flush the cache.

V = TypeVar("V")


class _Cache(Generic[V]):
    def __init__(self, size: int) -> None:
        self._values: LRUCache[bytes, V] = LRUCache(size)
        self._lock = threading.Lock()

    def get(
        self, context: str, texts: Sequence[str], work_out: Callable[[list[str]], Iterable[V]]
    ) -> list[V]:
        """A value for each text. Those that are not known yet are worked out together, outside the lock."""
        keys = [_digest(context, text) for text in texts]
        with self._lock:
            values = {key: self._values[key] for key in keys if key in self._values}
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in values}:
            values.update(zip(missing, work_out(list(missing.values())), strict=True))
            with self._lock:
                self._values.update(values)
        return [values[key] for key in keys]


class CachedEmbedder:
    def __init__(self, model: Embedder) -> None:
        self.name = model.name
        self.model = model
        self._vectors: _Cache[Vectors] = _Cache(MAX_VECTORS)

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not 0 < len(texts) <= LARGEST_CACHED_CALL:
            return self.model.embed(texts)
        return np.stack(self._vectors.get("", texts, self.model.embed))


class CachedReranker:
    def __init__(self, model: Reranker) -> None:
        self.name = model.name
        self.model = model
        self._scores: _Cache[float] = _Cache(MAX_PAIRS)

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        return self._scores.get(query, passages, partial(self.model.score, query))


class CachedChat:
    """For the stages of a recall, which must give the same result when only a weight has changed."""

    def __init__(self, model: ChatModel) -> None:
        self.name = model.name
        self._model = model
        self._replies: _Cache[BaseModel] = _Cache(MAX_REPLIES)

    @property
    def status(self) -> ModelStatus:
        return self._model.status

    def stream(self, messages: Sequence[Message]) -> Iterator[str]:
        return self._model.stream(messages)

    def complete_json(self, messages: Sequence[Message], schema: type[T]) -> T:
        (reply,) = self._replies.get(
            repr(schema), [repr(messages)], lambda _: [self._model.complete_json(messages, schema)]
        )
        return cast(T, reply)


def _digest(*texts: str) -> bytes:
    return hashlib.sha256(ascii(texts).encode()).digest()
