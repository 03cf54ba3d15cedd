"""The Activity page's stream: writes, refused writes and recalls, and who made each."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, Text, case, cast, func, literal, select

from memory.core.plan import Job
from memory.core.scope import Scope
from memory.core.trace import Fate, Origin, Verdict
from memory.core.watching import WatchedSearch
from memory.store.database.schema import changes, journal, memories, refusals, traces, watched, workspace
from memory.store.logs.journal import text_as_written
from memory.store.logs.watched import SEARCH
from memory.store.memories.conditions import Condition, of_user_or_tenant
from memory.store.memories.past_states import REFUSED_PREFIX

MOST_COUNTED = 1_000  # Counting one entry's memories stops here. An import may have far more.

_LOOKED_BACK = 200  # How many rows of each log are read to find other active users.
_VERDICT = traces.c.body["gate"]["verdict"].as_string()
# A chat turn that only states something leaves a trace too, but nothing was searched for.
_SEARCHED = cast(traces.c.body["stage_ms"], Text) != "{}"


class Act(StrEnum):
    RECALL = "recall"
    WRITE = "write"
    REFUSAL = "refusal"


_LOGS = {traces: Act.RECALL, watched: Act.RECALL, journal: Act.WRITE, refusals: Act.REFUSAL}


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    act: Act
    id: str  # Of the trace, the journal entry or the refusal.
    at: datetime
    user: str
    agent: str | None
    task: str | None
    origin: Origin | None
    text: str | None  # None for a hashed query, or a memory that is gone.
    count: int = 0  # The memories that were written, or given as evidence.
    reason: str = ""
    verdict: Verdict | None = None
    milliseconds: float = 0.0
    job: Job | None = None
    undone: bool = False
    memory_id: str | None = None
    retriever: str | None = None  # Of a watched search, which has no verdict.


@dataclass(frozen=True, slots=True)
class Tally:
    act: Act
    agent: str | None
    origin: Origin | None
    count: int
    answered: int
    last_at: datetime


class Activity:
    """A scope that names an agent or a task sees only what was done as that agent, or in that task."""

    def __init__(self, connection: Connection, scope: Scope, *, all_users: bool = False) -> None:
        self._connection = connection
        self._scope = scope
        self._all_users = all_users

    def mark(self) -> tuple[object, ...]:
        """A value that changes whenever anything is done in the workspace. It is cheap at any size."""
        ends = (select(func.max(log.c.number)).scalar_subquery() for log in _LOGS)
        return tuple(
            self._connection.execute(select(workspace.c.last_change, workspace.c.erasures, *ends)).one()
        )

    def events(self, acts: Collection[Act], *, limit: int, offset: int = 0) -> list[Event]:
        """The latest first."""
        logs = (log for log, act in _LOGS.items() if act in acts)
        places = [(row.at, row.number, log) for log in logs for row in self._latest(log, offset + limit)]
        places.sort(key=lambda place: (*place[:2], _LOGS[place[2]]), reverse=True)
        return [self._event(log, number) for _, number, log in places[offset:][:limit]]

    def tallies(self, since: datetime) -> list[Tally]:
        return [tally for log in _LOGS for tally in self._tallies(log, since)]

    def others(self, since: datetime) -> list[Scope]:
        """The other users with recent activity. An agent may be writing as a user who is not selected."""
        active: dict[Scope, None] = {}
        for log in _LOGS:
            latest = select(log.c.tenant, log.c.user, log.c.at).order_by(log.c.number.desc())
            rows = self._connection.execute(latest.limit(_LOOKED_BACK))
            active |= {Scope(tenant=tenant, user=user): None for tenant, user, at in rows if at >= since}
        return [owner for owner in active if owner != self._scope.owner]

    def _within(self, log: Table) -> list[Condition]:
        searched = [_SEARCHED] if log is traces else []
        return [of_user_or_tenant(log, self._scope, all_users=self._all_users), *searched]

    def _latest(self, log: Table, limit: int) -> Any:
        query = select(log.c.at, log.c.number).where(*self._within(log))
        return self._connection.execute(query.order_by(log.c.number.desc()).limit(limit))

    def _tallies(self, log: Table, since: datetime) -> Iterator[Tally]:
        answered: ColumnElement[int] = literal(0)
        origin: ColumnElement[str]
        if log is traces:
            origin, answered = (
                log.c.body["origin"].as_string(),
                case((Verdict.ANSWER.value == _VERDICT, 1), else_=0),
            )
        elif log is watched:
            origin, answered = literal(Origin.WATCHED.value), case((log.c.empty, 0), else_=1)
        else:
            origin = log.c.origin
        rows = select(log.c.agent, origin.label("origin"), answered.label("answered"), log.c.at)
        recent = rows.where(log.c.at >= since, *self._within(log)).subquery().c
        totals = select(
            recent.agent, recent.origin, func.count(), func.sum(recent.answered), func.max(recent.at)
        )
        grouped = totals.group_by(recent.agent, recent.origin)
        for agent, came_by, count, answers, last_at in self._connection.execute(grouped):
            yield Tally(_LOGS[log], agent, Origin(came_by) if came_by else None, count, answers, last_at)

    def _event(self, log: Table, number: int) -> Event:
        act = _LOGS[log]
        row = self._connection.execute(select(log).where(log.c.number == number)).one()
        origin = row.body.get("origin") if act is Act.RECALL else row.origin
        event = Event(
            act=act,
            id=f"{REFUSED_PREFIX}{number}" if act is Act.REFUSAL else row.id,
            at=row.at,
            user=row.user,
            agent=row.agent,
            task=row.task,
            origin=origin and Origin(origin),
            text=None,
        )
        if log is watched:
            return _as_watched(event, SEARCH.validate_python(row.body))
        if act is Act.REFUSAL:
            return replace(event, text=row.text, reason=row.reason)
        return _as_recall(event, row.body) if act is Act.RECALL else self._as_write(event, row)

    def _as_write(self, event: Event, entry: Any) -> Event:
        # No ORDER BY, so that the query can stop at the limit. The index returns them in written order.
        written = select(changes.c.memory_id).where(changes.c.journal_id == entry.id).limit(MOST_COUNTED)
        ids = self._connection.scalars(written).all()
        text = self._connection.scalar(
            written.with_only_columns(text_as_written()).select_from(changes).limit(1)
        )
        still_there = select(memories.c.id).where(memories.c.id.in_(ids[:1]))
        return replace(
            event,
            job=Job(entry.job),
            undone=entry.undone_at is not None,
            count=len(ids),
            text=text,
            memory_id=self._connection.scalar(still_there),
        )


def _as_recall(event: Event, trace: dict[str, Any]) -> Event:
    return replace(
        event,
        text=None if trace.get("hashed") else trace["query"],
        verdict=Verdict(trace["gate"]["verdict"]),
        reason=trace["gate"]["reason"],
        count=sum(candidate["fate"] == Fate.EVIDENCE for candidate in trace["candidates"]),
        milliseconds=sum(trace["stage_ms"].values()),
    )


def _as_watched(event: Event, search: WatchedSearch) -> Event:
    return replace(
        event,
        origin=Origin.WATCHED,
        retriever=search.retriever,
        text=None if search.hashed else search.call.query,
        count=len(search.returned),
        reason=f"failed with {search.error}"
        if search.error
        else "results not known" * (search.records is None),
        milliseconds=search.milliseconds,
    )
