"""The MCP tools. Their scope comes from the configuration or the key, and never from the model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from memory.core.arguments import optional, parsed_duration
from memory.core.draft import Draft
from memory.core.errors import MemloupeError
from memory.core.record import Factuality, Kind, Source, Status, Tier
from memory.core.scope import Scope
from memory.core.trace import Origin
from memory.server.mcp_results import Brief, Found, Listed, Listing
from memory.server.responses import Explanation, Receipt, Written
from memory.services import Services
from memory.services.memories import listing_filters
from memory.services.values import Request

Call = Context[Any, Any]
_Kind = Literal["fact", "decision", "preference", "plan", "note"]

_FACTUALITIES = {
    "user": Factuality.OBSERVED,
    "document": Factuality.QUOTED,
    "inference": Factuality.GENERATED,
}


@dataclass(frozen=True)
class Tools:
    services: Callable[[], Services]
    scope_of: Callable[[Call], Scope]

    def remember(
        self,
        call: Call,
        text: Annotated[str, Field(description="One statement that makes sense without this conversation.")],
        kind: _Kind | None = None,
        basis: Annotated[
            Literal["user", "document", "inference"],
            Field(description="Who says so. Your own inference comes back labelled, and is never evidence."),
        ] = "user",
        source: Annotated[str | None, Field(description="The URL or path of the document.")] = None,
        key: Annotated[
            str | None, Field(description="A name such as 'home city'. A later text under it replaces this.")
        ] = None,
        ttl: Annotated[
            str | None, Field(description="How long it lasts, such as 6h or 14d. Usually 90d.")
        ] = None,
        pinned: Annotated[bool, Field(description="It never expires, and comes first in a brief.")] = False,
        about: Annotated[
            Literal["person", "project"] | None,
            Field(description="What is about the person holds in all their projects, and nothing else does."),
        ] = None,
    ) -> Written:
        """Store something that is worth knowing later. The outcome is stored, duplicate or refused."""
        with self._opened(call) as (services, scope):
            draft = Draft(
                text=text,
                kind=optional(Kind, kind),
                # Calling this tool is saying "remember that…". The rules alone might give it only hours.
                tier=Tier.LONG,
                factuality=_FACTUALITIES[basis],
                source=Source(uri=source),
                key=key,
                ttl=optional(parsed_duration, ttl),
                pinned=pinned,
                about_person=None if about is None else about == "person",
            )
            return Written.model_validate(services.memories.remember(draft, scope, Origin.MCP))

    def recall(
        self,
        call: Call,
        query: Annotated[str, Field(description="A question that makes sense without this conversation.")],
        k: Annotated[int | None, Field(ge=1, le=50, description="The most memories to return.")] = None,
    ) -> Found:
        """Search the memory. Unless the verdict is `answer`, do not state the evidence as the answer.

        For where the work was left, use brief.
        """
        with self._opened(call) as (services, scope):
            request = Request(query=query, k=k, origin=Origin.MCP)
            trace, inferences = services.retrieval.recall_for_an_agent(request, scope)
            return Found.of(trace, background=trace.background, inferences=list(map(Listed.of, inferences)))

    def brief(self, call: Call) -> Brief:
        """Where things stand: standing instructions, open plans, decisions and the latest work."""
        with self._opened(call) as (services, scope):
            found = services.memories.brief(scope)
            sections = (name for name in Brief.model_fields if name != "cut")
            listed = {name: list(map(Listed.of, getattr(found, name))) for name in sections}
            return Brief(**listed, cut=list(found.cut))

    def list_memories(
        self,
        call: Call,
        kind: _Kind | None = None,
        key: Annotated[str | None, Field(description="Only what is under this key.")] = None,
        limit: Annotated[int, Field(ge=1, le=100)] = 20,
        offset: Annotated[int, Field(ge=0)] = 0,
    ) -> Listing:
        """List what is remembered, the newest first, without searching."""
        with self._opened(call) as (services, scope):
            filters = listing_filters([Kind(kind)] if kind else (), key=key)
            found = services.memories.find([Status.LIVE], filters, scope, limit=limit, offset=offset)
            total = services.memories.count([Status.LIVE], filters, scope)
            return Listing(memories=list(map(Listed.of, found)), total=total)

    def mark_done(
        self,
        call: Call,
        memory_id: Annotated[str, Field(description="Of a plan, from brief or list_memories.")],
        done: Annotated[bool, Field(description="False opens it again.")] = True,
    ) -> Receipt:
        """Mark a plan as done, so that a brief no longer lists it as open."""
        with self._opened(call) as (services, scope):
            return Receipt.of(services.memories.mark_done(memory_id, scope, Origin.MCP, done=done))

    def forget(
        self, call: Call, memory_id: Annotated[str, Field(description="From recall or remember.")]
    ) -> Receipt:
        """Move a memory to the trash, from which a person can restore it."""
        with self._opened(call) as (services, scope):
            return Receipt.of(services.memories.forget(memory_id, scope, Origin.MCP))

    def why_not(
        self,
        call: Call,
        query: Annotated[str, Field(description="The query that should have found it.")],
        memory_id: str | None = None,
        words: Annotated[str | None, Field(description="Some of its words, in place of memory_id.")] = None,
    ) -> Explanation:
        """Explain why recall does not return a memory, and what would fix that. It changes nothing."""
        with self._opened(call) as (services, scope):
            answer = services.why_not.explain(Request(query=query), scope, memory_id=memory_id, words=words)
            return Explanation.of(answer)

    @contextmanager
    def _opened(self, call: Call) -> Iterator[tuple[Services, Scope]]:
        """The SDK passes on the message of a `ToolError`, and hides any other."""
        try:
            yield self.services(), self.scope_of(call)
        except MemloupeError as error:
            raise ToolError(str(error)) from error
