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
        "cosine": 4.02,
        "logit": 0.39,
        "coverage": 0.24,
        "other_language": -0.06,
        "lacks_answer": -2.94,
        "unknown_name": -3.13,
        "subject_gap": -2.86,
        "contrast": -6.59,
        "wrong_subject": -3.9,
    },
    "reranker-only": {
        "bias": 0.48,
        "logit": 0.44,
        "coverage": 1.13,
        "other_language": -0.31,
        "lacks_answer": -2.83,
        "unknown_name": -3.08,
        "subject_gap": -2.79,
        "contrast": -6.62,
        "wrong_subject": -4.53,
    },
    "no-reranker": {
        "bias": -2.71,
        "cosine": 5.46,
        "coverage": 1.7,
        "other_language": 0.41,
        "lacks_answer": -4.26,
        "lacks_topic": -1.13,
        "unknown_name": -3.76,
        "subject_gap": -3.37,
        "contrast": -4.76,
        "wrong_subject": -3.2,
    },
    "light": {
        "bias": -2.81,
        "cosine": 7.71,
        "coverage": 0.21,
        "other_language": -1.84,
        "lacks_answer": -4.14,
        "lacks_topic": -1.3,
        "unknown_name": -3.7,
        "subject_gap": -1.14,
        "contrast": -5.33,
        "wrong_subject": -2.98,
    },
    "keywords": {
        "bias": 0.32,
        "coverage": 3.16,
        "lacks_answer": -3.53,
        "lacks_topic": -1.37,
        "unknown_name": -4.25,
        "subject_gap": -1.86,
        "contrast": -2.53,
        "wrong_subject": -4.06,
    },
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -3.68,
        "logit": 0.3,
        "likeness": 2.63,
        "coverage_gap": -0.42,
        "one_lacks_answer": -0.94,
        "one_wrong_subject": -1.64,
        "same_sitting": -5.44,
        "korean": -0.97,
        "other_language": -2.71,
        "outranked": -1.01,
        "overlap": 0.37,
        "only_numbers_differ": 4.36,
        "changing": 4.23,
        "adding": -2.02,
        "other_subject": -2.09,
        "other_value": 0.83,
    },
    "reranker-only": {
        "bias": -2.66,
        "logit": 0.32,
        "coverage_gap": -0.17,
        "one_lacks_answer": -0.84,
        "one_wrong_subject": -1.56,
        "same_sitting": -5.12,
        "korean": -0.28,
        "other_language": -2.99,
        "outranked": -0.99,
        "overlap": 1.23,
        "only_numbers_differ": 4.41,
        "changing": 4.22,
        "adding": -2.07,
        "other_subject": -2.18,
        "other_value": 0.84,
    },
    "no-reranker": {
        "bias": -4.18,
        "cosine": 1.33,
        "likeness": 2.82,
        "coverage": 0.69,
        "coverage_gap": -1.0,
        "one_lacks_topic": -0.31,
        "one_lacks_answer": -0.67,
        "one_wrong_subject": -1.63,
        "same_sitting": -4.65,
        "korean": -1.39,
        "other_language": -2.74,
        "outranked": -1.35,
        "overlap": 0.82,
        "only_numbers_differ": 2.92,
        "changing": 3.48,
        "adding": -2.0,
        "other_subject": -2.34,
        "other_value": 1.08,
    },
    "light": {
        "bias": -4.3,
        "cosine": 1.92,
        "likeness": 4.16,
        "coverage_gap": -1.63,
        "one_lacks_topic": -0.5,
        "one_lacks_answer": -0.52,
        "one_wrong_subject": -1.29,
        "same_sitting": -4.41,
        "other_language": -1.0,
        "outranked": -0.88,
        "only_numbers_differ": 2.35,
        "changing": 2.82,
        "adding": -1.83,
        "other_subject": -1.82,
        "other_value": 1.22,
    },
    "keywords": {
        "bias": -1.86,
        "coverage": 1.51,
        "coverage_gap": -3.33,
        "one_lacks_answer": -1.53,
        "one_wrong_subject": -1.67,
        "same_sitting": -3.87,
        "korean": -0.44,
        "overlap": 0.65,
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
