"""Stage 7: how well a memory answers the query, on a scale that is the same for every query."""

import math
from collections.abc import Sequence

from memory.core.text import Language
from memory.models.registry import ModelChoice
from memory.retrieval.calibration import weights_for
from memory.retrieval.contender import Contender

# Under the default threshold however alike the words are, yet enough to be shown as the closest.
_WRONG_SUBJECT = 0.4
# "Where do I live?" is answered by whatever states a home, even when no word and no model says so.
_STATED_ATTRIBUTE = 0.8


def judge(finalists: Sequence[Contender], choice: ModelChoice, language: Language) -> None:
    """From `signals`, set `support`, from 0 to 1."""
    for contender in finalists:
        if signals := contender.signals:
            support = sigmoid(weights_for(signals, choice, language).log_odds(signals))
            if signals.states_attribute:
                support += _STATED_ATTRIBUTE * (1 - support)
            contender.support = support * _WRONG_SUBJECT if signals.wrong_subject else support


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2  # Unlike the usual form, it cannot overflow.
