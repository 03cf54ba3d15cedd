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
        "bias": -0.95,
        "cosine": 4.0,
        "logit": 0.4,
        "other_language": 0.08,
        "lacks_answer": -2.67,
        "lacks_topic": -1.98,
        "subject_gap": -3.89,
        "contrast": -3.26,
        "wrong_subject": -3.06,
    },
    "reranker-only": {
        "bias": 0.66,
        "logit": 0.46,
        "coverage": 0.51,
        "other_language": -0.25,
        "lacks_answer": -2.61,
        "lacks_topic": -1.75,
        "subject_gap": -3.75,
        "contrast": -3.31,
        "wrong_subject": -3.36,
    },
    "no-reranker": {
        "bias": -2.88,
        "cosine": 5.53,
        "coverage": 1.6,
        "other_language": 0.63,
        "lacks_answer": -3.86,
        "lacks_topic": -3.21,
        "subject_gap": -3.99,
        "contrast": -1.99,
        "wrong_subject": -2.18,
    },
    "light": {
        "bias": -2.54,
        "cosine": 7.04,
        "coverage": 0.38,
        "other_language": -1.79,
        "lacks_answer": -3.51,
        "lacks_topic": -3.37,
        "subject_gap": -1.87,
        "contrast": -2.06,
        "wrong_subject": -1.97,
    },
    "keywords": {
        "bias": 0.01,
        "coverage": 3.52,
        "lacks_answer": -3.18,
        "lacks_topic": -3.04,
        "subject_gap": -2.12,
        "contrast": -1.18,
        "wrong_subject": -3.02,
    },
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -4.07,
        "logit": 0.36,
        "logit_gap": -0.04,
        "cosine": 2.1,
        "likeness": 0.44,
        "coverage_gap": -0.61,
        "one_wrong_subject": -2.26,
        "overlap": 1.5,
        "only_numbers_differ": 4.53,
        "changing": 4.07,
        "adding": -4.48,
        "other_subject": -2.59,
        "other_value": 0.53,
    },
    "reranker-only": {
        "bias": -3.07,
        "logit": 0.4,
        "logit_gap": -0.05,
        "coverage_gap": -0.45,
        "one_wrong_subject": -2.41,
        "overlap": 2.24,
        "only_numbers_differ": 4.26,
        "changing": 4.12,
        "adding": -4.41,
        "other_subject": -2.65,
        "other_value": 0.6,
    },
    "no-reranker": {
        "bias": -5.06,
        "cosine": 2.75,
        "likeness": 0.53,
        "coverage": 0.59,
        "coverage_gap": -0.93,
        "one_lacks_topic": -0.46,
        "one_wrong_subject": -1.94,
        "overlap": 2.32,
        "only_numbers_differ": 3.06,
        "changing": 3.57,
        "adding": -3.96,
        "other_subject": -2.48,
        "other_value": 0.76,
    },
    "light": {
        "bias": -4.74,
        "cosine": 2.02,
        "likeness": 3.27,
        "coverage_gap": -1.77,
        "one_lacks_topic": -0.67,
        "one_wrong_subject": -1.58,
        "overlap": 0.16,
        "only_numbers_differ": 2.35,
        "changing": 3.2,
        "adding": -3.56,
        "other_subject": -2.59,
        "other_value": 1.72,
    },
    "keywords": {
        "bias": -2.47,
        "coverage": 0.34,
        "coverage_gap": -4.56,
        "one_wrong_subject": -1.78,
        "overlap": 2.14,
        "only_numbers_differ": 1.57,
        "changing": 2.53,
        "adding": -3.15,
        "other_subject": -1.72,
        "other_value": 1.47,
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
