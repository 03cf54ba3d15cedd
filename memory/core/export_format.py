"""A memory in the export format: with its history, and the proposals about it that were rejected."""

import re
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from memory.core.plan import Job
from memory.core.record import MemoryRecord

MARK = "memloupe_export"  # The key on an export's first line that holds the format's version.
VERSION = 1

# A cell that a spreadsheet would run as a formula gets a leading apostrophe. So does a cell that already has
# one before a formula, so that an import can tell the two apart.
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Revision:
    """One change to a memory."""

    at: datetime
    job: Job | None  # None for an undo.
    undone: bool
    before: MemoryRecord
    version_after: int | None


@dataclass(frozen=True, slots=True)
class Rejection:
    """A proposal that a person turned down, about this memory and an older one, or itself."""

    job: Job
    other_id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Portable:
    memory: MemoryRecord
    history: tuple[Revision, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    summarised: bool = False  # It has been on a card, so no background summary takes it up again.


_PORTABLE = TypeAdapter(Portable)


def to_json(portable: Portable) -> dict[str, object]:
    """The memory's own fields are at the top level, where other tools look for them."""
    fields: dict[str, object] = _PORTABLE.dump_python(portable, mode="json")
    memory = fields.pop("memory")
    assert isinstance(memory, dict)
    return memory | fields


def from_json(fields: dict[str, object]) -> Portable:
    return _PORTABLE.validate_python(fields | {"memory": fields})
