"""What a turn adds to each quality metric. Everything is a count, so turns sum to hours and days."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate
from typing import Self

from memory.core.language.patterns import normalise
from memory.core.language.staleness import sensitivity_of
from memory.core.policy import Policy
from memory.core.record import Sensitivity
from memory.core.trace import Evidence, Origin, Trace, Verdict
from memory.core.turn import Grounding, Ruling, Turn

_STEP = 1.05  # The ratio between neighbouring time buckets, so a percentile is within 2.5%.


class Metric(StrEnum):
    CONTEXT_PRECISION = "context_precision"
    GROUNDING = "grounding"
    MISSING_CITATION = "missing_citation"
    EVIDENCE_AGREEMENT = "evidence_agreement"
    INSUFFICIENT_EVIDENCE = "insufficient_evidence"
    STALE_CITATIONS = "stale_citations"
    REPRODUCIBILITY = "reproducibility"
    SELF_CONSISTENCY = "self_consistency"
    JUDGED_GROUNDING = "judged_grounding"


class Timing(StrEnum):
    RETRIEVAL = "retrieval"
    MODEL = "model"


@dataclass(frozen=True, slots=True)
class Totals:
    """Counts by name. The names are stored, so they must never change."""

    counts: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def sum(cls, parts: Iterable["Totals"]) -> Self:
        counts: Counter[str] = Counter()
        for part in parts:
            counts.update(part.counts)
        return cls({name: count for name, count in counts.items() if count})

    def __neg__(self) -> "Totals":
        return Totals({name: -count for name, count in self.counts.items()})

    @property
    def questions(self) -> int:
        return self.counts.get("questions", 0)

    @property
    def answers(self) -> int:
        return self.share(Metric.MISSING_CITATION)[1]

    @property
    def quoted(self) -> int:
        """The answers that quote memory, with no chat model."""
        return self.counts.get("quoted", 0)

    def share(self, metric: Metric) -> tuple[int, int]:
        """The metric's numerator and denominator."""
        return self.counts.get(f"{metric}:part", 0), self.counts.get(f"{metric}:whole", 0)

    def rate(self, metric: Metric) -> float | None:
        part, whole = self.share(metric)
        return part / whole if whole else None

    def percentile(self, timing: Timing, percent: int) -> float | None:
        """In milliseconds, by nearest rank."""
        prefix = f"{timing}:"
        named = ((name, count) for name, count in self.counts.items() if name.startswith(prefix))
        buckets = sorted((int(name.removeprefix(prefix)), count) for name, count in named)
        ranks = list(accumulate(count for _, count in buckets))
        pairs = zip(buckets, ranks, strict=True)
        return next((_STEP**bucket for (bucket, _), rank in pairs if 100 * rank >= percent * ranks[-1]), None)


def measure(turn: Turn, trace: Trace, last_time: Turn | None) -> Totals:
    """The counts for a question that reached the gate. `last_time` is the last turn that asked it, if any."""
    counts = Counter(questions=1)
    counts["quoted"] += turn.verdict is Verdict.ANSWER and bool(turn.sentences) and _is_quoted(turn)
    for metric, outcomes in _observations(turn, trace, last_time):
        counts.update({f"{metric}:part": sum(outcomes), f"{metric}:whole": len(outcomes)})
    # A call that failed or was cut short says nothing of how long an answer takes.
    times = {Timing.RETRIEVAL: turn.retrieval_ms, Timing.MODEL: 0 if turn.problem else turn.model_ms}
    counts.update(f"{timing}:{round(math.log(ms, _STEP))}" for timing, ms in times.items() if ms > 0)
    return Totals.sum([Totals(counts)])


def has_an_outcome(turn: Turn) -> bool:
    """False for an interrupted turn, and for an agent's turn until the agent reports its answer."""
    return turn.verdict is not Verdict.ANSWER or bool(turn.sentences or turn.citations)


def _is_quoted(turn: Turn) -> bool:
    return turn.model is None and turn.origin is not Origin.HOOK


def _observations(turn: Turn, trace: Trace, last_time: Turn | None) -> Iterator[tuple[Metric, list[bool]]]:
    answered = turn.verdict is Verdict.ANSWER
    yield Metric.INSUFFICIENT_EVIDENCE, [not answered]
    yield Metric.SELF_CONSISTENCY, [other.agrees for other in turn.other_answers if other.agrees is not None]
    if last_time and has_an_outcome(turn):
        yield Metric.REPRODUCIBILITY, [_outcome(turn) == _outcome(last_time)]
    if not answered or not has_an_outcome(turn):
        return  # "I am not sure" claims nothing, so it is not held to citing anything.

    evidence = trace.evidence
    named = {citation.memory_id for citation in turn.citations}
    upheld = {citation.memory_id for citation in turn.citations if citation.supported}
    cited = [item for item in evidence if item.memory_id in named]
    yield Metric.CONTEXT_PRECISION, [item.memory_id in upheld for item in evidence]
    yield Metric.GROUNDING, [sentence.grounding is Grounding.SUPPORTED for sentence in turn.sentences]
    yield Metric.MISSING_CITATION, [not any(named)]
    yield Metric.EVIDENCE_AGREEMENT, [not any(item.candidate.rivals for item in cited or evidence[:1])]
    yield Metric.STALE_CITATIONS, _staleness(turn, cited, Policy.model_validate(trace.policy))
    rulings = (sentence.judgement.ruling for sentence in turn.sentences if sentence.judgement)
    yield Metric.JUDGED_GROUNDING, [ruling is Ruling.SUPPORTED for ruling in rulings]


def _outcome(turn: Turn) -> set[tuple[str | None, bool]] | None:
    """What a turn cited, and whether rightly. Citing the same memory but misstating it is another outcome."""
    return {(c.memory_id, c.supported) for c in turn.citations} if turn.verdict is Verdict.ANSWER else None


def _staleness(turn: Turn, cited: list[Evidence], policy: Policy) -> list[bool]:
    """For each citation, if the question's words or anything that it cites go out of date."""
    asked = sensitivity_of(normalise(turn.message).rstrip("?"))
    if all(level is Sensitivity.LOW for level in (asked, *(item.memory.sensitivity for item in cited))):
        return []

    def is_stale(item: Evidence) -> bool:
        age = turn.at - max(quote.occurred_at for quote in item.quotes)
        return any(age > cap for cap in map(policy.cap, (asked, item.memory.sensitivity)) if cap)

    return list(map(is_stale, cited))
