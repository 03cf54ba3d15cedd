"""Relevance scores from a local cross-encoder."""

from collections.abc import Sequence

from tokenizers import Truncation

from memory.core.errors import ModelError
from memory.core.text import clean
from memory.models.loading import Report
from memory.models.local.network import Network


class LocalReranker:
    def __init__(self, name: str, report: Report) -> None:
        self.name = name
        self._network = Network(name, "reranker", report)
        if self._network.output_shape() != (1,):
            raise ModelError(f"{name} gives no single score. Set MEMLOUPE_RERANKER to a cross-encoder.")

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        query = clean(query)
        pairs = self._network.tokenizer.encode_batch(
            [(query, clean(passage)) for passage in passages],
            padding=None,
            truncation=Truncation(self._network.architecture.max_tokens),
        )
        logits = dict(self._network.run([pair.ids for pair in pairs], [pair.type_ids for pair in pairs]))
        return [float(logits[index][0]) for index in range(len(pairs))]
