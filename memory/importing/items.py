"""What each format's reader is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeAlias

from memory.core.errors import InvalidInputError
from memory.core.export_format import Portable
from memory.core.import_report import Columns, Format, Record, Skip
from memory.core.record import Choice


class DateOrder(Choice):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """What a person can settle where a source leaves it open."""

    columns: Mapping[str, str | None] = field(default_factory=dict)  # By the field that each fills.
    date_order: DateOrder | None = None
    encoding: str | None = None
    collection: str | None = None
    api_key: str | None = field(default=None, repr=False)  # A Qdrant server's.

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping):
            raise InvalidInputError('columns must be a mapping, such as {"text": "Notes"}.')
        for name in ("encoding", "collection", "api_key"):
            if not isinstance(getattr(self, name), str | None):
                raise InvalidInputError(f"{name} must be a string.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise InvalidInputError(f"{self.encoding!r} is not an encoding. Try utf-8 or cp949.") from error


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    choices: Choices
    chunk_tokens: int
    now: datetime


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the person importing should know."""

    text: str


@dataclass(frozen=True, slots=True)
class Offer:
    """What an assistant had saved about the user. It is stored only if they agree."""

    record: Record


@dataclass(frozen=True, slots=True)
class Broken:
    """A file in a folder or a zip that could not be read, and of which nothing is imported."""

    name: str
    reason: str


Item: TypeAlias = Record | Portable | Skip | Offer | Note | Columns | Format | Broken


class UnreadableRecordError(Exception):
    """One record cannot be used. The message becomes a Skip's reason, and the rest of the file is read."""


class MappingError(InvalidInputError):
    """A source cannot be read with the columns as they are mapped, and another mapping may do."""

    def __init__(self, message: str, columns: Columns) -> None:
        super().__init__(message)
        self.columns = columns
