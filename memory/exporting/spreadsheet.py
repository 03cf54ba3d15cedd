"""CSV for people: one row for each memory, and no cell that a spreadsheet would run."""

import csv
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TextIO

from memory.core.export_format import FORMULA
from memory.core.metadata import as_json
from memory.core.record import MemoryRecord

_COLUMNS: dict[str, Callable[[MemoryRecord], object]] = {
    "id": lambda memory: memory.id,
    "text": lambda memory: memory.text,
    "status": lambda memory: memory.status,
    "kind": lambda memory: memory.kind,
    "tier": lambda memory: memory.tier,
    "factuality": lambda memory: memory.factuality,
    "occurred_at": lambda memory: memory.occurred_at,
    "stored_at": lambda memory: memory.stored_at,
    "expires_at": lambda memory: memory.expires_at,
    "speaker": lambda memory: memory.source.speaker,
    "tags": lambda memory: ", ".join(memory.tags),
    "importance": lambda memory: memory.importance,
    "confidence": lambda memory: memory.confidence,
    "quality": lambda memory: memory.quality,
    "references": lambda memory: memory.references,
    "task": lambda memory: memory.scope.task,
    "agent": lambda memory: memory.scope.agent,
    "conversation": lambda memory: memory.conversation,
    "key": lambda memory: memory.key,
    "source_type": lambda memory: memory.source.type,
    "title": lambda memory: memory.source.title,
    "section": lambda memory: memory.source.section,
    "uri": lambda memory: memory.source.uri,
    "metadata": lambda memory: as_json(memory.metadata) if memory.metadata else None,
    "stance": lambda memory: memory.stance,
}


def write_csv(out: TextIO, memories: Iterable[MemoryRecord]) -> None:
    out.write("\ufeff")  # Without it, Excel does not read UTF-8.
    rows = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(_COLUMNS)
    rows.writerows([_cell(value(memory)) for value in _COLUMNS.values()] for memory in memories)


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
