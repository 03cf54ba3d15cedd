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
        "bias": -0.79,
        "cosine": 3.06,
        "logit": 0.4,
        "other_language": 0.3,
        "lacks_answer": -2.44,
        "lacks_topic": -3.08,
        "subject_gap": -3.17,
        "contrast": -3.03,
        "wrong_subject": -2.59,
    },
    "reranker-only": {
        "bias": 0.6,
        "logit": 0.48,
        "other_language": 0.0,
        "lacks_answer": -2.29,
        "lacks_topic": -2.84,
        "subject_gap": -3.03,
        "contrast": -3.27,
        "wrong_subject": -2.73,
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
        "bias": -2.07,
        "cosine": 5.86,
        "other_language": -2.02,
        "lacks_answer": -3.53,
        "lacks_topic": -3.89,
        "subject_gap": -1.77,
        "contrast": -1.87,
        "wrong_subject": -1.8,
    },
    "keywords": {"bias": -1, "coverage": 4.6, "lacks_answer": -3, "lacks_topic": -0.8, "subject_gap": -2.3},
}
# That two of them answer it about one thing.
CHANGE: dict[str, Weights] = {
    "local": {
        "bias": -4.53,
        "logit": 0.42,
        "logit_gap": -0.06,
        "cosine": 1.63,
        "likeness": 1.3,
        "coverage_gap": -0.53,
        "one_wrong_subject": -2.28,
        "overlap": 2.52,
        "changing": 4.42,
        "adding": -3.82,
        "other_subject": -3.2,
        "other_value": 0.07,
    },
    "reranker-only": {
        "bias": -3.26,
        "logit": 0.44,
        "logit_gap": -0.08,
        "coverage_gap": -0.41,
        "one_wrong_subject": -2.29,
        "overlap": 3.34,
        "changing": 4.47,
        "adding": -3.76,
        "other_subject": -3.2,
        "other_value": 0.26,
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
        "bias": -7.02,
        "cosine": 3.15,
        "likeness": 5.39,
        "coverage_gap": -1.08,
        "one_lacks_topic": -3.34,
        "one_wrong_subject": -0.94,
        "overlap": 0.64,
        "changing": 4.86,
        "adding": -0.6,
        "other_subject": -4.6,
        "other_value": 2.01,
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
