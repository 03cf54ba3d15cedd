"""Stage 5: how likely it is that a memory answers the query, on a scale that is the same for every query."""

import math
from collections.abc import Sequence

from memory.retrieval.contender import Contender


def judge(query: str, finalists: Sequence[Contender], embedder: str) -> None:
    """Set `support`, from 0 to 1."""
    for contender in finalists:
        if contender.cosine is None:
            evidence = 8 * (contender.coverage - 0.45)
        else:
            logit = contender.reranked.score if contender.reranked else 0.0
            evidence = 8 * (contender.cosine + 0.4 * contender.coverage + 0.05 * logit - 0.55)
        contender.support = 1 / (1 + math.exp(-evidence))
