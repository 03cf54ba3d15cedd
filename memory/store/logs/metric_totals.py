"""The counts behind the quality metrics, by turn and by day. Daily totals outlive turns and traces."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, and_, delete, insert, select

from memory.core.metrics import Totals
from memory.core.scope import Scope
from memory.store.database.schema import daily_totals, turns
from memory.store.memories.conditions import owned
from memory.store.memories.rows import owner_columns

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
TOTALS_KEY = "totals"  # In a turn's body.


@dataclass(frozen=True, slots=True)
class MeasuredTurn:
    id: str
    scope: Scope
    at: datetime
    totals: Totals


def day_of(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


class DailyTotals:
    """The totals cover all of the user's agents and tasks."""

    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope

    def add(self, at: datetime, change: Totals) -> None:
        """Writers take turns, so no count is lost between the reading and the writing."""
        day = day_of(at)
        its_row = and_(owned(daily_totals, self._scope), daily_totals.c.day == day)
        so_far = self._connection.scalar(delete(daily_totals).where(its_row).returning(daily_totals.c.totals))
        totals = Totals.sum([Totals(so_far or {}), change])
        row = {"day": day, "totals": totals.counts, **owner_columns(self._scope)}
        self._connection.execute(insert(daily_totals), row)

    def by_day(self, start: datetime | None = None) -> dict[datetime, Totals]:
        query = select(daily_totals.c.day, daily_totals.c.totals).where(owned(daily_totals, self._scope))
        if start:
            query = query.where(daily_totals.c.day >= start)
        rows = self._connection.execute(query.order_by(daily_totals.c.day))
        return {day: Totals(counts) for day, counts in rows}

    def by_hour(self, start: datetime, end: datetime) -> dict[datetime, Totals]:
        """From the turns that are still kept."""
        hours: dict[datetime, list[Totals]] = {}
        for turn in self.turns(start, end):
            hours.setdefault(turn.at.replace(minute=0, second=0, microsecond=0), []).append(turn.totals)
        return {hour: Totals.sum(parts) for hour, parts in hours.items()}

    def turns(self, start: datetime, end: datetime, *, latest: int | None = None) -> list[MeasuredTurn]:
        """The turns that count towards the metrics, in the order they were asked."""
        query = select(turns.c.id, turns.c.agent, turns.c.task, turns.c.at, turns.c.body[TOTALS_KEY])
        query = query.where(owned(turns, self._scope), turns.c.at >= start, turns.c.at < end)
        rows = self._connection.execute(
            query.order_by(turns.c.at.desc(), turns.c.number.desc()).limit(latest)
        )
        tenant, user = self._scope.tenant, self._scope.user
        return [
            MeasuredTurn(id_, Scope(tenant=tenant, user=user, agent=agent, task=task), at, Totals(counts))
            for id_, agent, task, at, counts in reversed(rows.all())
            if counts
        ]
