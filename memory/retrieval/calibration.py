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
        "bias": -0.99,
        "cosine": 4.06,
        "logit": 0.39,
        "coverage": 0.26,
        "other_language": 0.03,
        "lacks_answer": -2.71,
        "lacks_topic": -1.96,
        "subject_gap": -3.4,
        "contrast": -5.46,
        "wrong_subject": -3.15,
    },
    "reranker-only": {
        "bias": 0.34,
        "logit": 0.44,
        "coverage": 1.18,
        "other_language": -0.21,
        "lacks_answer": -2.67,
        "lacks_topic": -1.76,
        "subject_gap": -3.14,
        "contrast": -5.55,
        "wrong_subject": -3.77,
    },
    "no-reranker": {
        "bias": -2.85,
        "cosine": 5.39,
        "coverage": 1.98,
        "other_language": 0.6,
        "lacks_answer": -3.94,
        "lacks_topic": -3.24,
        "subject_gap": -3.6,
        "contrast": -3.83,
        "wrong_subject": -2.61,
    },
    "light": {
        "bias": -2.71,
        "cosine": 7.22,
        "coverage": 0.8,
        "other_language": -1.77,
        "lacks_answer": -3.66,
        "lacks_topic": -3.4,
        "subject_gap": -1.15,
        "contrast": -4.17,
        "wrong_subject": -2.76,
    },
    "keywords": {
        "bias": -0.22,
        "coverage": 3.8,
        "lacks_answer": -3.25,
        "lacks_topic": -3.04,
        "subject_gap": -1.86,
        "contrast": -1.96,
        "wrong_subject": -3.52,
    },
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -4.27,
        "logit": 0.27,
        "logit_gap": -0.02,
        "cosine": 0.74,
        "likeness": 1.25,
        "coverage_gap": -0.52,
        "one_wrong_subject": -1.31,
        "overlap": 1.04,
        "only_numbers_differ": 4.43,
        "changing": 4.31,
        "adding": -4.94,
        "other_subject": -3.11,
        "other_value": 0.92,
    },
    "reranker-only": {
        "bias": -3.4,
        "logit": 0.29,
        "logit_gap": -0.03,
        "coverage_gap": -0.33,
        "one_wrong_subject": -1.27,
        "overlap": 1.61,
        "only_numbers_differ": 4.39,
        "changing": 4.43,
        "adding": -4.9,
        "other_subject": -3.19,
        "other_value": 0.98,
    },
    "no-reranker": {
        "bias": -5.32,
        "cosine": 2.54,
        "likeness": 1.19,
        "coverage": 0.76,
        "coverage_gap": -1.08,
        "one_lacks_topic": -0.29,
        "one_lacks_answer": -0.33,
        "one_wrong_subject": -1.18,
        "overlap": 1.75,
        "only_numbers_differ": 3.09,
        "changing": 3.87,
        "adding": -4.04,
        "other_subject": -2.79,
        "other_value": 1.04,
    },
    "light": {
        "bias": -4.7,
        "cosine": 2.09,
        "likeness": 3.16,
        "coverage_gap": -1.77,
        "one_lacks_topic": -0.68,
        "one_lacks_answer": -0.09,
        "one_wrong_subject": -0.99,
        "overlap": 0.18,
        "only_numbers_differ": 2.36,
        "changing": 3.19,
        "adding": -3.56,
        "other_subject": -2.75,
        "other_value": 1.72,
    },
    "keywords": {
        "bias": -2.04,
        "coverage": 0.41,
        "coverage_gap": -4.43,
        "one_lacks_answer": -0.8,
        "one_wrong_subject": -1.96,
        "overlap": 1.34,
        "only_numbers_differ": 1.57,
        "changing": 2.65,
        "adding": -3.15,
        "other_subject": -1.88,
        "other_value": 1.76,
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
