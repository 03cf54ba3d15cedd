"""Stage 2: blend the dense and keyword results into one order."""

from collections.abc import Sequence

from memory.core.policy import Policy
from memory.core.trace import Hit
from memory.retrieval.contender import Contender, best_first


def fuse(contenders: Sequence[Contender], policy: Policy) -> list[Contender]:
    """Set `fused`, from 0 to 1, and return the contenders in its order."""
    best_bm25 = max((c.keyword.score for c in contenders if c.keyword), default=1.0)
    # Scaling to the best hit alone would magnify a stray word in a small store, or across languages.
    best_coverage = max((c.coverage for c in contenders), default=0.0)
    weight = policy.keyword_weight if any(c.cosine is not None for c in contenders) else 1.0

    def own(contender: Contender) -> float:
        keyword = contender.keyword.score / best_bm25 * best_coverage if contender.keyword else 0.0
        dense = max(contender.cosine or 0.0, contender.dense.score if contender.dense else 0.0, 0.0)
        return weight * keyword + (1 - weight) * min(dense, 1.0)

    by_place = {(c.memory.conversation, c.memory.position): own(c) for c in contenders}

    def spread(contender: Contender) -> float:
        """In a conversation the answer is often one message away from the words that were searched for."""
        score, memory = own(contender), contender.memory
        if memory.position is None:
            return score
        beside = max(by_place.get((memory.conversation, memory.position + step), 0.0) for step in (-1, 1))
        return score + policy.neighbour_weight * beside * (1 - score)

    scores = {contender: spread(contender) for contender in contenders}
    ordered = best_first(contenders, scores.__getitem__)
    for rank, contender in enumerate(ordered, start=1):
        contender.fused = Hit(rank, scores[contender])
    return ordered
