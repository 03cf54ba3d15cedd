"""From a draft that has passed the gate to memories: chunks, kind, tier, signals and lifetime."""

from dataclasses import replace
from datetime import datetime

from memory.core.chunking import chunk_markdown, markdown_title
from memory.core.draft import Draft
from memory.core.language.patterns import normalise
from memory.core.lifetime import expiry
from memory.core.policy import Policy
from memory.core.record import Factuality, Kind, MemoryRecord, SourceType, Stance, Tier, new_id
from memory.core.scope import SHARED_USER, Scope
from memory.core.text import count_tokens
from memory.understanding.cues import FINISHED
from memory.understanding.rules import stance_of
from memory.understanding.signals import Signals, assess

_CONFIDENCE = {Factuality.OBSERVED: 0.9, Factuality.QUOTED: 0.85, Factuality.GENERATED: 0.4}


def compose(draft: Draft, scope: Scope, policy: Policy, now: datetime) -> list[MemoryRecord]:
    return [_memory(part, scope, policy, now) for part in _parts(draft, policy)]


def _parts(draft: Draft, policy: Policy) -> list[Draft]:
    # A long paragraph reads better whole than as a chunk and a remainder.
    if count_tokens(draft.text) <= policy.chunk_tokens * (1 if "\n" in draft.text else 2):
        return [draft]
    chunks = chunk_markdown(draft.text, policy.chunk_tokens)
    # The chunks leave out the text's own title, which would be lost if the source has another, or none.
    own_title = markdown_title(draft.text)
    above = (draft.source.section, None if own_title == draft.source.title else own_title)
    parts = []
    for number, chunk in enumerate(chunks, start=1):
        section = " › ".join(filter(None, (*above, chunk.section))) or None
        source = replace(draft.source, section=section, chunk=number, chunks=len(chunks))
        parts.append(replace(draft, text=chunk.text, source=source))
    return parts or [draft]


def _memory(draft: Draft, scope: Scope, policy: Policy, now: datetime) -> MemoryRecord:
    occurred_at = draft.occurred_at or now
    signals = assess(draft.text, occurred_at)
    is_document = draft.source.type in (SourceType.WEB, SourceType.FILE) or scope.user == SHARED_USER
    factuality = draft.factuality or (Factuality.QUOTED if is_document else Factuality.OBSERVED)
    kind = _kind(draft, signals, factuality)
    own_words = draft.source.type is SourceType.CHAT and factuality is Factuality.OBSERVED
    is_banner = draft.source.type is SourceType.WEB and not signals.has_fact  # Or a menu: it states nothing.
    memory = MemoryRecord(
        id=new_id(),
        scope=replace(scope, task=None) if kind is Kind.PREFERENCE else scope,
        text=draft.text,
        kind=kind,
        tier=draft.tier
        or (Tier.LONG if scope.user == SHARED_USER else _tier(draft, signals, kind, factuality)),
        factuality=factuality,
        stance=draft.stance or (stance_of(draft.text) if own_words else Stance.STATED),
        source=draft.source,
        conversation=draft.conversation,
        position=draft.position,
        context=draft.context,
        wordings=draft.wordings,
        rationale=draft.rationale,
        done=kind is Kind.PLAN and FINISHED.found_in(normalise(draft.text)) and signals.kind is not Kind.PLAN,
        occurred_at=occurred_at,
        stored_at=now,
        expires_at=None,
        ttl=draft.ttl,
        event_at=signals.event_at,
        importance=signals.importance if draft.importance is None else draft.importance,
        confidence=_CONFIDENCE[factuality] if draft.confidence is None else draft.confidence,
        quality=signals.quality / 2 if is_banner else signals.quality,
        sensitivity=draft.sensitivity or signals.sensitivity,
        tags=draft.tags,
        metadata=draft.metadata,
        key=draft.key,
        conflicts_with=(draft.corrects,) if draft.corrects else (),
    )
    return memory if draft.pinned else replace(memory, expires_at=expiry(memory, policy, start=now))


def _kind(draft: Draft, signals: Signals, factuality: Factuality) -> Kind:
    if factuality is Factuality.GENERATED and draft.kind in (None, Kind.FACT):
        return Kind.NOTE  # An agent's interpretation is never a fact.
    by_source = {SourceType.TOOL: Kind.TOOL_RESULT, SourceType.CHAT: signals.kind}
    return draft.kind or by_source.get(draft.source.type, Kind.FACT)


def _tier(draft: Draft, signals: Signals, kind: Kind, factuality: Factuality) -> Tier:
    if draft.kind is None and draft.source.type is SourceType.CHAT and factuality is not Factuality.GENERATED:
        return Tier.LONG if draft.key and kind is not Kind.PLAN else signals.tier
    if kind in (Kind.PLAN, Kind.TOOL_RESULT):
        return Tier.WORK
    return Tier.SHORT if kind is Kind.NOTE and not draft.key else Tier.LONG
