"""Another tool's retriever, and what is kept of its searches. Its records are never memories of ours."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar

from memory.core.errors import MemloupeError
from memory.core.scope import Scope


class RetrieverError(MemloupeError):
    """A watched retriever failed when Memloupe asked it something."""


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    text: str
    score: float | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # What a filter can test. They are never stored.


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """The arguments of one search, as plain data."""

    query: str
    k: int | None = None
    filters: Mapping[str, Any] = field(default_factory=dict)  # A record must pass each of them.
    threshold: float | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # Any other argument, by its own name.


class Watchable(ABC):
    """All that Memloupe asks of a retriever. Nothing here may change its store."""

    k_argument = "k"
    threshold_argument = "threshold"
    no_threshold: ClassVar[float | None] = None
    hiding_nothing: ClassVar[Mapping[str, Any]] = {}  # The options under which it leaves no record out.

    def __init__(self, name: str, user_field: str) -> None:
        self.name = name
        self.user_field = user_field  # The filter, and the field of a record, that says whose it is.

    @abstractmethod
    def search(self, call: Call) -> Sequence[Record]:
        """The best first."""

    @abstractmethod
    def records(self, user: str | None, limit: int) -> Sequence[Record] | None:
        """Those of the user, or with None everyone's. None if it cannot list them."""

    @abstractmethod
    def arguments(self, call: Call) -> dict[str, Any]:
        """The call's arguments as the retriever itself takes them, without the query."""

    @abstractmethod
    def usual_call(self, query: str, user: str) -> Call:
        """A search for this user, with the retriever's own defaults."""

    def user_in(self, named: Mapping[str, Any]) -> str | None:
        """The user in a call's filters or a record's fields, if they name just one."""
        user = named.get(self.user_field)
        return str(user) if isinstance(user, str | int) else None

    def reaching(self, record: Record, call: Call) -> dict[str, Any]:
        """The fewest filters with which a search can return the record."""
        known = record.fields or call.filters
        return {self.user_field: known[self.user_field]} if self.user_field in known else {}


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    supported: bool | None  # None if the records came without their text.


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchedSearch:
    id: str
    scope: Scope
    at: datetime
    retriever: str
    call: Call
    records: tuple[Record, ...] | None = ()  # None if a span did not carry them.
    reranked: tuple[Record, ...] | None = None  # What their reranker made of them.
    milliseconds: float = 0.0
    error: str | None = None
    hashed: bool = False  # The query is only a hash, as the policy asked.
    altered: bool = False  # Some argument was masked, or is no plain data, so `call` is not quite theirs.
    otel_trace: str | None = None  # The OpenTelemetry trace that it came in.
    ended_ns: int = 0  # When its span ended, by the sender's clock.
    answer: tuple[Claim, ...] = ()  # The sentences of what their model then said.
    tokens: int = 0  # That the answer took.

    @property
    def returned(self) -> tuple[Record, ...]:
        return (self.records if self.reranked is None else self.reranked) or ()

    @property
    def came_back_empty(self) -> bool:
        return self.records is not None and not self.returned

    @property
    def unsupported(self) -> int:
        return sum(claim.supported is False for claim in self.answer)

    def free_text(self) -> Iterator[str]:
        """What a person or a model wrote in it, apart from the records."""
        yield self.call.query
        yield from map(str, (*self.call.filters.values(), *self.call.options.values()))
        yield from (claim.text for claim in self.answer)
