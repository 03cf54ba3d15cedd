"""Stage 6: weigh relevance by freshness, confidence and importance."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, Sensitivity
from memory.core.trace import Score
from memory.retrieval.contender import Contender

_OUTDATED = 0.8


def weigh(finalists: Sequence[Contender], policy: Policy, at: datetime) -> None:
    """Set `score`."""
    for contender in finalists:
        contender.score = score(contender.memory, _relevance(contender, policy), policy, at)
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
    fused = contender.fused.score if contender.fused else 0.0
    if contender.reranked is None:
        return fused
    reranked = 1 / (1 + math.exp(-contender.reranked.score / 3))
    return policy.rerank_weight * reranked + (1 - policy.rerank_weight) * fused


def _put_updates_first(finalists: Sequence[Contender]) -> None:
    """Memories that disagree answer the same question, so they share a relevance and the newer leads.

    Left to the models, "I live in Lisbon" beats a later "I moved to Porto".
    """
    newest_first = sorted(finalists, key=lambda c: (c.memory.occurred_at, c.memory.version), reverse=True)
    own = {c: (c.score.relevance, c.support or 0.0) for c in finalists if c.score}
    for position, contender in enumerate(newest_first):
        rivals = [other for other in finalists if contender.memory.disagrees_with(other.memory)]
        if not rivals or contender.score is None:
            continue
        relevance, contender.support = map(max, *(own[c] for c in (contender, *rivals)))
        contender.score = replace(contender.score, relevance=relevance)
        newer = [rival.total for rival in rivals if rival in newest_first[:position]]
        if newer and contender.total > 0:
            contender.score = replace(
                contender.score, currency=_OUTDATED * min(1, min(newer) / contender.total)
            )
