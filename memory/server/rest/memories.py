"""Routes that store, list, change and forget memories."""

from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AliasPath, AwareDatetime, Field

from memory.core import record
from memory.core.draft import Draft
from memory.core.record import Factuality, Kind, Sensitivity, SourceType, Status, Tier
from memory.core.trace import Filters, Origin
from memory.server.rest.shared import Body, Calling, Opened, Page, Paged, Scoped, Seconds, Share, period
from memory.server.results import Receipt, Result, Source, Written
from memory.writing.editing import plan_edit, plan_trash
from memory.writing.fields import Edit
from memory.writing.validation import checked_tags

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


class MemoryChanges(Body):
    """What is left out, or null, stays as it is."""

    text: str | None = None
    kind: Kind | None = None
    tier: Tier | None = None
    ttl_seconds: Seconds | None = None
    pinned: bool | None = None
    importance: Share | None = None
    confidence: Share | None = None
    tags: tuple[str, ...] | None = None


@router.get("")
def list_memories(workspace: Opened, caller: Calling, asked: Annotated[Listing, Query()]) -> MemoryPage:
    """Newest first. A scope with no task or agent covers all of them."""
    filters = Filters(
        kinds=tuple(asked.kind), tiers=tuple(asked.tier), factualities=(), tags=checked_tags(tuple(asked.tag))
    )
    with workspace.store.read() as tx:
        memories = tx.memories(caller.scope(asked), workspace.clock.now())
        found = memories.find(asked.status, filters, limit=asked.limit, offset=asked.offset)
        total = memories.count(asked.status, filters)
    return MemoryPage.of(list(map(Memory.model_validate, found)), total=total, offset=asked.offset)


@router.post("")
def remember(workspace: Opened, scope: Scoped, new: NewMemory) -> Written:
    """Offer a text to the store gate. A refusal is an outcome, and not an error."""
    draft = Draft(
        source=record.Source(type=new.source_type, uri=new.uri, title=new.title, speaker=new.speaker),
        ttl=period(new.ttl_seconds),
        **new.model_dump(exclude={"source_type", "uri", "title", "speaker", "ttl_seconds"}),
    )
    return Written.model_validate(workspace.writer.remember(draft, scope, Origin.REST))


@router.get("/{memory_id}")
def get_memory(workspace: Opened, scope: Scoped, memory_id: str) -> Memory:
    """One of the user's memories, whatever its status."""
    return Memory.model_validate(workspace.get(memory_id, scope))


@router.patch("/{memory_id}")
def update_memory(workspace: Opened, scope: Scoped, memory_id: str, changes: MemoryChanges) -> Receipt:
    """Change the fields that are given."""
    edit = Edit(ttl=period(changes.ttl_seconds), **changes.model_dump(exclude={"ttl_seconds"}))
    return Receipt.of(workspace.run(partial(plan_edit, memory_id=memory_id, edit=edit), scope, Origin.REST))


@router.delete("/{memory_id}")
def forget(workspace: Opened, scope: Scoped, memory_id: str) -> Receipt:
    """Move a memory to the trash, with the other chunks of its text."""
    return Receipt.of(workspace.run(partial(plan_trash, memory_id=memory_id), scope, Origin.REST))
