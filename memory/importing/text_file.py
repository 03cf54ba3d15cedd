"""What each format's reader is given, and how it gives up on one record."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class TextFile:
    name: str
    uri: str
    text: str


class UnreadableRecordError(Exception):
    """One record cannot be used. The message becomes a Skip's reason, and the rest of the file is read."""
