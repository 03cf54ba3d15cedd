"""The fitted weights of a recall, for each set of models. `python -m benchmarks.calibrate` prints them.

Each bias of the gate puts its operating point at a support of 0.5, so the policy's thresholds mean the same
whichever models run. Cosines and logits have a scale of their own in every model, so those of a model that
was not measured set the rank, and are left out of support.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from memory.core.text import Language
from memory.core.trace import Signals
from memory.models.registry import PRESETS, ModelChoice


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeSignals:
    """What tells whether two finalists answer the question about one thing. See `Signs` for the last five."""

    logit: float | None  # The weaker one's, as are the cosine and the coverage.
    logit_gap: float | None
    cosine: float | None
    likeness: float | None  # The cosine between the two.
    coverage: float
    # Of the question's words and names, where nothing marks a change: "the Oslo trip" beside "the Rome trip".
    coverage_gap: float
    one_lacks_topic: bool
    one_wrong_subject: bool
    overlap: float
    changing: bool
    adding: bool
    other_subject: bool
    other_value: bool


_SURE_LOGIT = 4.0  # Above this the reranker only says that the words are alike, as a near miss's are.

Weights = Mapping[str, float]  # A bias, and what each signal adds to the log-odds.

# That a memory answers the question.
GATE: dict[str, Weights] = {
    "local": {
        "bias": -0.59,
        "cosine": 2.84,
        "logit": 0.46,
        "other_language": 0.14,
        "lacks_answer": -2.24,
        "lacks_topic": -2.19,
        "subject_gap": -3.33,
        "contrast": -2.08,
        "wrong_subject": -2.14,
    },
    "reranker-only": {
        "bias": 0.69,
        "logit": 0.53,
        "other_language": -0.1,
        "lacks_answer": -2.13,
        "lacks_topic": -1.98,
        "subject_gap": -3.19,
        "contrast": -2.21,
        "wrong_subject": -2.32,
    },
    "no-reranker": {
        "bias": -2.5,
        "cosine": 4.3,
        "coverage": 3.6,
        "lacks_answer": -3,
        "lacks_topic": -0.8,
        "subject_gap": -2.3,
    },
    "light": {
        "bias": -2,
        "cosine": 4.2,
        "coverage": 3.2,
        "lacks_answer": -3,
        "lacks_topic": -0.8,
        "subject_gap": -2.3,
    },
    "keywords": {"bias": -1, "coverage": 4.6, "lacks_answer": -3, "lacks_topic": -0.8, "subject_gap": -2.3},
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -3.88,
        "logit": 0.4,
        "logit_gap": -0.01,
        "cosine": 0.13,
        "likeness": 0.57,
        "coverage": 0.34,
        "coverage_gap": -0.59,
        "one_wrong_subject": -1.53,
        "overlap": 2.5,
        "changing": 2.82,
        "adding": -2.94,
        "other_subject": -1.28,
        "other_value": 0.19,
    },
    "reranker-only": {
        "bias": -3.59,
        "logit": 0.4,
        "logit_gap": -0.01,
        "coverage": 0.38,
        "coverage_gap": -0.56,
        "one_wrong_subject": -1.52,
        "overlap": 2.73,
        "changing": 2.87,
        "adding": -2.92,
        "other_subject": -1.28,
        "other_value": 0.23,
    },
    "no-reranker": {
        "bias": -4.5,
        "likeness": 4,
        "changing": 4.3,
        "adding": -1.6,
        "other_subject": -5.8,
        "other_value": 1.1,
    },
    "light": {
        "bias": -4.5,
        "likeness": 4,
        "changing": 4.3,
        "adding": -1.6,
        "other_subject": -5.8,
        "other_value": 1.1,
    },
    "keywords": {
        "bias": -3,
        "coverage": 2,
        "changing": 4.3,
        "adding": -1.6,
        "other_subject": -5.8,
        "other_value": 1.1,
    },
}


def log_odds(weights: Weights, signals: Signals | ChangeSignals) -> float:
    return sum(weight * value_of(name, signals) for name, weight in weights.items())


def value_of(name: str, signals: Signals | ChangeSignals) -> float:
    value = 1.0 if name == "bias" else float(getattr(signals, name) or 0)
    return min(value, _SURE_LOGIT) if name == "logit" else value


def setup_of(cosine: float | None, logit: float | None, choice: ModelChoice, language: Language) -> str:
    """Which weights to use, by the measured models that have seen the memory."""
    embedder = choice.embedder if cosine is not None else None
    multilingual = embedder == PRESETS["local"].embedder
    if logit is not None and choice.reranker == PRESETS["local"].reranker:
        return "local" if multilingual else "reranker-only"
    if multilingual:
        return "no-reranker"
    # To the English model, any two Korean texts look alike.
    return "light" if embedder == PRESETS["light"].embedder and language == "en" else "keywords"
