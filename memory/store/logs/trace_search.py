"""Searching the logs of recalls and of watched searches, without loading their candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from heapq import merge
from itertools import islice

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Table, false, func, or_, select

from memory.core.scope import Scope
from memory.core.trace import Origin, Verdict
from memory.store.database.schema import traces, watched
from memory.store.logs.traces import query_hash
from memory.store.memories.conditions import Condition, of_user_or_tenant

QUERY = traces.c.body["query"].as_string()
HASHED = func.coalesce(traces.c.body["hashed"].as_boolean(), False)
VERDICT = traces.c.body[("gate", "verdict")].as_string()
ORIGIN = func.coalesce(traces.c.body["origin"].as_string(), Origin.PYTHON.value)
_SUPPORT = traces.c.body[("gate", "support")].as_float()

WATCHED_QUERY = watched.c.body[("call", "query")].as_string()
WATCHED_HASHED = watched.c.body["hashed"].as_boolean()


@dataclass(frozen=True, slots=True)
class LogSearch:
    # Matches a query with all of these words, the hash of exactly this query, or a trace's id.
    words: str = ""
    verdict: Verdict | None = None
    origin: Origin | None = None
    all_users: bool = False  # Of the tenant.
    with_watched: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class LoggedRecall:
    id: str
    at: datetime
    user: str
    task: str | None
    agent: str | None
    query: str
    hashed: bool
    verdict: Verdict | None = None  # None for a watched search.
    origin: Origin = Origin.WATCHED
    retriever: str | None = None
    support: float | None = None
    stage_ms: Mapping[str, float]

    @property
    def milliseconds(self) -> float:
        return sum(self.stage_ms.values())


_RECALL = TypeAdapter(LoggedRecall)


class TraceLog:
    """A scope that names an agent or a task sees only what was asked as that agent, or in that task."""

    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope

    def count(self, search: LogSearch) -> int:
        counts = (
            select(func.count()).select_from(log).where(*matching)
            for log, matching in ((traces, self._recalls(search)), (watched, self._watched(search)))
        )
        return sum(self._connection.execute(count).scalar_one() for count in counts)

    def page(self, search: LogSearch, *, limit: int, offset: int) -> list[LoggedRecall]:
        """The latest first."""
        c, w = traces.c, watched.c
        read = {"query": QUERY, "hashed": HASHED, "verdict": VERDICT, "origin": ORIGIN, "support": _SUPPORT}
        ours = select(c.id, c.at, c.user, c.task, c.agent, c.body["stage_ms"].label("stage_ms"))
        ours = ours.add_columns(*(value.label(name) for name, value in read.items()))
        ours = ours.where(*self._recalls(search)).order_by(c.number.desc()).limit(offset + limit)
        theirs = select(w.id, w.at, w.user, w.task, w.agent, w.retriever, w.milliseconds)
        theirs = theirs.add_columns(WATCHED_QUERY.label("query"), WATCHED_HASHED.label("hashed"))
        theirs = theirs.where(*self._watched(search)).order_by(w.number.desc()).limit(offset + limit)
        rows = merge(
            map(dict, self._connection.execute(ours).mappings().all()),
            (
                {**row, "stage_ms": {"search": row["milliseconds"]}}
                for row in self._connection.execute(theirs).mappings().all()
            ),
            key=lambda row: row["at"],
            reverse=True,
        )
        return [_RECALL.validate_python(row) for row in islice(rows, offset, offset + limit)]

    def _recalls(self, search: LogSearch) -> list[Condition]:
        conditions = self._asking(search, traces, QUERY, HASHED)
        if search.verdict:
            conditions.append(VERDICT.in_([search.verdict.value]))
        if search.origin:
            conditions.append(ORIGIN.in_([search.origin.value]))
        return conditions

    def _watched(self, search: LogSearch) -> list[Condition]:
        wanted = search.with_watched and not search.verdict and search.origin in (None, Origin.WATCHED)
        return self._asking(search, watched, WATCHED_QUERY, WATCHED_HASHED) if wanted else [false()]

    def _asking(
        self, search: LogSearch, log: Table, query: ColumnElement[str], hashed: Condition
    ) -> list[Condition]:
        conditions = [of_user_or_tenant(log, self._scope, all_users=search.all_users)]
        if words := search.words.split():
            in_the_clear = ~hashed
            for word in words:
                in_the_clear &= query.icontains(word, autoescape=True)
            its_hash = query_hash(search.words, self._scope)
            conditions.append(or_(in_the_clear, query.in_([its_hash]), log.c.id == search.words))
        return conditions
