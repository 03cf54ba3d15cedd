"""Stage 4: a cross-encoder reads the query beside each finalist."""

from collections.abc import Sequence
from dataclasses import replace

from memory.core.trace import Hit, excerpt_of
from memory.models.interfaces import Reranker
from memory.retrieval.contender import Contender, best_first


def rerank(query: str, finalists: Sequence[Contender], reranker: Reranker) -> None:
    """Set `reranked` to the model's logit."""
    logits = dict(zip(finalists, reranker.score(query, [_passage(c) for c in finalists]), strict=True))
    for rank, contender in enumerate(best_first(finalists, logits.__getitem__), start=1):
        contender.reranked = Hit(rank, logits[contender])


def _passage(contender: Contender) -> str:
    memory = contender.memory
    return replace(memory, text=excerpt_of(memory.text, contender.excerpt), card=None).search_text
