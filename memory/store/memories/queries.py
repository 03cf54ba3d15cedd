"""The base class for queries that load memories."""

from copy import copy
from datetime import datetime
from typing import Any, Self

from sqlalchemy import ColumnElement, Connection, Select, select

from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.store.database.schema import memories
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.rows import from_row

OLDEST_FIRST = (memories.c.occurred_at, memories.c.id)
NEWEST_FIRST = (memories.c.occurred_at.desc(), memories.c.id.desc())
CURRENT = memories.c.state == Status.LIVE.value  # Live, or expired and not yet collected.


class MemoryQueries:
    """Every query is for one tenant and user, and works out each status as of the time `at`."""

    def __init__(self, connection: Connection, scope: Scope, at: datetime) -> None:
        self._connection = connection
        self._scope = scope
        self._at = at
        self._among_few = where.owned_among_few

    def with_shared(self) -> Self:
        """Its look-ups also find what the tenant shares. It is for reading, and never for making a plan."""
        wider = copy(self)
        wider._among_few = where.readable_among_few
        return wider

    def _select(self, *conditions: Condition) -> Select[Any]:
        status: ColumnElement[str] = where.status_at(self._at).label("status")
        return select(memories, status).where(*conditions)

    def _covered(self, *conditions: Condition) -> Select[Any]:
        return self._select(where.covered(self._scope), *conditions)

    def _few(self, *conditions: Condition) -> list[MemoryRecord]:
        query = self._select(self._among_few(self._scope), *conditions)
        return self._load(query.order_by(*OLDEST_FIRST))

    def _load(self, query: Select[Any]) -> list[MemoryRecord]:
        result = self._connection.execute(query)
        names = tuple(result.keys())  # Plain dictionaries are several times quicker than `mappings()`.
        return [from_row(dict(zip(names, row, strict=True))) for row in result.all()]
