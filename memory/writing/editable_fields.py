"""The fields that a person can edit on a memory, and how an edit affects its lifetime."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TypeVar

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.lifetime import expiry
from memory.core.metadata import Metadata
from memory.core.policy import Policy
from memory.core.record import Factuality, Kind, MemoryRecord, Sensitivity, Source, Stance, Tier
from memory.writing.validation import validated

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """None leaves a field as it is, and an empty string clears it."""

    text: str | None = None
    kind: Kind | None = None
    tier: Tier | None = None
    factuality: Factuality | None = None
    stance: Stance | None = None
    sensitivity: Sensitivity | None = None
    ttl: timedelta | None = None
    pinned: bool | None = None
    importance: float | None = None
    confidence: float | None = None
    tags: tuple[str, ...] | None = None
    metadata: Metadata | None = None  # In place of all that it has.
    speaker: str | None = None
    title: str | None = None
    occurred_at: datetime | None = None
    rationale: str | None = None
    context: str | None = None
    done: bool | None = None


def with_fields(memory: MemoryRecord, edit: Edit) -> MemoryRecord:
    """The memory with the edit applied, except for its text and the fields that set its lifetime."""
    if memory.card and any((edit.kind, edit.factuality, edit.stance, edit.speaker, edit.occurred_at)):
        raise InvalidInputError("A card takes its kind, speakers and dates from its sources. Edit a source.")
    given = validated(
        Draft(
            text="",
            source=Source(speaker=edit.speaker, title=edit.title),
            kind=edit.kind,
            importance=edit.importance,
            confidence=edit.confidence,
            occurred_at=edit.occurred_at,
            rationale=edit.rationale,
            context=edit.context,
            tags=edit.tags or (),
            metadata=_either(edit.metadata, {}),
        )
    )
    kind, factuality = edit.kind or memory.kind, edit.factuality or memory.factuality
    if (kind, factuality) == (Kind.FACT, Factuality.GENERATED):
        raise InvalidInputError("A model's words are never a fact. Make it a note, or mark it as observed.")
    return replace(
        memory,
        scope=replace(memory.scope, task=None) if kind is Kind.PREFERENCE else memory.scope,
        kind=kind,
        factuality=factuality,
        stance=edit.stance or memory.stance,
        source=replace(
            memory.source,
            speaker=memory.source.speaker if edit.speaker is None else given.source.speaker,
            title=memory.source.title if edit.title is None else given.source.title,
        ),
        rationale=memory.rationale if edit.rationale is None else given.rationale,
        context=memory.context if edit.context is None else given.context,
        tags=memory.tags if edit.tags is None else given.tags,
        metadata=memory.metadata if edit.metadata is None else given.metadata,
        done=kind is Kind.PLAN and _either(edit.done, memory.done),
        occurred_at=given.occurred_at or memory.occurred_at,
        importance=_either(edit.importance, memory.importance),
        confidence=_either(edit.confidence, memory.confidence),
    )


def with_lifetime(memory: MemoryRecord, edit: Edit, policy: Policy, now: datetime) -> MemoryRecord:
    pinned = _either(edit.pinned, memory.pinned and edit.ttl is None)
    tier, sensitivity = edit.tier or memory.tier, edit.sensitivity or memory.sensitivity
    if (pinned, tier, sensitivity, edit.ttl) == (memory.pinned, memory.tier, memory.sensitivity, None):
        return memory
    if memory.retired_at:
        raise InvalidInputError(
            f"That memory is {memory.status}, so it has no lifetime to change. Remember its text again."
        )
    # A lifetime chosen by hand starts now, and so does any cap on it.
    memory = replace(
        memory,
        tier=tier,
        sensitivity=sensitivity,
        ttl=edit.ttl or (memory.ttl if tier is memory.tier else None),
        queued_at=None if tier is Tier.LONG else memory.queued_at,
    )
    return replace(
        memory, expires_at=None if pinned else expiry(replace(memory, stored_at=now), policy, start=now)
    )


def _either(given: T | None, otherwise: T) -> T:
    return otherwise if given is None else given
