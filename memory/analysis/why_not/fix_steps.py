"""The steps that make up a fix, and how they combine into one plan and one request."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from memory.core.metadata import as_where
from memory.core.plan import Change, Group, Job
from memory.core.policy import Policy
from memory.core.record import MemoryRecord
from memory.retrieval.request import Request

SETTING_NAMES = {
    "k": "k",
    "token_budget": "the token budget",
    "candidates": "the candidates of each search",
    "rerank_depth": "the rerank depth",
    "answer_support": "the support that an answer needs",
}


@dataclass(frozen=True, slots=True)
class Amend:
    """A change to memories."""

    description: str
    changes: tuple[Change, ...]
    job: Job = Job.EDIT
    relies_on: tuple[MemoryRecord, ...] = ()


@dataclass(frozen=True, slots=True)
class Refilter:
    description: str
    values: tuple[tuple[str, Any], ...]


@dataclass(frozen=True, slots=True)
class Retune:
    name: str
    value: float


Step = Amend | Refilter | Retune


def policy_changes(steps: Sequence[Step]) -> dict[str, float]:
    return {step.name: step.value for step in steps if isinstance(step, Retune)}


def filter_changes(steps: Sequence[Step]) -> dict[str, Any]:
    changes = {name: value for step in steps if isinstance(step, Refilter) for name, value in step.values}
    return {name: as_where(value) if name == "where" else value for name, value in changes.items()}


def request_after(steps: Sequence[Step], request: Request, policy: Policy) -> Request:
    filters = replace(request.filters, **filter_changes(steps))
    return replace(request, filters=filters, policy=policy.changed(**policy_changes(steps)))


def as_one_group(amendments: Sequence[Amend]) -> Group:
    """Combine them, with one change to each row, so that a fix is applied whole or not at all."""
    rows: dict[str, Change] = {}
    for change in (change for amendment in amendments for change in amendment.changes):
        earlier = rows.get(change.memory.id)
        rows[change.memory.id] = _both(earlier, change) if earlier else change
    relies_on = (memory for amendment in amendments for memory in amendment.relies_on)
    return Group("Fixed from “Why not?”", tuple(rows.values()), tuple(relies_on))


def describe(steps: Sequence[Step], policy: Policy) -> str:
    """Such as "restore it until 9 Mar 2026, and raise k from 5 to 6"."""
    edits = {step.description: None for step in steps if not isinstance(step, Retune)}
    settings = (_retuned(name, getattr(policy, name), new) for name, new in policy_changes(steps).items())
    return ", and ".join((*edits, *settings))


def _both(first: Change, second: Change) -> Change:
    values = {field.name: getattr(second.after, field.name) for field in fields(MemoryRecord)}
    edited = {name: value for name, value in values.items() if value != getattr(second.before, name)}
    return Change(first.before, replace(first.memory, **edited))


def _retuned(name: str, old: float, new: float) -> str:
    setting = SETTING_NAMES.get(name, f"the {name.replace('_', ' ')}")
    return f"{'raise' if new > old else 'lower'} {setting} from {old:,} to {new:,}"
