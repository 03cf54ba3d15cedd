"""A run of checks: how each came out, and the policy that it ran under."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import Any, Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckOutcome:
    key: str  # The same for the same question, scope and filters in any run.
    user: str
    question: str
    failures: tuple[str, ...]
    answered: bool
    expects: Literal["answer", "decline"] | None  # None if it only forbids.
    recall: float | None = None  # The share of its memories that were given. None if it names none.
    rank: int | None = None  # Of the first of those.

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def reciprocal_rank(self) -> float:
        return 1 / self.rank if self.rank else 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckRun:
    """A share is None if no check bears on it."""

    id: str
    at: datetime
    name: str
    retriever: str | None  # A watched one. None for Memloupe's own.
    policy: Mapping[str, Any]  # `Policy.differences`.
    k: int | None  # None for a watched retriever, whose calls each have their own.
    outcomes: tuple[CheckOutcome, ...]
    degraded: tuple[str, ...] = ()

    @property
    def passed(self) -> int:
        return sum(outcome.passed for outcome in self.outcomes)

    @property
    def failed(self) -> int:
        return len(self.outcomes) - self.passed

    @property
    def recall(self) -> float | None:
        return _mean(outcome.recall for outcome in self.outcomes if outcome.recall is not None)

    @property
    def mrr(self) -> float | None:
        return _mean(outcome.reciprocal_rank for outcome in self.outcomes if outcome.recall is not None)

    @property
    def answered(self) -> float | None:
        """Of the checks that must be answered."""
        return _mean(outcome.answered for outcome in self.outcomes if outcome.expects == "answer")

    @property
    def declined(self) -> float | None:
        """Of the checks that must be declined."""
        return _mean(not outcome.answered for outcome in self.outcomes if outcome.expects == "decline")

    def figures(self) -> dict[str, str]:
        """Each measure by its name, as a person reads it."""
        shares = {
            f"recall@{self.k or 'k'}": self.recall,
            "answered": self.answered,
            "declined": self.declined,
        }
        recall, *others = ((name, "–" if share is None else f"{share:.0%}") for name, share in shares.items())
        return dict([recall, ("MRR", "–" if self.mrr is None else f"{self.mrr:.2f}"), *others])


@dataclass(frozen=True, slots=True)
class Compared:
    """One question in two runs. A side is None if that run did not have it."""

    before: CheckOutcome | None
    after: CheckOutcome | None

    @property
    def latest(self) -> CheckOutcome:
        outcome = self.after or self.before
        assert outcome is not None
        return outcome

    @property
    def change(self) -> str:
        before, after = self.before, self.after
        if before is None or after is None:
            return "new" if after else "dropped"
        if before.passed != after.passed:
            return "fixed" if after.passed else "broken"
        if before.reciprocal_rank != after.reciprocal_rank:
            return "higher" if after.reciprocal_rank > before.reciprocal_rank else "lower"
        return "same"


CHANGES = ("broken", "fixed", "lower", "higher", "new", "dropped", "same")


def compare_runs(before: CheckRun, after: CheckRun) -> list[Compared]:
    """In the order of `CHANGES`."""
    old, new = ({outcome.key: outcome for outcome in run.outcomes} for run in (before, after))
    pairs = (Compared(old.get(key), new.get(key)) for key in new | old)
    return sorted(pairs, key=lambda pair: CHANGES.index(pair.change))


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
