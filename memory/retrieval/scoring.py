"""Stage 8: weigh relevance by freshness, confidence and importance."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Sensitivity
from memory.core.trace import Score
from memory.retrieval.contender import Contender
from memory.retrieval.support import sigmoid
from memory.retrieval.versions import KeptBoth, find_rivals

_OUTDATED = 0.8
_LOGIT_SCALE = 3  # Logits run from about -10 to 10, and a plain sigmoid would flatten most of that.
_SUPPORT_WEIGHT = 0.5


def weigh(finalists: Sequence[Contender], kept_both: KeptBoth, policy: Policy, at: datetime) -> None:
    """From `fused`, `reranked` and `support`, set `score`."""
    for contender in finalists:
        contender.score = score(contender.memory, _relevance(contender, policy), policy, at)
    find_rivals(finalists, kept_both)
    _put_updates_first(finalists)


def score(memory: MemoryRecord, relevance: float, policy: Policy, at: datetime) -> Score:
    fades_fast = memory.kind in (Kind.PLAN, Kind.TOOL_RESULT) or memory.sensitivity is not Sensitivity.LOW
    age = max(at - memory.occurred_at, timedelta(0))
    freshness = 0.5 ** (age / (policy.short_half_life if fades_fast else policy.half_life))
    return Score(
        relevance=relevance,
        freshness=_factor(freshness, policy.freshness_weight),
        confidence=_factor(memory.confidence, policy.confidence_weight),
        importance=_factor(memory.importance, policy.importance_weight),
    )


def _factor(signal: float, weight: float) -> float:
    # The floor keeps one weak signal from burying the only good answer.
    return 1 - weight + weight * signal


def _relevance(contender: Contender, policy: Policy) -> float:
    match = contender.fused.score if contender.fused else 0.0
    if contender.reranked:
        match += policy.rerank_weight * (sigmoid(contender.reranked.score / _LOGIT_SCALE) - match)
    # Of two memories on the subject, the one that answers the question leads.
    return match * _factor(contender.support or 0.0, _SUPPORT_WEIGHT)


def _put_updates_first(finalists: Sequence[Contender]) -> None:
    """Memories that disagree answer the same question, so they share a relevance and the newer leads.

    Left to the models, "I live in Lisbon" beats a later "I moved to Porto".
    """
    newest_first = sorted((c for c in finalists if c.rivals), key=lambda c: c.passage.recency, reverse=True)
    own = {c: (c.score.relevance, c.support or 0.0) for c in finalists if c.score}
    for position, contender in enumerate(newest_first):
        rivals = [other for other in finalists if other.memory.id in contender.rivals]
        if contender.score is None:
            continue
        relevance, contender.support = map(max, *(own[c] for c in (contender, *rivals)))
        contender.score = replace(contender.score, relevance=relevance)
        newer = [rival.total for rival in rivals if rival in newest_first[:position]]
        if newer and contender.total > 0:
            contender.score = replace(
                contender.score, currency=_OUTDATED * min(1, min(newer) / contender.total)
            )
