"""Blends the sources' scores into one order."""

from collections.abc import Mapping

from memory.core.policy import Policy
from memory.core.trace import Hit
from memory.retrieval.matching import Matcher
from memory.retrieval.passage import NEIGHBOURS, Passage
from memory.retrieval.query import Query
from memory.retrieval.search import DIGITS, Found
from memory.store.memories.candidates import CandidateRow

# People mostly speak of themselves, so what Dana did is seldom in Omar's message.
_OTHER_SPEAKER = 0.7
_OTHER_TIME = 0.8  # Said outside the period asked about. Its words may still speak of that period.


def fuse(
    found: Found,
    cosines: Mapping[str, float],
    matcher: Matcher,
    cards: Mapping[str, Passage],
    query: Query,
    policy: Policy,
) -> dict[str, Hit]:
    """Best first. Ties go to the newer memory."""
    running, keywords = found.running, found.hits["keyword"]
    best_bm25 = max((keywords[row.id].score for row in running if row.id in keywords), default=0.0)
    weight, named = policy.keyword_weight if cosines else 1.0, named_speakers(query)

    coverage = {row.id: cards[row.id].coverage if row.is_card else matcher.of(row.id) for row in running}
    best_coverage, in_period = max(coverage.values(), default=0.0), found.hits.get("time")

    def own(row: CandidateRow) -> float:
        # Scaling to the best hit alone would magnify a stray word in a small store, or across languages.
        keyword = (
            keywords[row.id].score / best_bm25 * best_coverage if best_bm25 and row.id in keywords else 0.0
        )
        if row.is_card:  # Its BM25 score adds up items that have nothing to do with each other.
            keyword = coverage[row.id]
        elif in_period and row.id in in_period:  # Others with the same words may have crowded it out.
            keyword = max(keyword, coverage[row.id])
        return weight * keyword + (1 - weight) * min(max(cosines.get(row.id, 0.0), 0.0), 1.0)

    alone = {row: own(row) for row in running}
    by_place = {row.place: score for row, score in alone.items()}

    def in_context(row: CandidateRow) -> float:
        """In a conversation the answer is often a message or two away from the words searched for."""
        score = alone[row] * (
            _OTHER_TIME if in_period and row.id not in in_period and not row.is_card else 1.0
        )
        if row.place:
            conversation, position = row.place
            beside = max([by_place.get((conversation, position + step), 0.0) for step in NEIGHBOURS])
            score += policy.neighbour_weight * beside * (1 - score)
        return score * speaker_weight(
            cards[row.id].judged.source.speaker if row.is_card else row.speaker, named
        )

    ordered = sorted(((in_context(row), row.recency, row.id) for row in running), reverse=True)
    return {id_: Hit(rank, round(score, DIGITS)) for rank, (score, _, id_) in enumerate(ordered, start=1)}


def named_speakers(query: Query) -> set[str | None]:
    named: set[str | None] = {speaker for speaker in query.speakers if query.shares_a_word_with(speaker)}
    if query.about_asker:
        named |= {None, *filter(query.is_user, query.speakers)}
    return named


def speaker_weight(speaker: str | None, named: set[str | None]) -> float:
    return _OTHER_SPEAKER if named and speaker and speaker not in named else 1.0
