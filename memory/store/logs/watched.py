"""The log of other tools' searches. It holds their records' text, so it is kept only for a while."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, func, insert, select, update

from memory.core.scope import Scope
from memory.core.watching import WatchedSearch
from memory.store.database.schema import watched
from memory.store.logs.traces import query_hash
from memory.store.memories.conditions import owned
from memory.store.memories.rows import in_batches, scope_columns

MOST_WATCHED = 50_000  # In a workspace, however recent they are.

SEARCH = TypeAdapter(WatchedSearch)


class WatchedLog:
    """It covers all of the user's agents and tasks."""

    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope
        self._own = owned(watched, scope)

    def add(self, search: WatchedSearch, *, hashed: bool) -> None:
        """A search that is sent twice is kept once."""
        if self._connection.scalar(select(watched.c.number).where(watched.c.id == search.id)) is None:
            fixed = {"id": search.id, "at": search.at, "retriever": search.retriever}
            row = fixed | scope_columns(search.scope) | _outcome(_with_hash(search) if hashed else search)
            self._connection.execute(insert(watched), row | {"otel_trace": search.otel_trace})

    def save(self, search: WatchedSearch) -> None:
        self._connection.execute(
            update(watched).where(self._own, watched.c.id == search.id).values(_outcome(search))
        )

    def get(self, search_id: str) -> WatchedSearch | None:
        body = self._connection.scalar(select(watched.c.body).where(self._own, watched.c.id == search_id))
        return None if body is None else SEARCH.validate_python(body)

    def latest(self, retriever: str, limit: int) -> list[WatchedSearch]:
        query = select(watched.c.body).where(self._own, watched.c.retriever == retriever)
        query = query.order_by(watched.c.number.desc()).limit(limit)
        return list(map(SEARCH.validate_python, self._connection.scalars(query)))

    def retrievers(self) -> list[str]:
        """The one that was last searched comes first."""
        query = select(watched.c.retriever).where(self._own).group_by(watched.c.retriever)
        return list(self._connection.scalars(query.order_by(func.max(watched.c.number).desc())))

    def hash_queries(self) -> int:
        in_the_clear = [search for search in self._all() if not search.hashed]
        for search in in_the_clear:
            self.save(_with_hash(search))
        return len(in_the_clear)

    def delete(self, test: Callable[[WatchedSearch], bool]) -> int:
        ids = [search.id for search in self._all() if test(search)]
        for batch in in_batches(ids):
            self._connection.execute(delete(watched).where(watched.c.id.in_(batch)))
        return len(ids)

    def _all(self) -> list[WatchedSearch]:
        bodies = self._connection.scalars(select(watched.c.body).where(self._own))
        return list(map(SEARCH.validate_python, bodies))


def in_otel_trace(connection: Connection, trace: str, tenant: str) -> list[WatchedSearch]:
    """In the order they came, whoever's they are."""
    c = watched.c
    # Comparing an expression keeps SQLite from choosing the tenant's index over the trace's.
    query = select(c.body).where(c.otel_trace == trace, c.tenant.concat("") == tenant).order_by(c.number)
    return list(map(SEARCH.validate_python, connection.scalars(query)))


def drop_watched(connection: Connection, *, before: datetime) -> None:
    last = connection.scalar(select(func.max(watched.c.number))) or 0
    for too_old in (watched.c.at < before, watched.c.number <= last - MOST_WATCHED):
        connection.execute(delete(watched).where(too_old))


def _with_hash(search: WatchedSearch) -> WatchedSearch:
    call = replace(search.call, query=query_hash(search.call.query, search.scope))
    return replace(search, call=call, hashed=True)


def _outcome(search: WatchedSearch) -> dict[str, Any]:
    return {
        "empty": search.came_back_empty,
        "unsupported": search.unsupported,
        "tokens": search.tokens,
        "milliseconds": search.milliseconds,
        "body": SEARCH.dump_python(search, mode="json"),
    }
