"""Sentence vectors from a local model."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from memory.core.errors import ModelError
from memory.core.text import clean
from memory.models.interfaces import Vectors
from memory.models.loading import Report
from memory.models.local.config import PoolingConfig, SentenceConfig
from memory.models.local.files import POOLING_CONFIG, SENTENCE_CONFIG
from memory.models.local.network import Network, Tokens
from memory.models.pooling import pool_windows


class LocalEmbedder:
    def __init__(self, name: str, report: Report) -> None:
        self.name = name
        self._network = network = Network(name, "embedder", report)
        shape = network.output_shape()
        if len(shape) != 2:
            raise ModelError(
                f"{name} gives no vector per token. Set MEMLOUPE_EMBEDDER to an embedding model."
            )
        self._dimensions = shape[1]
        self._first_token_only = PoolingConfig.read(network.folder / POOLING_CONFIG).first_token_only
        trained_for = SentenceConfig.read(network.folder / SENTENCE_CONFIG).max_seq_length
        longest = network.architecture.max_tokens
        self._window = min(trained_for or network.tokenizer_limit or longest, longest)

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, self._dimensions), dtype=np.float32)
        encodings = self._network.tokenizer.encode_batch(
            [clean(text) for text in texts], padding=None, truncation=None
        )
        windows = [self._split(encoding.ids) for encoding in encodings]
        inputs = list(itertools.chain.from_iterable(windows))
        vectors = np.empty((len(inputs), self._dimensions), dtype=np.float32)
        for index, states in self._network.run(inputs):
            vectors[index] = (
                states[0] if self._first_token_only else states[: len(inputs[index])].mean(axis=0)
            )
        return pool_windows(self.name, windows, vectors)

    def _split(self, ids: Tokens) -> list[Tokens]:
        """Windows of even length, so that none is a meaningless stub, each with the start and end tokens."""
        start, *body, end = ids
        count = max(1, math.ceil(len(body) / (self._window - 2)))
        return [[start, *part.tolist(), end] for part in np.array_split(body, count)]
