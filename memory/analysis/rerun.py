"""Helpers for running a trace's query again."""

from memory.core.policy import Policy
from memory.core.record import MemoryRecord
from memory.core.trace import Origin, Trace
from memory.retrieval.request import Request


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
