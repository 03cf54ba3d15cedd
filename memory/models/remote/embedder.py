"""Sentence vectors from an OpenAI-compatible endpoint."""

import itertools
import textwrap
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from memory.core.errors import ModelError
from memory.core.text import clean
from memory.models.interfaces import Vectors
from memory.models.pooling import pool_windows
from memory.models.remote.connection import Connection
from memory.models.settings import ModelSettings

# OpenAI takes 8,192 tokens an input and 300,000 a request, and no token is shorter than a byte.
_WINDOW_BYTES = 8_000
_WINDOWS_PER_REQUEST = 32
_MAX_BYTES_PER_CHARACTER = 4


class _Embedding(BaseModel):
    index: int = 0  # Some servers leave out a zero.
    embedding: list[float]


class _Reply(BaseModel):
    data: list[_Embedding]


class RemoteEmbedder:
    def __init__(self, name: str, settings: ModelSettings) -> None:
        if not settings.has_endpoint:
            raise ModelError(
                f"{name} needs an endpoint. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."
            )
        self.name = name
        self._connection = Connection(settings, name, "MEMLOUPE_EMBEDDER")

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        windows = [_split(clean(text)) for text in texts]
        inputs = list(itertools.chain.from_iterable(windows))
        rows: list[Vectors] = []
        for start in range(0, len(inputs), _WINDOWS_PER_REQUEST):
            rows += self._request(inputs[start : start + _WINDOWS_PER_REQUEST])
        if len({len(row) for row in rows}) != 1:
            raise self._connection.unexpected_reply()
        return pool_windows(self.name, windows, np.stack(rows))

    def _request(self, inputs: list[str]) -> list[Vectors]:
        with self._connection.explaining_failures():
            # The client would ask for base64, which not every server knows.
            response = self._connection.client.embeddings.with_raw_response.create(
                model=self.name, input=inputs, encoding_format="float"
            )
            items = sorted(_Reply.model_validate_json(response.content).data, key=lambda item: item.index)
        if len(items) != len(inputs):
            raise self._connection.unexpected_reply()
        return [np.array(item.embedding, dtype=np.float32) for item in items]


def _split(text: str) -> list[str]:
    if len(text.encode()) <= _WINDOW_BYTES:
        return [text or " "]  # An empty input is an error.
    return textwrap.wrap(text, _WINDOW_BYTES // _MAX_BYTES_PER_CHARACTER)
