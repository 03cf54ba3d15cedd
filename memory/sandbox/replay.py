"""Replays a conversation on its original dates, in a temporary store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from memory.core.clock import ManualClock
from memory.core.draft import Draft
from memory.core.language.terms import words
from memory.core.plan import Plan
from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.lifecycle.cards.background import LULL
from memory.lifecycle.forgetting.extend import plan_pin
from memory.lifecycle.jobs import Planner
from memory.models.registry import Models
from memory.store.database.store import Store, Transaction
from memory.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Step:
    """Something that happened, and how to make it happen again."""

    at: datetime
    text: str
    speaker: str | None
    act: Callable[[Workspace, Scope], object]

    @classmethod
    def saying(cls, draft: Draft) -> "Step":
        assert draft.occurred_at is not None
        return cls(
            draft.occurred_at,
            draft.text,
            draft.source.speaker,
            lambda workspace, scope: workspace.writer.remember(draft, scope),
        )


@dataclass(frozen=True, slots=True)
class Replay:
    workspace: Workspace
    clock: ManualClock
    scope: Scope
    jobs: Sequence[Planner]  # Run, in order, whenever the talk pauses.

    def play(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.at - self.clock.now() > LULL:
                self.rest(until=step.at)
            self._advance(step.at)
            step.act(self.workspace, self.scope)

    def rest(self, *, until: datetime) -> None:
        """Let time pass. The jobs run early in the pause, and at its end for what has expired since."""
        for moment in (min(self.clock.now() + LULL, until), until):
            self._advance(moment)
            for job in self.jobs:
                if plan := self.workspace.plan(job, self.scope):
                    self.workspace.applier.apply(plan, self.scope)

    @property
    def live_tokens(self) -> int:
        now = self.workspace.clock.now()
        with self.workspace.store.read() as tx:
            return tx.sizes(self.scope, now).stats().tokens

    def _advance(self, to: datetime) -> None:
        self.clock.advance(max(to - self.clock.now(), timedelta(0)))


def _pin_the_expired(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    return plan_pin(tx, scope, at, memory_ids=[memory.id for memory in tx.memories(scope, at).expired()])


# Pinning is the only way to turn forgetting off, since a memory's own `ttl` overrides any policy.
FORGETTING_OFF: Sequence[Planner] = (_pin_the_expired,)


@contextmanager
def open_replay(
    start: datetime, scope: Scope, *, policy: Policy, models: Models, jobs: Sequence[Planner]
) -> Iterator[Replay]:
    clock = ManualClock(start)
    with (
        TemporaryDirectory(prefix="memloupe-replay-") as folder,
        closing(Store.in_folder(Path(folder))) as store,
    ):
        with store.write() as tx:
            tx.settings.set_models(models.choice.preset, models.choice.embedder)
            tx.settings.set_policy(policy)
        with Workspace(Path(folder), store, models, clock) as workspace:
            yield Replay(workspace, clock, scope, jobs)


def retention(answer: str, trace: Trace) -> float:
    """The share of the answer's words that are in the evidence, in any inflection.

    The speakers' names on a card do not count, since a message's evidence has none.
    """
    said = [e.text for e in trace.evidence if e.memory.card is None]
    said += [quote.text for e in trace.evidence if e.memory.card for quote in e.quotes_in_context]
    wanted, found = set(words(answer)), {word for text in said for word in words(text)}
    return len(wanted & found) / len(wanted)
