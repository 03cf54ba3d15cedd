"""Weighs relevance by freshness, confidence and importance."""

from datetime import datetime, timedelta

from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Sensitivity
from memory.core.trace import Hit, Score
from memory.retrieval.search import DIGITS
from memory.retrieval.support import sigmoid

_LOGIT_SCALE = 3  # Logits run from about -10 to 10, and a plain sigmoid would flatten most of that.
_SUPPORT_WEIGHT = 0.5


def relevance(
    fused: Hit, reranked: Hit | None, support: float, policy: Policy, *, among_long_texts: bool
) -> float:
    match = fused.score
    if reranked:
        match += policy.rerank_weight * (sigmoid(reranked.score / _LOGIT_SCALE) - match)
    # Of two memories on the subject, the one that answers leads. Support tells less of a whole paragraph.
    return match * _factor(support, _SUPPORT_WEIGHT / 2 if among_long_texts else _SUPPORT_WEIGHT)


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
    return round(1 - weight + weight * signal, DIGITS)
