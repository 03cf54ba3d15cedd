"""A demo's script: what happened to an agent, and how long ago."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from memory.core.scope import Scope
from memory.core.text import Language

DEMOS: tuple[Language, ...] = ("en", "ko")


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Say(_Part):
    ago: float  # Hours.
    say: str
    conversation: str


class Remember(_Part):
    model_config = ConfigDict(extra="allow")  # The rest are fields of a `Draft`, or of its source.

    ago: float
    remember: str
    ttl_hours: float | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        return self.model_extra or {}


class Document(_Part):
    ago: float
    document: str
    name: str


class RunJob(_Part):
    ago: float
    job: str


Event = Say | Remember | Document | RunJob


class Suggestion(_Part):
    text: str
    shows: Literal["cited answer", "changed fact", "document", "overview", "declines"]
    expect: str | None  # Read by the tests alone.


class Tour(_Part):
    note: str  # Stored with a short lifetime, so that the visitor can watch it expire.
    question: str


class OtherUser(_Part):
    """Someone else in the tenant, who has one conversation."""

    user: str
    ago: float
    says: tuple[str, ...]
    dislikes: str | None = None  # The message whose answer they give a thumbs-down.


class ToolSearch(_Part):
    ago: float
    query: str
    filters: dict[str, str]
    expect: str  # Words of the record that it should return, which Why not? offers.


class OtherTool(_Part):
    """A watched retriever, with the mistakes that programs make in calling one."""

    name: str
    records: tuple[dict[str, str], ...]
    searches: tuple[ToolSearch, ...]


class Story(_Part):
    title: str
    about: str
    tenant: str
    user: str
    questions: tuple[Suggestion, ...]
    tour: Tour
    events: tuple[Event, ...]
    other_users: tuple[OtherUser, ...]
    other_tool: OtherTool

    @property
    def scope(self) -> Scope:
        return Scope(tenant=self.tenant, user=self.user)


@cache
def story(language: Language) -> Story:
    return Story.model_validate_json((Path(__file__).with_name("demos") / f"{language}.json").read_bytes())


def demo_at(place: str) -> Story | None:
    """The story of the workspace with this name, if it is a demo."""
    return next((story(language) for language in DEMOS if language == place), None)
