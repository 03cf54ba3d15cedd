"""Between a `MemoryRecord` and its row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from memory.core.card import Card
from memory.core.draft import Draft
from memory.core.record import MemoryRecord, Source, Status
from memory.core.scope import Scope

T = TypeVar("T")

RECORD = TypeAdapter(MemoryRecord)
DRAFT = TypeAdapter(Draft)
_CARD: TypeAdapter[Card | None] = TypeAdapter(Card | None)

_SCOPE_FIELDS = [field.name for field in fields(Scope)]
_SOURCE_COLUMNS = {field.name: f"source_{field.name}" for field in fields(Source)}
_FLAT_FIELDS = [
    field.name for field in fields(MemoryRecord) if field.name not in ("scope", "source", "status", "card")
]

_MOST_PARAMETERS = 5000  # Well under what either database takes in one statement.


def scope_columns(scope: Scope) -> dict[str, Any]:
    return {name: getattr(scope, name) for name in _SCOPE_FIELDS}


def owner_columns(scope: Scope) -> dict[str, Any]:
    return {"tenant": scope.tenant, "user": scope.user}


def to_row(memory: MemoryRecord) -> dict[str, Any]:
    return {
        **{name: getattr(memory, name) for name in _FLAT_FIELDS},
        **scope_columns(memory.scope),
        **{column: getattr(memory.source, name) for name, column in _SOURCE_COLUMNS.items()},
        "state": Status.LIVE if memory.status is Status.EXPIRED else memory.status,
        "card": _CARD.dump_python(memory.card, mode="json"),
        "text_hash": memory.text_hash,
        "tokens": memory.tokens,
        "terms": terms_column(memory),
        "bytes": len(memory.text.encode()),
    }


def terms_column(memory: MemoryRecord) -> str:
    return " ".join(dict.fromkeys(memory.terms))


def draft_column(draft: Draft) -> Any:
    """Without its words, which an erasure would not look for here, or its links, which go stale."""
    left_out = {"text", "context", "wordings", "rationale", "goal", "supersedes", "corrects"}
    return DRAFT.dump_python(draft, mode="json", exclude=left_out, exclude_defaults=True)


def from_row(row: Mapping[Any, Any]) -> MemoryRecord:
    scope = _scope(row["tenant"], row["user"], row["agent"], row["task"])
    source = {name: row[column] for name, column in _SOURCE_COLUMNS.items()}
    return RECORD.validate_python({**row, "scope": scope, "source": source})


@lru_cache(maxsize=64)  # Checking the names again for each row would take longer than the rest of it.
def _scope(tenant: str, user: str, agent: str | None, task: str | None) -> Scope:
    return Scope(tenant=tenant, user=user, agent=agent, task=task)


def could_be_id(value: object) -> bool:
    """Whether a caller's id can be sent to the database, which fails on a NUL or a lone surrogate."""
    return isinstance(value, str) and value.isprintable()


def in_batches(items: Sequence[T], size: int = _MOST_PARAMETERS) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
