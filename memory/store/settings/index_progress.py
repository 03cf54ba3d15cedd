"""How far each collection on a Qdrant server has caught up with the store's changes."""

import hashlib
from dataclasses import dataclass, replace

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select

from memory.core.scope import Scope
from memory.store.database.schema import collections


@dataclass(frozen=True, slots=True)
class Progress:
    number: int | None = None  # The last change that it has. None until it has been filled.
    token: str | None = None  # Also kept in the collection. A mismatch means that one side was restored.
    # Erased users whose points must be deleted. The feed no longer mentions them.
    erased: tuple[str, ...] = ()


_PROGRESS = TypeAdapter(Progress)


def owner_key(scope: Scope) -> str:
    """An opaque key for a tenant and user. The index stores this in place of their names."""
    return hashlib.sha256(f"{scope.tenant}\x00{scope.user}".encode()).hexdigest()[:32]


class Collections:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def all(self) -> dict[str, Progress]:
        rows = self._connection.execute(select(collections))
        return {name: _PROGRESS.validate_python(cursor) for name, cursor in rows}

    def save(self, name: str, progress: Progress) -> None:
        self.forget(name)
        cursor = _PROGRESS.dump_python(progress, mode="json")
        self._connection.execute(insert(collections), {"name": name, "cursor": cursor})

    def forget(self, name: str) -> None:
        self._connection.execute(delete(collections).where(collections.c.name == name))

    def note_erased(self, owner: Scope) -> None:
        for name, progress in self.all().items():
            self.save(name, replace(progress, erased=(*progress.erased, owner_key(owner))))
