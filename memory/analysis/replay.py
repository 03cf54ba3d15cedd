"""Runs a stored trace's query on today's store, and gives the cause of each difference."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from memory.analysis.evidence_diff import Difference, Shift, compare, places
from memory.analysis.quality.checks import Recall
from memory.core.errors import InvalidInputError
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Status
from memory.core.trace import Fate, Origin, Trace
from memory.retrieval.request import Request
from memory.store.database.store import Store
from memory.store.memories.past_states import Hindsight

_PUT_AWAY = (Fate.EXPIRED, Fate.TRASHED, Fate.ARCHIVED, Fate.SUPERSEDED)


class Cause(StrEnum):
    GONE = "gone"
    EXPIRED = "expired"
    TRASHED = "trashed"
    ARCHIVED = "archived"
    SUPERSEDED = "superseded"
    NEW = "new"
    RESTORED = "restored"
    EDITED = "edited"
    POLICY = "policy"
    MODELS = "models"  # One of the two ran without a model.
    OTHERS = "others"  # Nothing happened to it, but others came, went or changed.
    TIME = "time"


@dataclass(frozen=True, slots=True)
class Replay:
    today: Trace
    causes: Mapping[str, Cause]  # For each memory that entered, left or moved.
    verdict_by_policy: bool  # The verdict changed, and the change of policy is why.


def replay(then: Trace, store: Store, recall: Recall) -> Replay:
    if then.hashed:
        raise InvalidInputError(
            "Only a hash of this query was kept, so it cannot be replayed. Type it again."
        )
    if not was_searched(then):
        raise InvalidInputError("Nothing was searched for in this turn, so there is nothing to replay.")
    old_policy, policy = policy_of(then), store.policy().changed(**then.overrides)
    request = request_of(then, policy)
    today = recall(replace(request, policy=policy), then.scope)
    # A control run, on today's store under the old policy. Where it differs from today, the policy is the
    # cause.
    control = today if policy == old_policy else recall(replace(request, policy=old_policy), then.scope)

    differences = compare(then, today)
    with store.read() as tx:
        now = (
            tx.memories(then.scope, today.at)
            .with_shared()
            .by_id(difference.memory_id for difference in differences)
        )
        past = Hindsight(tx.connection, then.scope, then.at)
        was = {id_: then.memories.get(id_) or past.as_it_was(memory) for id_, memory in now.items()}
    own = {d.memory_id: _own_cause(then, d.memory_id, was, now) for d in differences}

    def shared_cause(difference: Difference) -> Cause:
        if places(control).get(difference.memory_id) != difference.after:
            return Cause.POLICY
        if then.degraded != today.degraded:
            return Cause.MODELS
        return Cause.OTHERS if any(own.values()) or _field(then) != _field(control) else Cause.TIME

    causes = {
        d.memory_id: own[d.memory_id] or shared_cause(d) for d in differences if d.shift is not Shift.STAYED
    }
    return Replay(today, causes, control.verdict is then.verdict is not today.verdict)


def _own_cause(
    then: Trace, memory_id: str, was: Mapping[str, MemoryRecord], now: Mapping[str, MemoryRecord]
) -> Cause | None:
    """What has happened to this memory itself."""
    if (memory := now.get(memory_id)) is None:
        return Cause.GONE
    if memory.status is not Status.LIVE:
        return Cause.EXPIRED if memory.status is Status.TRASHED and ran_out(memory) else Cause(memory.status)
    fate = next((c.fate for c in then.candidates if c.memory_id == memory_id), None)
    if fate is None and came_after(then, memory):
        return Cause.NEW
    if fate in _PUT_AWAY or (fate is None and was[memory_id].status is not Status.LIVE):
        return Cause.RESTORED
    # A trace loses a memory's old wording once the history has been pruned.
    reworded = fate is not None and memory_id not in then.memories
    return Cause.EDITED if reworded or _what_counts(memory) != _what_counts(was[memory_id]) else None


def _what_counts(memory: MemoryRecord) -> tuple[object, ...]:
    """The fields that affect a recall. A citation makes a new version, but changes none of them."""
    weighed = memory.occurred_at, memory.importance, memory.confidence, memory.sensitivity
    filtered = memory.kind, memory.tier, memory.factuality, memory.tags, memory.metadata
    return memory.search_text, weighed, memory.scope, filtered


def _field(trace: Trace) -> set[tuple[str, int]]:
    """The candidates that were ranked, each with the length of its text."""
    return {(candidate.memory_id, candidate.length) for candidate in trace.candidates if candidate.fused}


def was_searched(trace: Trace) -> bool:
    """A statement needs no evidence, and an overview lists its evidence without a search."""
    return "dense" in trace.stage_ms


def came_after(trace: Trace, memory: MemoryRecord) -> bool:
    # Saying a thing again moves its `stored_at`, but ids sort by creation.
    return memory.stored_at >= trace.at and memory.id > trace.id


def ran_out(memory: MemoryRecord) -> bool:
    """Whether it had already expired when it was retired."""
    return bool(memory.expires_at and memory.retired_at and memory.expires_at <= memory.retired_at)


def policy_of(trace: Trace) -> Policy:
    return Policy.model_validate(trace.policy)


def request_of(trace: Trace, policy: Policy) -> Request:
    """The same question, asked now under `policy`, with any k or budget that its caller chose."""
    # Chat's overrides come from its wider second search, which is not needed if the first one succeeds.
    limits = {} if trace.origin is Origin.CHAT else trace.overrides
    return Request(
        query=trace.query,
        rewordings=trace.rewordings,
        filters=trace.filters,
        needs=trace.needs,
        rerank=trace.rerank,
        policy=policy.changed(**limits),
    )
