"""How well a memory answers the query, on a scale that is the same for every query."""

import math

from memory.core.text import Language
from memory.core.trace import Signals
from memory.models.registry import ModelChoice
from memory.retrieval.calibration import GATE, log_odds, setup_of


def support_of(signals: Signals, choice: ModelChoice, language: Language) -> float:
    """From 0 to 1."""
    weights = GATE[setup_of(signals.cosine, signals.logit, choice, language)]
    return 0.0 if signals.not_stated else sigmoid(log_odds(weights, signals))


def sigmoid(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2  # Unlike the usual form, it cannot overflow.
