"""Simulates a conversation under a policy, and again with forgetting turned off.

Both runs are in throwaway stores and use no model, so they search by keyword only and cost nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import mean

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Source, Tier
from memory.core.scope import Scope
from memory.core.text import Language
from memory.lifecycle.cards.background import plan_due_summaries
from memory.lifecycle.forgetting.gc import plan_gc
from memory.lifecycle.jobs import Planner
from memory.lifecycle.review.promote import plan_promote
from memory.models.registry import Models
from memory.retrieval.request import Request
from memory.sandbox.demo import steps_of
from memory.sandbox.probes import Probe, probes
from memory.sandbox.replay import FORGETTING_OFF, Replay, Step, open_replay, retention
from memory.sandbox.story import story
from memory.store.logs.imports import ImportedChats
from memory.workspace import Workspace

MOST_MESSAGES = 1000

_MOST_PROBES = 24
_MOMENTS = 24
_PROBED_EVERY = 4  # Probe at every fourth moment only, since each probe costs a recall.
_AFTERMATH = timedelta(days=1)  # Run on, so that the last day's messages can expire too.


@dataclass(frozen=True, slots=True)
class Script:
    scope: Scope
    steps: Sequence[Step]  # Oldest first.


@dataclass(frozen=True, slots=True)
class Moment:
    at: datetime
    tokens: int
    answerable: float | None  # From 0 to 1. None where it was not measured, or nothing could be asked.


@dataclass(frozen=True, slots=True)
class Simulation:
    messages: int
    probes: int
    under_policy: tuple[Moment, ...]
    forgetting_off: tuple[Moment, ...]


def demo_script(language: Language, now: datetime) -> Script:
    return Script(story(language).scope, steps_of(language, now))


def imported_files(workspace: Workspace, scope: Scope) -> dict[str, int]:
    """The chats that can be replayed, with the number of messages in each."""
    with workspace.store.read() as tx:
        return ImportedChats(tx.connection, scope, workspace.clock.now()).files()


def imported_script(workspace: Workspace, scope: Scope, file: str) -> Script:
    """The file's first `MOST_MESSAGES`, replayed as short-tier chat at their original times."""
    with workspace.store.read() as tx:
        messages = ImportedChats(tx.connection, scope, workspace.clock.now()).messages(
            file, limit=MOST_MESSAGES
        )
    if not messages:
        raise InvalidInputError(f"No message with a time came from {file!r}. Import a timestamped chat.")
    return Script(scope.owner, [Step.saying(_as_said(message)) for message in messages])


def simulate(
    script: Script, workspace: Workspace, progress: Callable[[float], object] | None = None
) -> Simulation:
    """Only the workspace's policy is used. `progress` is called with the share that is done."""
    policy, models = workspace.store.policy(), Models.off(workspace.models.choice)
    asked = probes(script.steps, most=_MOST_PROBES)
    runs: list[list[Moment]] = []
    for jobs in (_scheduled(policy), FORGETTING_OFF):
        runs.append([])
        with open_replay(script.steps[0].at, script.scope, policy=policy, models=models, jobs=jobs) as replay:
            for moment in _watch(replay, script.steps, asked):
                runs[-1].append(moment)
                if progress:
                    progress(sum(map(len, runs)) / (2 * (_MOMENTS + 1)))
    return Simulation(len(script.steps), len(asked), tuple(runs[0]), tuple(runs[1]))


def _as_said(message: MemoryRecord) -> Draft:
    return Draft(
        text=message.text,
        source=Source(speaker=message.source.speaker),
        tier=Tier.SHORT,
        factuality=message.factuality,
        occurred_at=message.occurred_at,
        conversation=message.conversation,
        position=message.position,
        context=message.context,
    )


def _scheduled(policy: Policy) -> list[Planner]:
    return [plan_due_summaries, *([plan_promote] if policy.promote_at_once else []), plan_gc]


def _watch(replay: Replay, steps: Sequence[Step], asked: Sequence[Probe]) -> Iterator[Moment]:
    start, played = steps[0].at, 0
    length = steps[-1].at + _AFTERMATH - start
    yield Moment(start, 0, None)
    for number in range(1, _MOMENTS + 1):
        at = start + length * number / _MOMENTS
        due = [step for step in steps[played:] if step.at <= at]
        replay.play(due)
        replay.rest(until=at)
        played += len(due)
        askable = [probe for probe in asked if probe.said_at <= at and number % _PROBED_EVERY == 0]
        yield Moment(at, replay.live_tokens, mean(_found(p, replay) for p in askable) if askable else None)


def _found(probe: Probe, replay: Replay) -> float:
    trace = replay.workspace.retriever.recall(Request(query=probe.question), replay.scope)
    return retention(probe.answer, trace)
