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
        "bias": -1.03,
        "cosine": 4.04,
        "logit": 0.38,
        "coverage": 0.38,
        "other_language": -0.0,
        "lacks_answer": -3.03,
        "lacks_topic": -1.93,
        "subject_gap": -2.75,
        "contrast": -6.33,
        "wrong_subject": -3.88,
    },
    "reranker-only": {
        "bias": 0.37,
        "logit": 0.43,
        "coverage": 1.25,
        "other_language": -0.25,
        "lacks_answer": -2.9,
        "lacks_topic": -1.74,
        "subject_gap": -2.6,
        "contrast": -6.44,
        "wrong_subject": -4.52,
    },
    "no-reranker": {
        "bias": -2.81,
        "cosine": 5.57,
        "coverage": 1.81,
        "other_language": 0.47,
        "lacks_answer": -4.27,
        "lacks_topic": -3.31,
        "subject_gap": -3.25,
        "contrast": -4.69,
        "wrong_subject": -3.28,
    },
    "light": {
        "bias": -2.91,
        "cosine": 7.8,
        "coverage": 0.37,
        "other_language": -1.89,
        "lacks_answer": -4.12,
        "lacks_topic": -3.6,
        "subject_gap": -0.28,
        "contrast": -5.01,
        "wrong_subject": -2.96,
    },
    "keywords": {
        "bias": -0.2,
        "coverage": 3.62,
        "lacks_answer": -3.47,
        "lacks_topic": -3.22,
        "subject_gap": -1.52,
        "contrast": -2.36,
        "wrong_subject": -4.17,
    },
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -4.85,
        "logit": 0.31,
        "likeness": 3.67,
        "one_lacks_answer": -1.02,
        "one_wrong_subject": -1.25,
        "same_sitting": -5.95,
        "korean": -1.63,
        "overlap": 1.44,
        "only_numbers_differ": 4.47,
        "changing": 4.3,
        "adding": -1.94,
        "other_subject": -4.32,
        "other_value": 0.7,
    },
    "reranker-only": {
        "bias": -3.41,
        "logit": 0.37,
        "one_lacks_answer": -0.95,
        "one_wrong_subject": -1.23,
        "same_sitting": -5.64,
        "korean": -0.34,
        "overlap": 2.37,
        "only_numbers_differ": 4.65,
        "changing": 4.48,
        "adding": -2.08,
        "other_subject": -4.44,
        "other_value": 0.79,
    },
    "no-reranker": {
        "bias": -6.72,
        "cosine": 1.84,
        "likeness": 5.38,
        "coverage": 0.84,
        "coverage_gap": -0.43,
        "one_lacks_topic": -1.24,
        "one_lacks_answer": -1.53,
        "one_wrong_subject": -1.74,
        "same_sitting": -5.57,
        "korean": -3.01,
        "overlap": 2.13,
        "only_numbers_differ": 2.92,
        "changing": 3.56,
        "adding": -1.64,
        "other_subject": -3.94,
        "other_value": 0.79,
    },
    "light": {
        "bias": -5.32,
        "cosine": 2.95,
        "likeness": 4.54,
        "coverage_gap": -1.26,
        "one_lacks_topic": -1.14,
        "one_lacks_answer": -1.13,
        "one_wrong_subject": -0.74,
        "same_sitting": -4.72,
        "overlap": 0.39,
        "only_numbers_differ": 2.38,
        "changing": 2.87,
        "adding": -1.72,
        "other_subject": -4.1,
        "other_value": 1.2,
    },
    "keywords": {
        "bias": -1.52,
        "coverage": 0.69,
        "coverage_gap": -4.17,
        "one_lacks_answer": -1.66,
        "one_wrong_subject": -1.51,
        "same_sitting": -3.95,
        "korean": -0.3,
        "overlap": 1.3,
        "only_numbers_differ": 1.58,
        "changing": 2.71,
        "adding": -2.31,
        "other_subject": -3.77,
        "other_value": 1.65,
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
