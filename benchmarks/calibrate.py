"""Fits the evidence gate, and prints the weights that belong in memory/retrieval/calibration.py.

A logistic regression tells right memories from those that lead for an unanswerable question. Its bias is then
moved so that a support of 0.5 declines a set share of the near misses. The held-out people take no part.
"""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks import first_person, korquad, locomo
from benchmarks.harness import SETUPS, Bench, Result, open_bench, sample
from memory.core.text import language_of
from memory.core.trace import Signals
from memory.retrieval.calibration import WEIGHED, Weights

_DECLINED = 0.7  # Of the near misses. Each one more that is declined costs more right answers than the last.
_OWN, _FOREIGN, _KORQUAD = 40, 15, 60  # Questions: the first two are per conversation.
_SMALL_STORE = 3
_RIDGE = 0.3
_NEWTON_STEPS = 30


def collect(
    bench: Bench, setup: str, locomo_path: Path, korquad_path: Path
) -> tuple[list[Result], list[Result]]:
    """The results to fit on, and the near misses among them that set the operating point."""
    results: list[Result] = []
    for own, foreign in locomo.rounds(bench, locomo_path):
        results += map(bench.recall, sample(own, _OWN) + sample(foreign, _FOREIGN))
    if setup != "light":
        results += map(bench.recall, sample(korquad.load(bench, korquad_path), _KORQUAD, seed=1))

    people, near_misses = first_person.read(first_person.PEOPLE, "calibration"), []
    for size in (None, _SMALL_STORE):
        for store in first_person.stores(bench, people, size=size):
            across = [] if size or setup == "light" else store.other_language
            asked = store.same_language + across + store.near_misses
            found = [bench.recall(q) for q in asked if setup != "light" or language_of(q.text) == "en"]
            results += found
            near_misses += [result for result in found if not size and not result.question.answers]
    return results, near_misses


def calibrate(results: Sequence[Result], near_misses: Sequence[Result], *, ignoring: str = "") -> Weights:
    examples = [(signals, bool(r.question.answers)) for r in results for signals in _examples(r)]
    rows = [[1, *(0 if name == ignoring else getattr(s, name) or 0 for name in WEIGHED)] for s, _ in examples]
    _, *slopes = _regress(np.array(rows, float), np.array([is_right for _, is_right in examples], float))
    weights = Weights(bias=0.0, **{name: round(float(w), 2) for name, w in zip(WEIGHED, slopes, strict=True)})
    best = [max(map(weights.log_odds, _eligible(result)), default=-np.inf) for result in near_misses]
    # A little above the last one declined, so that those that tie with it are declined too.
    return replace(weights, bias=round(-float(np.quantile(best, _DECLINED, method="higher")) - 0.05, 2))


def _examples(result: Result) -> list[Signals]:
    """The first right memory, or the two leaders if there is none to find."""
    return list(_eligible(result))[: 1 if result.question.answers else 2]


def _eligible(result: Result) -> Iterator[Signals]:
    answers = result.question.answers
    # In fused order, which does not depend on the weights that are being replaced.
    for candidate in sorted(result.trace.candidates, key=lambda c: c.fused.rank if c.fused else 0):
        signals = candidate.signals
        if signals and not signals.wrong_subject and (not answers or candidate.memory_id in answers):
            yield signals


def _regress(rows: NDArray[np.float64], labels: NDArray[np.float64]) -> NDArray[np.float64]:
    weights, ridge = np.zeros(rows.shape[1]), _RIDGE * np.eye(rows.shape[1])
    for _ in range(_NEWTON_STEPS):
        odds = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * odds * (1 - odds)) @ rows + ridge
        weights -= np.linalg.solve(curvature, rows.T @ (odds - labels) + ridge @ weights)
    return weights


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path, metavar="LOCOMO")
    parser.add_argument("korquad", type=Path, metavar="KORQUAD")
    parser.add_argument("--setup", choices=SETUPS, nargs="+", default=SETUPS)
    options = parser.parse_args()

    for setup in options.setup:
        with open_bench(setup) as bench:
            results, near_misses = collect(bench, setup, options.locomo, options.korquad)
        print(f'"{setup}": {calibrate(results, near_misses)},', flush=True)
        if setup == "local":
            print(f'"reranker-only": {calibrate(results, near_misses, ignoring="cosine")},', flush=True)


if __name__ == "__main__":
    main()
