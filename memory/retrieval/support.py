"""Stage 7: how well a memory answers the query, on a scale that is the same for every query."""

import math
from collections.abc import Sequence

from memory.core.text import Language
from memory.models.registry import ModelChoice
from memory.retrieval.calibration import GATE, log_odds, setup_of
from memory.retrieval.contender import Contender


def judge(finalists: Sequence[Contender], choice: ModelChoice, language: Language) -> None:
    """From `signals`, set `support`, from 0 to 1."""
    for contender in finalists:
        if signals := contender.signals:
            odds = log_odds(GATE[setup_of(signals.cosine, signals.logit, choice, language)], signals)
            contender.support = 0.0 if signals.not_stated else sigmoid(odds)


def sigmoid(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2  # Unlike the usual form, it cannot overflow.
