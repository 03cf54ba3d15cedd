"""Fits the weights that belong in memory/retrieval/calibration.py, and prints them.

One logistic regression tells right memories from those that lead for an unanswerable question. Its bias is
then moved so that a support of 0.5 declines a set share of the near misses. Another tells two values of one
fact from a memory and its look-alike. The held-out people and pairs take no part.
"""

import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from unittest.mock import patch
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from benchmarks import changes, first_person, korquad, locomo, longmemeval
from benchmarks.harness import SETUPS, Bench, Question, Result, open_bench, sample
from memory import Scope
from memory.core.text import language_of
from memory.core.trace import Signals
from memory.retrieval.calibration import ChangeSignals, Weights, log_odds, value_of
from memory.retrieval.currency import Currency
from memory.retrieval.passage import Finalist

NEAR_MISSES = Path(__file__).with_name("near_misses.json")

# Each signal's sign. A weight that comes out with the other one is noise, and is left out.
_GATE = {
    "cosine": 1,
    "logit": 1,
    "coverage": 1,
    "other_language": 0,
    "lacks_answer": -1,
    "lacks_topic": -1,
    "unknown_name": -1,
    "subject_gap": -1,
    "contrast": -1,
    "wrong_subject": -1,
}
_CHANGE = {
    "logit": 1,
    "cosine": 1,
    "likeness": 1,
    "coverage": 1,
    "coverage_gap": -1,
    "one_lacks_topic": -1,
    "one_lacks_answer": -1,
    "one_wrong_subject": -1,
    "same_sitting": -1,
    "korean": -1,
    "other_language": -1,
    "outranked": -1,
    "overlap": 1,
    "only_numbers_differ": 1,
    "changing": 1,
    "adding": -1,
    "other_subject": -1,
    "other_value": 1,
}
_DECLINED = 0.7  # Of the near misses. Each one more that is declined costs more right answers than the last.
_OWN, _FOREIGN, _KORQUAD = 40, 15, 60  # Questions: the first two are per conversation.
_SMALL_STORE = 3
_HARD_CASE, _HARD_PAIR, _REAL_PAIR = 6, 2, 2  # How often each counts, beside the many easy look-alikes.
_FOR_CHANGE = 0.5  # A missed change gives a stale answer, while a false one still shows both values.
_RIDGE = 0.3
_NEWTON_STEPS = 30

Example = tuple[Signals | ChangeSignals, bool]


@dataclass(slots=True)
class Examples:
    results: list[Result] = field(default_factory=list)
    near_misses: list[Result] = field(default_factory=list)  # Those that set the operating point.
    pairs: list[Example] = field(default_factory=list)


def collect_everyday(bench: Bench, found: Examples, *, english_only: bool) -> None:
    def is_wanted(text: str) -> bool:
        return not english_only or language_of(text) == "en"

    full_stores: list[Scope] = []
    for size in (None, _SMALL_STORE):
        for store in first_person.stores(
            bench, first_person.read(first_person.PEOPLE, "calibration"), size=size
        ):
            across = [] if size or english_only else store.other_language
            with _labelling_pairs(found, lambda *_, size=size: None if size else False):
                answerable = [bench.recall(q) for q in store.same_language + across if is_wanted(q.text)]
            near_misses = [bench.recall(q) for q in store.near_misses if is_wanted(q.text)]
            found.results += answerable + near_misses
            found.near_misses += [] if size else near_misses
            full_stores += [] if size else [store.same_language[0].scope]
    for case in json.loads(NEAR_MISSES.read_text(encoding="utf-8"))["cases"]:
        if is_wanted(case["said"]):
            scope = Scope(user=uuid4().hex)
            answers = frozenset({bench.engine.remember(case["said"], scope=scope).memory_id})
            asked = Question(case["answerable"], scope, answers), Question(case["near_miss"], scope)
            found.results += [*map(bench.recall, asked)] * _HARD_CASE
    pairs = filter(lambda pair: is_wanted(pair.question), changes.read("calibration"))
    for pair, among_others in zip(pairs, cycle(full_stores)):
        for scope in (Scope(user=uuid4().hex), among_others):
            with _planted(bench, pair, scope) as ids:

                def label(*two: str, changed: bool = pair.changed, ids: set[str | None] = ids) -> bool | None:
                    return changed if set(two) == ids else None

                with _labelling_pairs(found, label, _HARD_PAIR):
                    bench.recall(Question(pair.question, scope))


def collect_longmemeval(bench: Bench, found: Examples, path: Path) -> None:
    for case in longmemeval.read(path):
        scope = longmemeval.tell(bench, case)
        gold = {m.id: m.conversation for m in bench.engine.find(scope=scope) if case.is_gold(m.text)}

        def label(lead: str, other: str, gold: dict[str, str | None] = gold) -> bool | None:
            return other in gold and gold[other] != gold[lead] if lead in gold else None

        with _labelling_pairs(found, label, _REAL_PAIR):
            found.results.append(bench.recall(Question(case.question, scope, frozenset(gold or [None]))))


def collect_documents(bench: Bench, found: Examples, locomo_path: Path, korquad_path: Path | None) -> None:
    for own, foreign in locomo.rounds(bench, locomo_path):
        found.results += map(bench.recall, sample(own, _OWN) + sample(foreign, _FOREIGN))
    if korquad_path:
        found.results += map(bench.recall, sample(korquad.load(bench, korquad_path), _KORQUAD, seed=1))


def fit_gate(found: Examples, *, ignoring: Sequence[str] = ()) -> Weights:
    # The first right memory, or the two leaders if there is none to find.
    examples = [
        (signals, bool(result.question.answers))
        for result in found.results
        for signals in list(_eligible(result))[: 1 if result.question.answers else 2]
    ]
    weights = {**_fit(examples, _GATE, ignoring), "bias": 0.0}
    best = [
        max((log_odds(weights, s) for s in _eligible(result)), default=-np.inf)
        for result in found.near_misses
    ]
    # A little above the last one declined, so that those that tie with it are declined too.
    return weights | {"bias": round(-float(np.quantile(best, _DECLINED, method="higher")) - 0.05, 2)}


def fit_change(found: Examples, *, ignoring: Sequence[str] = ()) -> Weights:
    weights = _fit(found.pairs, _CHANGE, ignoring)
    return {**weights, "bias": round(weights["bias"] + _FOR_CHANGE, 2)}


@contextmanager
def _planted(bench: Bench, pair: changes.Pair, scope: Scope) -> Iterator[set[str | None]]:
    """Its two memories, for as long as this lasts. They are not said in chat, which would link some."""
    before = {memory.id for memory in bench.engine.find(scope=scope)}
    ids = {bench.engine.remember(text, scope=scope).memory_id for text in (pair.earlier, pair.later)}
    yield ids
    for memory_id in filter(None, ids - before):
        bench.engine.forget(memory_id, scope=scope)


@contextmanager
def _labelling_pairs(
    found: Examples, label: Callable[[str, str], bool | None], weight: int = 1
) -> Iterator[None]:
    """Listens in on the recalls inside it, since a trace does not keep the signals of pairs."""
    signals_of = Currency.signals_of

    def listening(stage: Currency, lead: Finalist, other: Finalist, passed_over: int = 0) -> ChangeSignals:
        signals, is_change = signals_of(stage, lead, other, passed_over), label(lead.id, other.id)
        if is_change is not None:
            found.pairs += [(signals, is_change)] * weight
        return signals

    with patch.object(Currency, "signals_of", listening):
        yield


def _eligible(result: Result) -> Iterator[Signals]:
    answers = result.question.answers
    # In fused order, which does not depend on the weights that are being replaced.
    for candidate in sorted(result.trace.candidates, key=lambda c: c.fused.rank if c.fused else 0):
        signals = candidate.signals
        if signals and not signals.not_stated and (not answers or candidate.memory_id in answers):
            yield signals


def _fit(examples: Sequence[Example], signs: dict[str, int], ignoring: Sequence[str]) -> Weights:
    names = [name for name in signs if name not in ignoring and any(getattr(s, name) for s, _ in examples)]
    rows = np.array([[value_of(name, signals) for name in ("bias", *names)] for signals, _ in examples])
    fitted = _regress(rows, np.array([is_so for _, is_so in examples], float))
    weights = {name: round(float(weight), 2) for name, weight in zip(["bias", *names], fitted, strict=True)}
    noise = [name for name in names if weights[name] * signs[name] < 0]
    return _fit(examples, signs, [*ignoring, noise[0]]) if noise else weights


def _regress(rows: NDArray[np.float64], labels: NDArray[np.float64]) -> NDArray[np.float64]:
    weights, ridge = np.zeros(rows.shape[1]), _RIDGE * np.eye(rows.shape[1])
    for _ in range(_NEWTON_STEPS):
        odds = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * odds * (1 - odds)) @ rows + ridge
        weights -= np.linalg.solve(curvature, rows.T @ (odds - labels) + ridge @ weights)
    return weights


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    for name in ("locomo", "korquad", "longmemeval"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--setup", choices=SETUPS, nargs="+", default=SETUPS)
    options = parser.parse_args()

    for setup in options.setup:
        found, english_only = Examples(), setup == "light"
        with open_bench(setup) as bench:
            collect_everyday(bench, found, english_only=english_only)
            collect_longmemeval(bench, found, options.longmemeval)
        with open_bench(setup) as bench:  # Its clock has to start before the conversations do.
            collect_documents(bench, found, options.locomo, None if english_only else options.korquad)
        print(f'"{setup}":\n  gate {fit_gate(found)}\n  change {fit_change(found)}', flush=True)
        if setup == "local":
            cosines = ("cosine", "likeness")
            gate, change = fit_gate(found, ignoring=cosines), fit_change(found, ignoring=cosines)
            print(f'"reranker-only":\n  gate {gate}\n  change {change}', flush=True)


if __name__ == "__main__":
    main()
