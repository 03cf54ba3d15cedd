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
    other_language: bool
    # Grows with the unrelated memories that rank above the weaker one. Any store has many a "now" or "new".
    outranked: float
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
        "bias": -0.9,
        "cosine": 4.03,
        "logit": 0.39,
        "coverage": 0.24,
        "other_language": -0.06,
        "lacks_answer": -2.94,
        "unknown_name": -3.11,
        "subject_gap": -2.87,
        "contrast": -6.54,
        "wrong_subject": -3.91,
    },
    "reranker-only": {
        "bias": 0.48,
        "logit": 0.44,
        "coverage": 1.13,
        "other_language": -0.31,
        "lacks_answer": -2.83,
        "unknown_name": -3.07,
        "subject_gap": -2.8,
        "contrast": -6.57,
        "wrong_subject": -4.54,
    },
    "no-reranker": {
        "bias": -2.71,
        "cosine": 5.47,
        "coverage": 1.7,
        "other_language": 0.41,
        "lacks_answer": -4.26,
        "lacks_topic": -1.15,
        "unknown_name": -3.73,
        "subject_gap": -3.38,
        "contrast": -4.69,
        "wrong_subject": -3.2,
    },
    "light": {
        "bias": -2.81,
        "cosine": 7.69,
        "coverage": 0.23,
        "other_language": -1.84,
        "lacks_answer": -4.14,
        "lacks_topic": -1.32,
        "unknown_name": -3.67,
        "subject_gap": -1.17,
        "contrast": -5.16,
        "wrong_subject": -2.98,
    },
    "keywords": {
        "bias": 0.33,
        "coverage": 3.15,
        "lacks_answer": -3.53,
        "lacks_topic": -1.39,
        "unknown_name": -4.24,
        "subject_gap": -1.9,
        "contrast": -2.46,
        "wrong_subject": -4.05,
    },
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -3.66,
        "logit": 0.3,
        "likeness": 2.64,
        "coverage_gap": -0.44,
        "one_lacks_answer": -0.93,
        "one_wrong_subject": -1.63,
        "same_sitting": -5.43,
        "korean": -0.97,
        "other_language": -2.69,
        "outranked": -1.07,
        "overlap": 0.35,
        "only_numbers_differ": 4.34,
        "changing": 4.22,
        "adding": -2.02,
        "other_subject": -2.09,
        "other_value": 0.83,
    },
    "reranker-only": {
        "bias": -2.64,
        "logit": 0.32,
        "coverage_gap": -0.19,
        "one_lacks_answer": -0.83,
        "one_wrong_subject": -1.56,
        "same_sitting": -5.11,
        "korean": -0.28,
        "other_language": -2.97,
        "outranked": -1.05,
        "overlap": 1.22,
        "only_numbers_differ": 4.39,
        "changing": 4.21,
        "adding": -2.07,
        "other_subject": -2.19,
        "other_value": 0.85,
    },
    "no-reranker": {
        "bias": -4.14,
        "cosine": 1.32,
        "likeness": 2.83,
        "coverage": 0.69,
        "coverage_gap": -0.99,
        "one_lacks_topic": -0.32,
        "one_lacks_answer": -0.74,
        "one_wrong_subject": -1.61,
        "same_sitting": -4.79,
        "korean": -1.38,
        "other_language": -2.71,
        "outranked": -1.41,
        "overlap": 0.8,
        "only_numbers_differ": 2.91,
        "changing": 3.46,
        "adding": -2.01,
        "other_subject": -2.34,
        "other_value": 1.08,
    },
    "light": {
        "bias": -4.34,
        "cosine": 1.87,
        "likeness": 4.28,
        "coverage_gap": -1.62,
        "one_lacks_topic": -0.55,
        "one_lacks_answer": -0.53,
        "one_wrong_subject": -1.3,
        "same_sitting": -4.57,
        "other_language": -0.98,
        "outranked": -0.89,
        "overlap": 0.02,
        "only_numbers_differ": 2.29,
        "changing": 2.81,
        "adding": -1.82,
        "other_subject": -1.81,
        "other_value": 1.24,
    },
    "keywords": {
        "bias": -1.84,
        "coverage": 1.5,
        "coverage_gap": -3.32,
        "one_lacks_answer": -1.5,
        "one_wrong_subject": -1.68,
        "same_sitting": -3.86,
        "korean": -0.45,
        "outranked": -0.04,
        "overlap": 0.64,
        "only_numbers_differ": 1.9,
        "changing": 2.77,
        "adding": -2.22,
        "other_subject": -2.22,
        "other_value": 1.64,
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
