"""Looks for better weights on one half of the checks, and measures them on the other half."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.analysis.quality.checks import Recall, Result, as_run, key_of, run_check
from memory.core.check import Check
from memory.core.check_run import CheckRun, compare_runs
from memory.core.errors import InvalidInputError, ModelError
from memory.core.policy import Policy
from memory.core.text import counted

FEWEST_CHECKS = 20
_FEWEST_OF_A_KIND = 5  # With no checks to hold it back, the best gate would answer everything, or nothing.
_NOISE = 0.05

_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
# k and the depths are left alone, since more always finds more and its price is in no check.
_WEIGHTS = (
    "keyword_weight",
    "rerank_weight",
    "neighbour_weight",
    "freshness_weight",
    "importance_weight",
    "confidence_weight",
)
_SUPPORTS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)

OnProgress = Callable[[float], object]  # It is told the share that is done. What it raises stops the work.


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    tried: Mapping[str, float]  # The changes that did best on the first half.
    searched_on: int
    gate_searched: bool
    before: CheckRun  # Of the held-out half, as is `after`.
    after: CheckRun

    @property
    def fixed(self) -> int:
        return sum(pair.change == "fixed" for pair in compare_runs(self.before, self.after))

    @property
    def broken(self) -> int:
        return sum(pair.change == "broken" for pair in compare_runs(self.before, self.after))

    @property
    def chance(self) -> float:
        """That a policy which is no better would fix at least so many: a one-sided sign test."""
        changed = self.fixed + self.broken
        return sum(math.comb(changed, n) for n in range(self.fixed, changed + 1)) / (1 << changed)

    @property
    def changes(self) -> Mapping[str, float]:
        """What is offered. It is empty if the gain is within noise."""
        return self.tried if self.chance < _NOISE else {}

    @property
    def summary(self) -> str:
        if not self.tried:
            return f"No other setting passed more of the {self.searched_on} checks that were searched on."
        held_out = (
            f"On {counted(len(self.after.outcomes), 'held-out check')}, the best settings pass "
            f"{self.after.passed} where today's pass {self.before.passed}: {self.fixed} fixed and "
            f"{self.broken} broken."
        )
        if self.changes:
            return f"{held_out} Chance would do that well less than one time in {round(1 / _NOISE)}."
        return f"{held_out} Any gain is within noise, so nothing is suggested."


def suggest_policy(
    checks: Sequence[Check], recall: Recall, saved: Policy, at: datetime, progress: OnProgress
) -> Suggestion:
    """It tries each change alone, then adds them up from the best down, for as long as more checks pass.

    The models' scores do not depend on a weight, so after the first round they come from the cache.
    """
    searching, held_out = _halves(checks)
    kinds = sum(check.must_decline for check in searching), sum(check.needs_an_answer for check in searching)
    values = dict.fromkeys(_WEIGHTS, _SHARES)
    supports = [support for support in _SUPPORTS if support >= saved.unsure_support]
    gate = {"answer_support": supports} if min(kinds) >= _FEWEST_OF_A_KIND else {}
    # The nearest values come first, so that of two equal gains the smaller change is kept.
    trials = [
        (name, value)
        for name, options in (gate | values).items()
        for value in sorted(options, key=lambda value: abs(value - getattr(saved, name)))
        if value != getattr(saved, name)
    ]
    steps = _steps((1 + len(trials) + len(gate | values)) * len(searching) + 2 * len(held_out), progress)

    def results(some: Sequence[Check], policy: Policy) -> Iterator[Result]:
        for check, _ in zip(some, steps, strict=False):
            result = run_check(check, recall, policy=policy, at=at)
            if result.trace.degraded:
                raise ModelError(
                    f"A policy cannot be judged while a model is out. {result.trace.degraded[0]}"
                )
            yield result

    def passes(changes: Mapping[str, float]) -> int:
        # The chat model would be paid for again with every change of the finalists.
        policy = saved.changed(**changes, model_rerank=False, query_expansions=0)
        return sum(result.passed for result in results(searching, policy))

    best: dict[str, float] = {}
    settled: set[str] = set()
    most = today = passes(best)
    alone = {(name, value): passes({name: value}) for name, value in trials}
    for name, value in sorted(trials, key=lambda trial: -alone[trial]):
        if name in settled or alone[name, value] <= today:
            continue
        settled.add(name)
        if (passed := passes(best | {name: value})) > most:
            best, most = best | {name: value}, passed
    before, after = (
        as_run(list(results(held_out, policy)), name="", at=at, policy=policy)
        for policy in (saved, saved.changed(**best))
    )
    return Suggestion(
        tried=best, searched_on=len(searching), gate_searched=bool(gate), before=before, after=after
    )


def _halves(checks: Sequence[Check]) -> tuple[list[Check], list[Check]]:
    """The same for the same checks, with as many of each kind in both. A question counts once."""
    distinct = {check.identity: check for check in checks}.values()
    if len(distinct) < FEWEST_CHECKS:
        raise InvalidInputError(
            f"A suggestion needs at least {FEWEST_CHECKS} checks, so that half can be held out. "
            f"Add {FEWEST_CHECKS - len(distinct)} more."
        )
    shuffled = sorted(distinct, key=lambda check: (check.must_decline, key_of(check)))
    return shuffled[::2], shuffled[1::2]


def _steps(total: int, progress: OnProgress) -> Iterator[None]:
    for done in range(total):
        progress(done / total)
        yield
