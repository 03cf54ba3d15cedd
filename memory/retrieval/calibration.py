"""How signals become support, for each set of models. `python -m benchmarks.calibrate` prints the weights.

Each bias puts the gate's operating point at a support of 0.5, so the policy's thresholds mean the same
whichever models run. Cosines and logits have a scale of their own in every model, so those of a model that
was not measured set the rank, and are left out of support.
"""

from dataclasses import dataclass, fields

from memory.core.text import Language
from memory.core.trace import Signals
from memory.models.registry import PRESETS, ModelChoice


@dataclass(frozen=True, slots=True, kw_only=True)
class Weights:
    """What each signal adds to the log-odds that a memory answers the question."""

    bias: float
    cosine: float = 0.0
    logit: float = 0.0
    coverage: float
    other_language: float
    lacks_answer: float
    lacks_topic: float

    def log_odds(self, signals: Signals) -> float:
        parts: list[float] = [getattr(self, name) * (getattr(signals, name) or 0) for name in WEIGHED]
        return self.bias + sum(parts)


WEIGHED = tuple(field.name for field in fields(Weights) if field.name != "bias")

WEIGHTS = {
    "local": Weights(
        bias=0.06,
        cosine=2.06,
        logit=0.42,
        coverage=2.66,
        other_language=-0.93,
        lacks_answer=-2.76,
        lacks_topic=-0.8,
    ),
    "reranker-only": Weights(
        bias=0.72, logit=0.45, coverage=2.99, other_language=-1.05, lacks_answer=-2.75, lacks_topic=-0.8
    ),
    "no-reranker": Weights(
        bias=-2.67, cosine=4.3, coverage=3.65, other_language=-0.35, lacks_answer=-3.63, lacks_topic=-0.97
    ),
    "light": Weights(
        bias=-2.06, cosine=4.23, coverage=3.22, other_language=-2.88, lacks_answer=-2.99, lacks_topic=-0.68
    ),
    "keywords": Weights(
        bias=-1.04, coverage=4.61, other_language=-0.57, lacks_answer=-3.57, lacks_topic=-1.04
    ),
}


def weights_for(signals: Signals, choice: ModelChoice, language: Language) -> Weights:
    """The weights for the measured models that have seen this memory."""
    embedder = choice.embedder if signals.cosine is not None else None
    multilingual = embedder == PRESETS["local"].embedder
    if signals.logit is not None and choice.reranker == PRESETS["local"].reranker:
        return WEIGHTS["local" if multilingual else "reranker-only"]
    if multilingual:
        return WEIGHTS["no-reranker"]
    # To the English model, any two Korean texts look alike.
    return WEIGHTS["light" if embedder == PRESETS["light"].embedder and language == "en" else "keywords"]
