"""Each metric in words. docs/quality.md defines them in full."""

from dataclasses import dataclass
from typing import Literal

from memory.core.metrics import Metric, Timing, Totals


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    meaning: str
    unit: str  # What it is a share of.
    absent: str  # Why a period can have none.
    lower_is_better: bool = False
    when_quoted: str | None = None  # What quoted answers do to it.


_GOOD, _FAIR = 0.9, 0.7
GRADING = f"Good is within {1 - _GOOD:.0%} of the best possible, and fair within {1 - _FAIR:.0%}."

_NO_ANSWER = "No question was answered."

METRICS = {
    Metric.CONTEXT_PRECISION: Definition(
        "Context precision",
        "Evidence that the answer went on to use",
        "memories",
        _NO_ANSWER,
        when_quoted="a quote uses one or two memories of the k, so this stays low",
    ),
    Metric.GROUNDING: Definition(
        "Grounding",
        "Sentences that their citation supports",
        "sentences",
        _NO_ANSWER,
        when_quoted="a quote is always grounded, so they are trivially perfect",
    ),
    Metric.MISSING_CITATION: Definition(
        "Missing citations",
        "Answers that cite no evidence",
        "answers",
        _NO_ANSWER,
        lower_is_better=True,
        when_quoted="a quote always cites, so they are trivially perfect",
    ),
    Metric.EVIDENCE_AGREEMENT: Definition(
        "Evidence agreement", "Answers whose evidence nothing contradicts", "answers", _NO_ANSWER
    ),
    Metric.INSUFFICIENT_EVIDENCE: Definition(
        "Insufficient evidence",
        "Questions that the gate held back",
        "questions",
        "No question was asked.",
        lower_is_better=True,
    ),
    Metric.STALE_CITATIONS: Definition(
        "Stale citations",
        "Too old for a time-sensitive question",
        "citations",
        "No answer was about something time-sensitive, such as a price, a version or a status.",
        lower_is_better=True,
    ),
    Metric.REPRODUCIBILITY: Definition(
        "Reproducibility",
        "Repeated questions with the same outcome",
        "repeats",
        "No question was asked a second time.",
        when_quoted="quoting has no randomness, so only a change of memory or policy shows",
    ),
    Metric.SELF_CONSISTENCY: Definition(
        "Self-consistency", "Further answers that agree with the reply", "answers", "None was sampled."
    ),
    Metric.JUDGED_GROUNDING: Definition(
        "Judged grounding",
        "Sentences that the judge could quote a source for",
        "sentences",
        "None was judged.",
    ),
}
OPTIONAL = (Metric.SELF_CONSISTENCY, Metric.JUDGED_GROUNDING)

TIMINGS = {
    Timing.RETRIEVAL: Definition(
        "Retrieval time", "From the query to the gate's verdict", "", "Nothing was searched for."
    ),
    Timing.MODEL: Definition(
        "Model time",
        "From the prompt to the reply's last word",
        "",
        "No chat model answered. Without one, the agent quotes its evidence.",
    ),
}


def definition(measure: Metric | Timing) -> Definition:
    return METRICS[measure] if isinstance(measure, Metric) else TIMINGS[measure]


def caveat(metric: Metric, totals: Totals) -> str | None:
    effect = METRICS[metric].when_quoted
    if not (effect and totals.quoted):
        return None
    which = (
        "All answers"
        if totals.quoted == totals.answers
        else f"{totals.quoted:,} of {totals.answers:,} answers"
    )
    return f"{which} were quotes: {effect}."


def grade(metric: Metric, totals: Totals) -> Literal["good", "fair", "poor"] | None:
    """None where the rate says little about quality: holding back can be right, and so can spare evidence."""
    rate = totals.rate(metric)
    if rate is None or metric in (Metric.CONTEXT_PRECISION, Metric.INSUFFICIENT_EVIDENCE):
        return None
    share = 1 - rate if METRICS[metric].lower_is_better else rate
    return "good" if round(share, 6) >= _GOOD else "fair" if round(share, 6) >= _FAIR else "poor"


def percent(rate: float | None) -> str:
    """Never rounded to perfect."""
    if rate is None:
        return "–"
    return f"{rate if rate in (0, 1) else min(max(rate, 0.01), 0.99):.0%}"
