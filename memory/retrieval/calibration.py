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
    logit_gap: float | None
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
        "bias": -0.98,
        "cosine": 4.12,
        "logit": 0.41,
        "coverage": 0.33,
        "other_language": 0.01,
        "lacks_answer": -2.72,
        "lacks_topic": -1.65,
        "subject_gap": -3.23,
        "contrast": -5.69,
        "wrong_subject": -3.26,
    },
    "reranker-only": {
        "bias": 0.36,
        "logit": 0.46,
        "coverage": 1.26,
        "other_language": -0.23,
        "lacks_answer": -2.68,
        "lacks_topic": -1.47,
        "subject_gap": -2.99,
        "contrast": -5.77,
        "wrong_subject": -3.89,
    },
    "no-reranker": {
        "bias": -2.9,
        "cosine": 5.48,
        "coverage": 2.03,
        "other_language": 0.59,
        "lacks_answer": -3.98,
        "lacks_topic": -3.13,
        "subject_gap": -3.5,
        "contrast": -3.99,
        "wrong_subject": -2.65,
    },
    "light": {
        "bias": -2.7,
        "cosine": 7.21,
        "coverage": 0.81,
        "other_language": -1.77,
        "lacks_answer": -3.66,
        "lacks_topic": -3.36,
        "subject_gap": -1.15,
        "contrast": -4.15,
        "wrong_subject": -2.76,
    },
    "keywords": {
        "bias": -0.34,
        "coverage": 3.82,
        "lacks_answer": -3.27,
        "lacks_topic": -3.05,
        "subject_gap": -1.7,
        "contrast": -2.09,
        "wrong_subject": -3.55,
    },
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -5.35,
        "logit": 0.31,
        "logit_gap": -0.04,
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
        "bias": -3.91,
        "logit": 0.37,
        "logit_gap": -0.04,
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
        "bias": -7.22,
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
        "bias": -5.82,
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
        "bias": -2.02,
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
