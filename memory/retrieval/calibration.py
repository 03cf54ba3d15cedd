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
        "bias": -0.55,
        "cosine": 2.71,
        "logit": 0.39,
        "other_language": 0.16,
        "lacks_answer": -2.49,
        "lacks_topic": -2.14,
        "subject_gap": -3.18,
        "contrast": -2.03,
        "wrong_subject": -2.23,
    },
    "reranker-only": {
        "bias": 0.73,
        "logit": 0.45,
        "other_language": -0.06,
        "lacks_answer": -2.51,
        "lacks_topic": -1.93,
        "subject_gap": -3.07,
        "contrast": -2.13,
        "wrong_subject": -2.42,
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
        "bias": -4.1,
        "logit": 0.3,
        "cosine": 0.16,
        "likeness": 0.61,
        "coverage": 0.82,
        "coverage_gap": -0.04,
        "one_wrong_subject": -1.58,
        "changing": 3.15,
        "adding": -2.84,
        "other_subject": -1.25,
        "other_value": 0.18,
    },
    "reranker-only": {
        "bias": -3.76,
        "logit": 0.31,
        "coverage": 0.93,
        "coverage_gap": -0.05,
        "one_wrong_subject": -1.55,
        "changing": 3.2,
        "adding": -2.79,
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
