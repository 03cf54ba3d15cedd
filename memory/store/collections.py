"""How far each collection on a Qdrant server has read the feed."""

import hashlib
from dataclasses import dataclass, replace

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select

from memory.core.scope import Scope
from memory.store.schema import collections


@dataclass(frozen=True, slots=True)
class Progress:
    number: int | None = None  # Of the last change that it has. None until it has been filled.
    token: str | None = None  # The collection holds it too, unless one of the two was restored or replaced.
    erased: tuple[str, ...] = ()  # Owners whose points must go. Their changes are erased, so no feed says so.


_PROGRESS = TypeAdapter(Progress)


def owner_key(scope: Scope) -> str:
    """All that an index knows of whose a memory is."""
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
