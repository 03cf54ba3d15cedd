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
    """What tells whether two finalists answer the question about one thing. See `Signs` for the last six."""

    logit: float | None  # The weaker one's, as are the cosine and the coverage.
    cosine: float | None
    likeness: float | None  # The cosine between the two.
    coverage: float
    # Of the question's words and names, where nothing marks a change: "the Oslo trip" beside "the Rome trip".
    coverage_gap: float
    one_lacks_topic: bool
    one_lacks_answer: bool
    one_wrong_subject: bool
    same_sitting: bool  # Two long messages said close together, which seldom change each other.
    korean: bool  # To the embedder, any two short Korean sentences are close.
    overlap: float
    only_numbers_differ: bool  # And the question names none of them.
    changing: bool
    adding: bool
    other_subject: bool
    other_value: bool


_SURE_LOGIT = 4.0  # Above this the reranker only says that the words are alike, as a near miss's are.

Weights = Mapping[str, float]  # A bias, and what each signal adds to the log-odds.

# That a memory answers the question.
GATE: dict[str, Weights] = {
    "local": {
        "bias": -0.92,
        "cosine": 4.04,
        "logit": 0.4,
        "coverage": 0.35,
        "lacks_answer": -2.9,
        "lacks_topic": -1.5,
        "subject_gap": -2.76,
        "contrast": -6.43,
        "wrong_subject": -3.95,
    },
    "reranker-only": {
        "bias": 0.45,
        "logit": 0.45,
        "coverage": 1.23,
        "other_language": -0.24,
        "lacks_answer": -2.8,
        "lacks_topic": -1.36,
        "subject_gap": -2.68,
        "contrast": -6.49,
        "wrong_subject": -4.59,
    },
    "no-reranker": {
        "bias": -2.81,
        "cosine": 5.57,
        "coverage": 1.82,
        "other_language": 0.47,
        "lacks_answer": -4.27,
        "lacks_topic": -3.2,
        "subject_gap": -3.29,
        "contrast": -4.6,
        "wrong_subject": -3.24,
    },
    "light": {
        "bias": -2.9,
        "cosine": 7.86,
        "coverage": 0.31,
        "other_language": -1.78,
        "lacks_answer": -4.14,
        "lacks_topic": -3.43,
        "subject_gap": -1.02,
        "contrast": -5.19,
        "wrong_subject": -3.01,
    },
    "keywords": {
        "bias": -0.16,
        "coverage": 3.6,
        "lacks_answer": -3.49,
        "lacks_topic": -3.18,
        "subject_gap": -1.81,
        "contrast": -2.27,
        "wrong_subject": -4.18,
    },
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -4.97,
        "logit": 0.41,
        "cosine": 0.5,
        "likeness": 3.03,
        "one_lacks_answer": -1.32,
        "one_wrong_subject": -1.88,
        "same_sitting": -6.28,
        "korean": -0.99,
        "overlap": 0.85,
        "only_numbers_differ": 5.52,
        "changing": 4.85,
        "adding": -2.01,
        "other_subject": -1.99,
        "other_value": 0.47,
    },
    "reranker-only": {
        "bias": -3.69,
        "logit": 0.44,
        "one_lacks_answer": -1.16,
        "one_wrong_subject": -1.83,
        "same_sitting": -5.94,
        "korean": -0.09,
        "overlap": 2.09,
        "only_numbers_differ": 5.44,
        "changing": 4.83,
        "adding": -2.08,
        "other_subject": -2.06,
        "other_value": 0.57,
    },
    "no-reranker": {
        "bias": -6.22,
        "cosine": 2.85,
        "likeness": 3.34,
        "coverage": 1.07,
        "coverage_gap": -0.37,
        "one_lacks_topic": -0.59,
        "one_lacks_answer": -1.67,
        "one_wrong_subject": -2.34,
        "same_sitting": -5.33,
        "korean": -1.61,
        "overlap": 1.63,
        "only_numbers_differ": 3.44,
        "changing": 3.94,
        "adding": -1.79,
        "other_subject": -1.79,
        "other_value": 0.55,
    },
    "light": {
        "bias": -5.4,
        "cosine": 2.89,
        "likeness": 4.92,
        "coverage_gap": -1.61,
        "one_lacks_topic": -0.74,
        "one_lacks_answer": -1.09,
        "one_wrong_subject": -1.43,
        "same_sitting": -4.79,
        "only_numbers_differ": 2.59,
        "changing": 3.04,
        "adding": -1.78,
        "other_subject": -1.75,
        "other_value": 1.07,
    },
    "keywords": {
        "bias": -1.75,
        "coverage": 1.38,
        "coverage_gap": -4.05,
        "one_lacks_answer": -1.61,
        "one_wrong_subject": -1.81,
        "same_sitting": -3.89,
        "korean": -0.53,
        "overlap": 0.58,
        "only_numbers_differ": 2.0,
        "changing": 2.83,
        "adding": -2.31,
        "other_subject": -2.25,
        "other_value": 1.87,
    },
}


def log_odds(weights: Weights, signals: Signals | ChangeSignals) -> float:
    return sum(weight * value_of(name, signals) for name, weight in weights.items())


def value_of(name: str, signals: Signals | ChangeSignals) -> float:
    value = 1.0 if name == "bias" else float(getattr(signals, name) or 0)
    return min(value, _SURE_LOGIT) if name == "logit" and isinstance(signals, Signals) else value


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
