"""Stage 3: blend the dense and keyword results into one order."""

from collections.abc import Sequence

from memory.core.policy import Policy
from memory.core.trace import Hit
from memory.retrieval.contender import NEIGHBOURS, Contender, best_first
from memory.retrieval.query import Query

# People mostly speak of themselves, so what Dana did is seldom in Omar's message.
_OTHER_SPEAKER = 0.7


def fuse(contenders: Sequence[Contender], query: Query, policy: Policy) -> list[Contender]:
    """From `keyword`, `coverage`, `dense` and `cosine`, set `fused`, and return them in its order."""
    best_bm25 = max((c.keyword.score for c in contenders if c.keyword), default=1.0)
    # Scaling to the best hit alone would magnify a stray word in a small store, or across languages.
    best_coverage = max((c.coverage for c in contenders), default=0.0)
    weight = policy.keyword_weight if any(c.cosine is not None for c in contenders) else 1.0
    named = named_speakers(query)

    def own(contender: Contender) -> float:
        keyword = contender.keyword.score / best_bm25 * best_coverage if contender.keyword else 0.0
        if contender.memory.card:  # Its BM25 score adds up items that have nothing to do with each other.
            keyword = contender.coverage
        dense = max(contender.cosine or 0.0, contender.dense.score if contender.dense else 0.0, 0.0)
        return weight * keyword + (1 - weight) * min(dense, 1.0)

    alone = {contender: own(contender) for contender in contenders}
    by_place = {(c.memory.conversation, c.memory.position): score for c, score in alone.items()}

    def in_context(contender: Contender) -> float:
        """In a conversation the answer is often a message or two away from the words searched for."""
        score, memory = alone[contender], contender.memory
        if memory.position is not None:
            beside = max(by_place.get((memory.conversation, memory.position + n), 0.0) for n in NEIGHBOURS)
            score += policy.neighbour_weight * beside * (1 - score)
        return score * speaker_weight(contender.passage.source.speaker, named)

    scores = {contender: in_context(contender) for contender in contenders}
    ordered = best_first(contenders, scores.__getitem__)
    for rank, contender in enumerate(ordered, start=1):
        contender.fused = Hit(rank, scores[contender])
    return ordered


def named_speakers(query: Query) -> set[str | None]:
    named: set[str | None] = {speaker for speaker in query.speakers if query.shares_a_word_with(speaker)}
    if query.about_asker:
        named |= {None, *filter(query.is_user, query.speakers)}
    return named


def speaker_weight(speaker: str | None, named: set[str | None]) -> float:
    return _OTHER_SPEAKER if named and speaker and speaker not in named else 1.0
