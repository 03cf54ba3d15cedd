"""People and things: the names in a user's memories, how they are connected, and what changed for each."""

from dataclasses import dataclass
from datetime import datetime

from memory.analysis.value_history import ValueHistory, value_history
from memory.core.names import NameMerge
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.text import clean
from memory.services.base import Service
from memory.store.database.store import Transaction
from memory.store.memories.names import Name, Names

_MOST_COMPANIONS = 8


@dataclass(frozen=True, slots=True)
class Directory:
    names: list[Name]  # The most named first.
    total: int
    unread: int  # Older memories whose names are not in the index yet.


@dataclass(frozen=True, slots=True)
class Profile:
    name: Name
    keys: set[str]  # Its own, and those of the names that are merged into it.
    merges: list[NameMerge]
    companions: list[Name]
    history: ValueHistory


class NameService(Service):
    def directory(self, scope: Scope, at: datetime, *, search: str = "", limit: int) -> Directory:
        def query(tx: Transaction) -> Directory:
            names = Names(tx.connection, scope, at)
            return Directory(*names.listed(clean(search), limit=limit), names.count_unread())

        return self._cached(("directory", search, limit), scope, at, query)

    def shared(self, keys: list[str], scope: Scope, at: datetime) -> dict[tuple[str, str], int]:
        """How many memories each two of these names have in common."""
        return self._cached(
            ("shared", keys), scope, at, lambda tx: Names(tx.connection, scope, at).shared(keys)
        )

    def profile(self, name: str, scope: Scope, at: datetime) -> Profile | None:
        """By any of its names. None if no memory has one of them."""

        def query(tx: Transaction) -> Profile | None:
            names = Names(tx.connection, scope, at)
            if (found := names.get(clean(name))) is None:
                return None
            return Profile(
                found,
                names.aliases.keys_of(found.key),
                names.aliases.merges_of(found.key),
                names.companions(found.key, _MOST_COMPANIONS),
                value_history(found.key, names, tx.memories(scope, at)),
            )

        return self._cached(("profile", name), scope, at, query)

    def memories(
        self, name: Name, scope: Scope, at: datetime, *, limit: int, offset: int = 0
    ) -> list[MemoryRecord]:
        """The latest first."""
        with self._store.read() as tx:
            return Names(tx.connection, scope, at).memories_of(name.key, limit=limit, offset=offset)
