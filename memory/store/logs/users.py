"""A tenant's users, with what went wrong for each. It adds up in SQL, and reads nobody's text to do so."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Integer, Select, Table, cast, func, or_, select

from memory.core.record import Status
from memory.core.scope import SHARED_USER, Scope
from memory.core.trace import Origin, Verdict
from memory.store.database.schema import check_runs, memories, traces, turns, watched
from memory.store.logs.trace_search import HASHED, ORIGIN, QUERY, VERDICT, WATCHED_HASHED, WATCHED_QUERY
from memory.store.memories.conditions import Condition, of_user_or_tenant

_DECLINED = VERDICT.not_in([Verdict.ANSWER.value])


@dataclass(frozen=True, slots=True, kw_only=True)
class UserSummary:
    user: str
    memories: int = 0  # Live ones.
    tokens: int = 0  # Of those.
    questions: int = 0  # In turns, bare recalls and watched searches.
    declined: int = 0  # A watched search counts when it returned nothing.
    thumbs_down: int = 0
    unsupported: int = 0  # Citations, and sentences of a watched answer.
    failing_checks: int = 0  # In their last run.
    milliseconds: float = 0.0  # Of all their retrievals together.
    model_tokens: int = 0

    @property
    def problems(self) -> int:
        return self.declined + self.thumbs_down + self.unsupported + self.failing_checks

    @property
    def mean_ms(self) -> float | None:
        return self.milliseconds / self.questions if self.questions else None


@dataclass(frozen=True, slots=True, kw_only=True)
class BadTurn:
    user: str
    at: datetime
    text: str | None  # None for a hashed query.
    turn_id: str | None = None
    trace_id: str | None = None  # Of a recall or a watched search that was no turn.
    retriever: str | None = None
    declined: bool = False
    thumbs_down: bool = False
    unsupported: int = 0


class Users:
    """Those of the scope's tenant, or only its own user. A scope's agent and task narrow what is counted."""

    def __init__(self, connection: Connection, scope: Scope, since: datetime, *, all_users: bool) -> None:
        self._connection = connection
        self._scope = scope
        self._since = since
        self._all_users = all_users

    def ranked(self, now: datetime) -> list[UserSummary]:
        """The most problems first."""
        counts: dict[str, dict[str, Any]] = defaultdict(lambda: defaultdict(int))
        queries = self._sizes(now), self._turns(), self._watched(), self._failing()
        added = (dict(row) for query in queries for row in self._connection.execute(query).mappings())
        for row in chain(added, self._recalls()):
            own = counts[row.pop("user")]
            for name, value in row.items():  # PostgreSQL's sums are decimals.
                own[name] += (float if name == "milliseconds" else int)(value or 0)
        summaries = (UserSummary(user=user, **own) for user, own in counts.items() if user != SHARED_USER)
        return sorted(summaries, key=lambda summary: (-summary.problems, summary.user))

    def bad_turns(self, limit: int) -> list[BadTurn]:
        """The latest first."""
        t, w = turns.c, watched.c
        queries = (
            select(t.user, t.at, t.message.label("text"), t.id.label("turn_id"))
            .add_columns(t.declined, t.thumbs_down, t.unsupported)
            .where(*self._recent(turns), t.declined + t.thumbs_down + t.unsupported > 0),
            select(traces.c.user, traces.c.at, QUERY.label("text"), traces.c.id.label("trace_id"))
            .add_columns(HASHED.label("hashed"), _DECLINED.label("declined"))
            .where(*self._bare_recalls(), _DECLINED),
            select(w.user, w.at, WATCHED_QUERY.label("text"), w.id.label("trace_id"))
            .add_columns(WATCHED_HASHED.label("hashed"), w.retriever)
            .add_columns(w.empty.label("declined"), w.unsupported)
            .where(*self._recent(watched), or_(w.empty, w.unsupported > 0)),
        )
        latest = (query.order_by(query.selected_columns.at.desc()).limit(limit) for query in queries)
        rows = [dict(row) for query in latest for row in self._connection.execute(query).mappings()]
        return sorted(map(_bad_turn, rows), key=lambda turn: turn.at, reverse=True)[:limit]

    def _recent(self, log: Table) -> list[Condition]:
        return [of_user_or_tenant(log, self._scope, all_users=self._all_users), log.c.at >= self._since]

    def _bare_recalls(self) -> list[Condition]:
        of_turns = select(turns.c.trace_id).where(*self._recent(turns), turns.c.trace_id.is_not(None))
        is_bare = ORIGIN.not_in([Origin.CHAT.value, Origin.HOOK.value]), traces.c.id.not_in(of_turns)
        return [*self._recent(traces), *is_bare]

    def _sizes(self, now: datetime) -> Select[*tuple[Any, ...]]:
        c = memories.c
        live = (c.state == Status.LIVE) & or_(c.expires_at.is_(None), c.expires_at > now)
        totals = func.count().filter(live).label("memories"), func.sum(c.tokens).filter(live).label("tokens")
        whose = of_user_or_tenant(memories, self._scope, all_users=self._all_users)
        return select(c.user, *totals).where(whose).group_by(c.user)

    def _turns(self) -> Select[*tuple[Any, ...]]:
        c = turns.c
        added = (c.declined, c.thumbs_down, c.unsupported, c.model_tokens, c.milliseconds)
        query = select(c.user, func.count(c.milliseconds).label("questions"))
        query = query.add_columns(*(func.sum(column).label(column.name) for column in added))
        return query.where(*self._recent(turns)).group_by(c.user)

    def _recalls(self) -> Iterator[dict[str, Any]]:
        """One for each recall, since its time is a sum over its stages."""
        query = select(traces.c.user, _DECLINED, traces.c.body["stage_ms"]).where(*self._bare_recalls())
        for user, declined, stage_ms in self._connection.execute(query):
            yield {"user": user, "questions": 1, "declined": declined, "milliseconds": sum(stage_ms.values())}

    def _watched(self) -> Select[*tuple[Any, ...]]:
        c = watched.c
        query = select(
            c.user,
            func.count().label("questions"),
            func.sum(cast(c.empty, Integer)).label("declined"),
            func.sum(c.unsupported).label("unsupported"),
            func.sum(c.tokens).label("model_tokens"),
            func.sum(c.milliseconds).label("milliseconds"),
        )
        return query.where(*self._recent(watched)).group_by(c.user)

    def _failing(self) -> Select[*tuple[Any, ...]]:
        c = check_runs.c
        whose = of_user_or_tenant(check_runs, self._scope.owner, all_users=self._all_users)
        last = select(func.max(c.number)).where(whose).group_by(c.user)
        return select(c.user, c.failed.label("failing_checks")).where(c.number.in_(last))


def _bad_turn(row: dict[str, Any]) -> BadTurn:
    if row.pop("hashed", False):
        row["text"] = None
    row.update({name: bool(row.get(name)) for name in ("declined", "thumbs_down")})
    return BadTurn(**row)
