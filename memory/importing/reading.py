"""What reading a file gives: the drafts in it, and an account of everything that was left out."""

from dataclasses import dataclass

from memory.core.draft import Draft


@dataclass(frozen=True, slots=True)
class Skip:
    where: str  # Such as "line 12".
    reason: str


@dataclass(frozen=True, slots=True)
class Reading:
    format: str
    drafts: tuple[Draft, ...]
    skips: tuple[Skip, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class TextFile:
    name: str
    uri: str
    text: str


class UnreadableRecordError(Exception):
    """One record cannot be used. The message becomes a Skip's reason, and the rest of the file is read."""
