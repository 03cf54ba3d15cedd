"""What every benchmark needs: a scratch engine in a chosen setup, questions, and their results."""

import random
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from unittest.mock import patch
from uuid import uuid4

from memory import Engine, ManualClock, Scope
from memory.core.trace import Trace, Verdict, Wants
from memory.models.registry import Models, choose_models
from memory.models.settings import ModelSettings, load_settings
from memory.workspace import Workspace

SETUPS = ("local", "no-reranker", "light", "keywords")
_OFF = {  # For an ablation: what to put in place of a stage.
    "periods": ("memory.retrieval.question.periods_in", lambda *_, **__: ()),
    "several": ("memory.retrieval.question._wanted", lambda *_, **__: Wants.ONE),
    "chains": ("memory.retrieval.pipeline.new_names", lambda *_: []),
    "currency": ("memory.retrieval.pipeline.Currency.settle", lambda _, finalists: finalists),
}
_START = datetime(2020, 1, 6, 9, tzinfo=UTC)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    scope: Scope
    answers: frozenset[str | None] = frozenset()  # Memory ids, or labels that match none. Empty: decline it.

    def share_in(self, found: Iterable[str]) -> float:
        return len(self.answers.intersection(found)) / len(self.answers)


@dataclass(frozen=True, slots=True)
class Result:
    question: Question
    trace: Trace

    @property
    def answered(self) -> bool:
        return self.trace.verdict is Verdict.ANSWER

    @property
    def right_first(self) -> bool:
        return self.recall_at(1) > 0

    def recall_at(self, k: int) -> float:
        return self.question.share_in(evidence.memory_id for evidence in self.trace.evidence[:k])


@dataclass(frozen=True, slots=True)
class Bench:
    engine: Engine
    clock: ManualClock
    models: Models

    def recall(self, question: Question, k: int | None = None) -> Result:
        return Result(question, self.engine.recall(question.text, scope=question.scope, k=k))

    def ask(self, question: Question) -> Result:
        # A conversation of its own, so that no question is read as following up the one before.
        turn = self.engine.ask(question.text, scope=question.scope, conversation=uuid4().hex)
        assert turn.trace is not None
        return Result(question, turn.trace)


@contextmanager
def open_bench(setup: str, without: Sequence[str] = ()) -> Iterator[Bench]:
    clock = ManualClock(_START)
    models = models_for(setup)
    with (
        _switched_off(without),
        TemporaryDirectory() as folder,
        Workspace.open(Path(folder), preset=models.choice.preset) as blank,
        Workspace(Path(folder), blank.store, models, clock) as workspace,
    ):
        yield Bench(Engine(workspace), clock, models)


@contextmanager
def _switched_off(stages: Sequence[str]) -> Iterator[None]:
    with ExitStack() as patches:
        for stage in stages:
            patches.enter_context(patch(*_OFF[stage]))
        yield


def models_for(setup: str) -> Models:
    choice = choose_models("light" if setup == "light" else "local", load_settings())
    if setup == "no-reranker":
        choice = replace(choice, reranker=None)
    # Only "chat" has an endpoint, whatever the environment says.
    settings = load_settings() if setup == "chat" else ModelSettings.model_construct()
    return Models.off(choice) if setup == "keywords" else Models(choice, settings)


def parser_for(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--setup", choices=(*SETUPS, "chat"), default="local", help="which models take part")
    parser.add_argument("--without", choices=_OFF, nargs="+", default=(), help="switch these stages off")
    return parser


def sample(items: Sequence[T], size: int | None, seed: int = 0) -> list[T]:
    """A larger sample with the same seed begins with the smaller one."""
    return random.Random(seed).sample(items, len(items))[:size]


def report(name: str, outcomes: Iterable[float]) -> None:
    values = list(outcomes)
    print(f"{name:<44}{100 * sum(values) / max(len(values), 1):5.1f}  (n = {len(values)})", flush=True)
