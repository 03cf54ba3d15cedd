"""Searching the log of recalls, without loading their candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, func, or_, select

from memory.core.scope import Scope
from memory.core.trace import Origin, Verdict
from memory.store.database.schema import traces
from memory.store.logs.traces import query_hash
from memory.store.memories.conditions import owned

_QUERY = traces.c.body["query"].as_string()
_HASHED = func.coalesce(traces.c.body["hashed"].as_boolean(), False)
_VERDICT = traces.c.body[("gate", "verdict")].as_string()
_ORIGIN = func.coalesce(traces.c.body["origin"].as_string(), Origin.PYTHON.value)
_SUPPORT = traces.c.body[("gate", "support")].as_float()


@dataclass(frozen=True, slots=True)
class LogSearch:
    # Matches a query with all of these words, the hash of exactly this query, or a trace's id.
    words: str = ""
    verdict: Verdict | None = None
    origin: Origin | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LoggedRecall:
    id: str
    at: datetime
    task: str | None
    agent: str | None
    query: str
    hashed: bool
    verdict: Verdict
    origin: Origin
    support: float | None
    stage_ms: Mapping[str, float]


_RECALL = TypeAdapter(LoggedRecall)


class TraceLog:
    """It covers all of the user's agents and tasks."""

    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope

    def count(self, search: LogSearch) -> int:
        return self._connection.execute(select(func.count()).where(*self._matching(search))).scalar_one()

    def page(self, search: LogSearch, *, limit: int, offset: int) -> list[LoggedRecall]:
        """The latest first."""
        c = traces.c
        read = {
            "query": _QUERY,
            "hashed": _HASHED,
            "verdict": _VERDICT,
            "origin": _ORIGIN,
            "support": _SUPPORT,
        }
        query = select(c.id, c.at, c.task, c.agent, c.body["stage_ms"].label("stage_ms"))
        query = query.add_columns(*(value.label(name) for name, value in read.items()))
        query = query.where(*self._matching(search)).order_by(c.number.desc()).limit(limit).offset(offset)
        return [_RECALL.validate_python(dict(row)) for row in self._connection.execute(query).mappings()]

    def _matching(self, search: LogSearch) -> list[ColumnElement[bool]]:
        conditions = [owned(traces, self._scope)]
        if words := search.words.split():
            in_the_clear = ~_HASHED
            for word in words:
                in_the_clear &= _QUERY.icontains(word, autoescape=True)
            its_hash = query_hash(search.words, self._scope)
            conditions.append(or_(in_the_clear, _QUERY.in_([its_hash]), traces.c.id == search.words))
        if search.verdict:
            conditions.append(_VERDICT.in_([search.verdict.value]))
        if search.origin:
            conditions.append(_ORIGIN.in_([search.origin.value]))
        return conditions
