"""Routes that cover a whole tenant, unless the address or the key names a user."""

from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from memory.core.intake import MAX_QUERY_LENGTH, admitted
from memory.core.scope import MAX_NAME_LENGTH
from memory.core.trace import Origin, Verdict
from memory.server.caller import Caller
from memory.server.responses import Result
from memory.server.rest.dependencies import Calling, Opened, Page, Paged
from memory.services.values import LogSearch

router = APIRouter(tags=["Users"])


class Across(Paged):
    user: str | None = Field(None, max_length=MAX_NAME_LENGTH, description="The key's, or else every user.")

    def is_for_all(self, caller: Caller) -> bool:
        return self.user is None and not (caller.key and caller.key.for_user)


class UserListing(Across):
    days: int = Field(30, ge=1, le=3650, description="How far back questions are counted.")


class TraceListing(Across):
    words: str = Field("", max_length=MAX_QUERY_LENGTH, description="Of a query. Or a trace's id.")
    verdict: Verdict | None = None
    origin: Origin | None = None


class User(Result):
    user: str
    memories: int = Field(description="The live ones.")
    tokens: int = Field(description="Of the live memories.")
    questions: int
    declined: int = Field(description="A watched search counts when it returned nothing.")
    thumbs_down: int
    unsupported: int = Field(description="Citations, and sentences of a watched answer.")
    failing_checks: int = Field(description="In the user's last run of checks.")
    mean_ms: float | None = Field(description="The mean time of a retrieval.")
    model_tokens: int


class LoggedTrace(Result):
    id: str
    at: datetime
    user: str
    agent: str | None
    task: str | None
    query: str = Field(description="Empty if a span did not carry it.")
    hashed: bool = Field(description="The query is only a hash.")
    origin: Origin
    retriever: str | None = Field(description="The name of the watched retriever. Null for Memloupe's own.")
    verdict: Verdict | None = Field(description="Null for a watched search.")
    support: float | None
    milliseconds: float


@router.get("/users")
def list_users(services: Opened, caller: Calling, listing: Annotated[UserListing, Query()]) -> Page[User]:
    """Those with the most declined questions, thumbs-down, unsupported citations and failing checks first."""
    since = services.now() - timedelta(days=listing.days)
    ranked = services.users.ranked(caller.scope(listing), since, all_users=listing.is_for_all(caller))
    shown = ranked[listing.offset :][: listing.limit]
    return Page.of(list(map(User.model_validate, shown)), total=len(ranked), offset=listing.offset)


@router.get("/traces")
def list_traces(
    services: Opened, caller: Calling, listing: Annotated[TraceListing, Query()]
) -> Page[LoggedTrace]:
    """The logged recalls and watched searches, the latest first."""
    scope = caller.scope(listing)
    words = admitted(listing.words, what="search")
    search = LogSearch(words, listing.verdict, listing.origin, all_users=listing.is_for_all(caller))
    found = services.traces.find(search, scope, limit=listing.limit, offset=listing.offset)
    total = services.traces.count(search, scope)
    return Page.of(list(map(LoggedTrace.model_validate, found)), total=total, offset=listing.offset)
