"""Sentence vectors from an OpenAI-compatible endpoint."""

import itertools
import textwrap
from collections.abc import Sequence

import httpx2
import numpy as np
from pydantic import BaseModel

from memory.core.errors import InputTooLongError, ModelError
from memory.core.text import clean
from memory.models.interfaces import Vectors
from memory.models.outage import Outage
from memory.models.pooling import pool_windows
from memory.models.remote.connection import Connection, RequestRejectedError
from memory.models.remote.counts import ReportedCounts
from memory.models.settings import ModelSettings

# OpenAI takes 8,192 tokens an input and 300,000 a request, and no token is shorter than a byte.
_WINDOW_BYTES = 8_000
_SMALLEST_WINDOW_BYTES = 200
_WINDOWS_PER_REQUEST = 32
_MAX_BYTES_PER_CHARACTER = 4


class _Embedding(BaseModel):
    index: int = 0  # Some servers leave out a zero.
    embedding: list[float]


class _Reply(BaseModel):
    data: list[_Embedding]
    usage: ReportedCounts = None


class RemoteEmbedder:
    def __init__(self, name: str, settings: ModelSettings, outage: Outage) -> None:
        if not settings.has_endpoint:
            raise ModelError(
                f"{name} needs an endpoint. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."
            )
        self.name = name
        self._outage = outage
        self._connection = Connection(settings, name, "MEMLOUPE_EMBEDDER")
        # Each gives way, for good, to a server that refuses it.
        self._window_bytes = _WINDOW_BYTES
        self._per_request = _WINDOWS_PER_REQUEST
        self._options = {"encoding_format": "float"}

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        with self._outage.watching():
            return self._embed(texts)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        windows = [_split(clean(text), self._window_bytes) for text in texts]
        inputs = list(itertools.chain.from_iterable(windows))
        rows: list[Vectors] = []
        while batch := inputs[len(rows) : len(rows) + self._per_request]:
            try:
                rows += self._request(batch)
            except InputTooLongError:
                # One text that never fitted would hold up every memory that waits for a vector.
                if not self._make_room(batch):
                    raise
                return self._embed(texts)
        if len({len(row) for row in rows}) != 1:
            raise self._connection.unexpected_reply()
        return pool_windows(self.name, windows, np.stack(rows))

    def _make_room(self, batch: list[str]) -> bool:
        """Halve the window if the longest input is refused on its own, and else the request."""
        longest = max(batch, key=lambda text: len(text.encode()))
        if len(batch) > 1 and self._fits(longest):
            self._per_request = len(batch) // 2
            return True
        if (size := len(longest.encode())) <= _SMALLEST_WINDOW_BYTES:
            return False
        self._window_bytes = max(size // 2, _SMALLEST_WINDOW_BYTES)
        return True

    def _fits(self, text: str) -> bool:
        try:
            self._request([text])
        except InputTooLongError:
            return False
        return True

    def _request(self, inputs: list[str]) -> list[Vectors]:
        options = self._options
        try:
            with self._connection.explaining_failures():
                # `embeddings.create` would ask for base64 by default, which not every server knows.
                body = {"model": self.name, "input": inputs, **options}
                response = self._connection.client.post("/embeddings", body=body, cast_to=httpx2.Response)
                reply = _Reply.model_validate_json(response.content)
        except RequestRejectedError as error:
            if not (options and error.mentions("encoding")):
                raise
            self._options = {}
            return self._request(inputs)
        if reply.usage and reply.usage.show_a_cut(inputs):
            raise InputTooLongError(f"{self.name} read only the start of a text. Raise its context size.")
        items = sorted(reply.data, key=lambda item: item.index)
        if len(items) != len(inputs):
            raise self._connection.unexpected_reply()
        return [np.array(item.embedding, dtype=np.float32) for item in items]


def _split(text: str, most_bytes: int) -> list[str]:
    if len(text.encode()) <= most_bytes:
        return [text or " "]  # An empty input is an error.
    return textwrap.wrap(text, most_bytes // _MAX_BYTES_PER_CHARACTER)
