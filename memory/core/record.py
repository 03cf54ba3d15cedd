"""A memory, and the words that describe one."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256
from typing import NoReturn

from uuid6 import uuid7

from memory.core.card import Card
from memory.core.errors import InvalidInputError
from memory.core.language.terms import terms
from memory.core.metadata import Metadata, as_json
from memory.core.scope import SHARED_USER, Scope
from memory.core.text import MONTHS, Language, Span, count_tokens, fingerprint, language_of, sentence_spans

_SHORTEST_KEY = 5  # Tokens. "Thanks a lot!" is near everything, and answers nothing.
LONGEST_NAME = 200
MERGE_FIELDS = ("merged_name", "merged_into")  # The metadata of a memory that records a merge of two names.


class Choice(StrEnum):
    """An enumeration that answers an unknown string with the ones it knows."""

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise InvalidInputError(f"{value!r} is not a known {cls.__name__}. Use one of: {', '.join(cls)}.")


class Kind(Choice):
    FACT = "fact"
    DECISION = "decision"
    PREFERENCE = "preference"
    PLAN = "plan"
    TOOL_RESULT = "tool_result"
    NOTE = "note"
    SUMMARY = "summary"


class Tier(Choice):
    SHORT = "short"
    WORK = "work"
    LONG = "long"

    @property
    def rank(self) -> int:
        return list(Tier).index(self)


class Status(Choice):
    LIVE = "live"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    TRASHED = "trashed"


class Factuality(Choice):
    OBSERVED = "observed"  # A tool's output, or a person's own words.
    QUOTED = "quoted"  # From a document that can be cited.
    GENERATED = "generated"  # A model's words, which never satisfy the evidence gate.


class Stance(Choice):
    """How its speaker meant it. Only what is stated is their own fact."""

    STATED = "stated"
    SUPPOSED = "supposed"  # An "if", a wish or a game.
    REPORTED = "reported"  # Someone else's words, in quotation marks.
    ASKED = "asked"


class SourceType(Choice):
    CHAT = "chat"
    WEB = "web"
    FILE = "file"
    TOOL = "tool"
    DB = "db"


class Sensitivity(Choice):
    """How quickly a memory stops being true."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    type: SourceType = SourceType.CHAT
    uri: str | None = None
    title: str | None = None
    section: str | None = None
    speaker: str | None = None
    chunk: int | None = None  # From 1 to `chunks`.
    chunks: int | None = None
    record: str | None = None  # Identifies an imported record, so that importing it again adds nothing.
    digest: str | None = None  # SHA-256 of the raw output that a tool result was cut from.


@dataclass(frozen=True, slots=True, kw_only=True)
class MemoryRecord:
    id: str
    version: int = 0  # The number of the change that wrote this content; 0 until it is stored.
    scope: Scope
    text: str
    kind: Kind
    tier: Tier
    status: Status = Status.LIVE  # As of the time it was read for.
    factuality: Factuality
    stance: Stance = Stance.STATED
    source: Source
    conversation: str | None = None
    position: int | None = None
    context: str | None = None  # What it needs to be understood: the question or the words just before it.
    wordings: tuple[str, ...] = ()  # A chat model's, of the facts in it. They help to find it, and no more.
    rationale: str | None = None
    done: bool = False  # For a plan.
    card: Card | None = None

    occurred_at: datetime  # Drives freshness and age filters.
    stored_at: datetime  # Drives lifetime.
    expires_at: datetime | None  # None while pinned.
    ttl: timedelta | None = None
    event_at: datetime | None = None
    queued_at: datetime | None = None  # When it entered the promotion queue.
    retired_at: datetime | None = None  # When it was superseded, archived or trashed.

    importance: float
    confidence: float
    quality: float
    sensitivity: Sensitivity = Sensitivity.LOW
    tags: tuple[str, ...] = ()
    metadata: Metadata = field(default_factory=dict, hash=False)
    references: int = 0
    last_cited_at: datetime | None = None

    key: str | None = None
    supersedes: tuple[str, ...] = ()
    derived_from: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()  # Always empty in a new memory. Stores and exports may hold some.
    conflicts_with: tuple[str, ...] = ()  # Memories that it may update. Only a person decides.

    @property
    def pinned(self) -> bool:
        return self.expires_at is None

    @property
    def shared(self) -> bool:
        return self.scope.user == SHARED_USER

    @property
    def imported_message(self) -> bool:
        return self.source.type is SourceType.CHAT and self.source.record is not None

    @property
    def recency(self) -> tuple[datetime, datetime, bool, str]:
        """Orders memories that disagree. Of two said at one instant, the later knows of the other."""
        return self.occurred_at, self.stored_at, bool(self.conflicts_with), self.id

    @property
    def slot(self) -> str | None:
        """The key or uri under which a later write replaces it, as one name."""
        if self.key:
            return key_slot(self.key, preference=self.kind is Kind.PREFERENCE)
        return uri_slot(self.source.uri, self.factuality) if self.source.uri else None

    @property
    def quoted_slots(self) -> tuple[str, ...]:
        return tuple(item.slot for item in self.card.items if item.slot) if self.card else ()

    @property
    def merged_names(self) -> tuple[str, ...]:
        """A name and the one that it was merged into, if that is what this memory records."""
        given = map(self.metadata.get, MERGE_FIELDS)
        names = tuple(name for name in given if isinstance(name, str) and 0 < len(name) <= LONGEST_NAME)
        return names if len(names) == len(MERGE_FIELDS) else ()

    def disagrees_with(self, other: "MemoryRecord") -> bool:
        return self.id in other.conflicts_with or other.id in self.conflicts_with

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @property
    def language(self) -> Language:
        return language_of(self.text)

    @property
    def text_hash(self) -> str:
        return fingerprint(self.text)

    @property
    def identity(self) -> tuple[object, ...]:
        """Two memories that agree in this are duplicates."""
        source = self.source
        origin = source.speaker, source.uri, source.section
        return (
            self.scope,
            self.text_hash,
            origin,
            self.factuality,
            self.stance,
            self.key,
            as_json(self.metadata),
            self.card is not None,
        )

    @property
    def said_on(self) -> date | None:
        """The day it was said, where its writer gave one. Questions name it, and messages rarely do."""
        return self.occurred_at.date() if self.occurred_at != self.stored_at else None

    @property
    def search_text(self) -> str:
        """What is embedded and indexed: the text, with what a reader needs to place it."""
        source = self.source
        heading = source.section if source.type is SourceType.CHAT else _joined(source.title, source.section)
        said = f"{source.speaker}: {self.text}" if source.speaker else self.text
        abstract = self.card.summary_text if self.card and self.card.generated else None
        return _joined(heading, self.context, said, self.rationale, abstract)

    @property
    def keyword_text(self) -> str:
        if (day := self.said_on) is None:
            return self.search_text
        month = f"{day.month}월" if self.language == "ko" else MONTHS[day.month - 1]
        return f"{self.search_text}\n{day.day} {month} {day.year}"

    @property
    def terms(self) -> list[str]:
        """What keyword search matches."""
        return terms(self.keyword_text)

    @property
    def key_spans(self) -> tuple[Span, ...]:
        """The sentences by which a text of several is found, besides being found whole."""
        return () if self.card else _key_spans(self.text)

    @property
    def search_keys(self) -> tuple[str, ...]:
        """What is embedded beside `search_text`: each of its sentences, then a chat model's wordings."""
        said_by = f"{self.source.speaker}: " if self.source.speaker else ""
        return *(said_by + self.text[start:end] for start, end in self.key_spans), *self.wordings


def key_slot(key: str, *, preference: bool) -> str:
    # Hashed, since a database index takes only so long a value.
    return f"{'preference' if preference else 'key'}:{sha256(key.encode()).hexdigest()}"


def uri_slot(uri: str, factuality: Factuality) -> str:
    return f"{factuality}:{sha256(uri.encode()).hexdigest()}"


def new_id() -> str:
    # Version 7 sorts by creation, which orders memories that were written at the same instant.
    return str(uuid7())


@lru_cache(maxsize=1024)
def _key_spans(text: str) -> tuple[Span, ...]:
    # Stored vectors are matched to these by position, so a new rule needs a migration that clears them.
    spans = sentence_spans(text)
    return (
        tuple(s for s in spans if count_tokens(text[s[0] : s[1]]) >= _SHORTEST_KEY) if len(spans) > 1 else ()
    )


def _joined(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)
