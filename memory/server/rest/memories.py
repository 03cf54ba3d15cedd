"""Routes that store, list, change and forget memories."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AliasPath, AwareDatetime, Field, JsonValue

from memory.core import record
from memory.core.draft import Draft
from memory.core.metadata import parsed
from memory.core.record import Factuality, Kind, Sensitivity, SourceType, Status, Tier
from memory.core.trace import Origin
from memory.server.responses import Receipt, Result, Source, Written
from memory.server.rest.dependencies import (
    Body,
    Calling,
    Opened,
    Page,
    Paged,
    Reply,
    Scoped,
    Seconds,
    Share,
    period,
)
from memory.services.memories import listing_filters
from memory.services.values import Edit

router = APIRouter(prefix="/memories", tags=["Memories"])


class Memory(Result):
    id: str
    text: str
    kind: Kind
    tier: Tier
    status: Status
    factuality: Factuality
    agent: str | None = Field(validation_alias=AliasPath("scope", "agent"))
    task: str | None = Field(validation_alias=AliasPath("scope", "task"))
    source: Source
    rationale: str | None
    key: str | None
    tags: list[str]
    metadata: dict[str, JsonValue]
    shared: bool
    done: bool
    occurred_at: datetime
    stored_at: datetime
    expires_at: datetime | None = Field(description="Null while it is pinned.")
    pinned: bool
    importance: float
    confidence: float
    references: int
    supersedes: list[str]
    derived_from: list[str]


class MemoryPage(Page[Memory]):
    pass


class Listing(Paged):
    status: list[Status] = Field([Status.LIVE])
    kind: list[Kind] = Field([])
    tier: list[Tier] = Field([])
    tag: list[str] = Field([], description="A memory needs all of them.")
    where: str | None = Field(None, description="As for a recall, written as JSON.")
    key: str | None = None


class NewMemory(Body):
    """What is left out is worked out from the text."""

    text: str
    kind: Kind | None = None
    tier: Tier | None = None
    ttl_seconds: Seconds | None = None
    pinned: bool = False
    factuality: Factuality | None = None
    sensitivity: Sensitivity | None = None
    importance: Share | None = None
    confidence: Share | None = None
    occurred_at: AwareDatetime | None = None
    source_type: SourceType = SourceType.CHAT
    uri: str | None = None
    title: str | None = None
    speaker: str | None = None
    rationale: str | None = None
    tags: tuple[str, ...] = ()
    key: str | None = Field(None, description="A later write under the same key replaces this one.")
    supersedes: str | None = Field(None, description="The id of a memory that this one replaces.")
    goal: str | None = Field(None, description="Web and tool text that is unrelated to it is refused.")
    metadata: dict[str, JsonValue] = Field({}, description="Any JSON object. `where` filters by it.")
    shared: bool = Field(False, description="Every user of the tenant recalls it. Not with a user's key.")


class MemoryChanges(Body):
    """What is left out, or null, stays as it is."""

    text: str | None = None
    kind: Kind | None = None
    tier: Tier | None = None
    ttl_seconds: Seconds | None = None
    pinned: bool | None = None
    factuality: Factuality | None = None
    sensitivity: Sensitivity | None = None
    importance: Share | None = None
    confidence: Share | None = None
    occurred_at: AwareDatetime | None = None
    title: str | None = None
    speaker: str | None = None
    rationale: str | None = None
    context: str | None = Field(None, description="The message that it answers.")
    done: bool | None = Field(None, description="For a plan.")
    tags: tuple[str, ...] | None = None
    metadata: dict[str, JsonValue] | None = Field(None, description="In place of all that it has.")


@router.get("")
def list_memories(
    services: Opened, reply: Reply, caller: Calling, asked: Annotated[Listing, Query()]
) -> MemoryPage:
    """Newest first. A scope with no task or agent covers all of them."""
    scope, where = caller.scope(asked), asked.where and parsed("where", asked.where)
    filters = listing_filters(asked.kind, asked.tier, asked.tag, where or None, asked.key)
    found = services.memories.find(asked.status, filters, scope, limit=asked.limit, offset=asked.offset)
    total = services.memories.count(asked.status, filters, scope)
    page = MemoryPage.of(list(map(Memory.model_validate, found)), total=total, offset=asked.offset)
    return reply(found, page)


@router.post("")
def remember(services: Opened, reply: Reply, caller: Calling, scope: Scoped, new: NewMemory) -> Written:
    """Offer a text to the store gate. A refusal is an outcome, and not an error."""
    draft = Draft(
        source=record.Source(type=new.source_type, uri=new.uri, title=new.title, speaker=new.speaker),
        ttl=period(new.ttl_seconds),
        **new.model_dump(exclude={"source_type", "uri", "title", "speaker", "ttl_seconds", "shared"}),
    )
    scope = caller.shared(scope) if new.shared else scope
    result = services.memories.remember(draft, scope, Origin.REST)
    return reply(result, Written.model_validate(result))


@router.get("/{memory_id}")
def get_memory(services: Opened, reply: Reply, scope: Scoped, memory_id: str) -> Memory:
    """One of the user's memories or of the shared ones, whatever its status."""
    result = services.memories.get(memory_id, scope)
    return reply(result, Memory.model_validate(result))


@router.patch("/{memory_id}")
def update_memory(
    services: Opened, reply: Reply, scope: Scoped, memory_id: str, changes: MemoryChanges
) -> Receipt:
    """Change the fields that are given."""
    edit = Edit(ttl=period(changes.ttl_seconds), **changes.model_dump(exclude={"ttl_seconds"}))
    result = services.memories.update(memory_id, edit, scope, Origin.REST)
    return reply(result, Receipt.of(result))


@router.delete("/{memory_id}")
def forget(services: Opened, reply: Reply, scope: Scoped, memory_id: str) -> Receipt:
    """Move a memory to the trash, with the other chunks of its text."""
    result = services.memories.forget(memory_id, scope, Origin.REST)
    return reply(result, Receipt.of(result))
