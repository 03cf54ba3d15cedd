"""What someone wants remembered, before the store gate has seen it, and what came of it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from memory.core.metadata import Metadata
from memory.core.record import Factuality, Kind, Sensitivity, Source, Stance, Tier


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """Whatever is left as None is worked out from the text."""

    text: str
    source: Source = field(default_factory=Source)
    kind: Kind | None = None
    tier: Tier | None = None
    factuality: Factuality | None = None
    stance: Stance | None = None
    sensitivity: Sensitivity | None = None
    importance: float | None = None
    confidence: float | None = None
    ttl: timedelta | None = None
    pinned: bool = False
    occurred_at: datetime | None = None
    conversation: str | None = None
    position: int | None = None
    context: str | None = None
    wordings: tuple[str, ...] = ()
    rationale: str | None = None
    tags: tuple[str, ...] = ()
    metadata: Metadata = field(default_factory=dict, hash=False)
    key: str | None = None
    supersedes: str | None = None
    corrects: str | None = None  # A memory that it takes back. Both stay until a person replaces that one.
    about_person: bool | None = None  # If so, it holds beyond the project that it was said in.
    goal: str | None = None  # Web and tool text that is unrelated to it is refused.


class Outcome(StrEnum):
    STORED = "stored"
    DUPLICATE = "duplicate"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True, kw_only=True)
class Written:
    outcome: Outcome
    reason: str
    memory_ids: tuple[str, ...] = ()  # More than one when a long text was chunked.

    @property
    def memory_id(self) -> str | None:
        return self.memory_ids[0] if self.memory_ids else None
