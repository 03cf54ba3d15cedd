"""Prunes the logs by age. It never reads anyone's text."""

from datetime import datetime, timedelta

from sqlalchemy import BigInteger, Connection, delete, func, select, type_coerce, update

from memory.core.trace import Origin
from memory.store.database.schema import (
    MICROSECOND,
    changes,
    journal,
    refusals,
    sizes,
    traces,
    turns,
    workspace,
)

_DAY = timedelta(days=1) // MICROSECOND


class Pruning:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def drop_logs(self, *, before: datetime) -> int:
        """Drop old journal entries, changes, refusals and agents' turns. Returns how many entries went."""
        # Only the oldest changes go. The last one always stays, because every index's cursor points at it.
        first_kept = func.coalesce(
            select(func.min(changes.c.number)).where(changes.c.at >= before).scalar_subquery(),
            select(workspace.c.last_change).scalar_subquery(),
        )
        number = self._connection.scalar(select(first_kept))
        self._connection.execute(delete(changes).where(changes.c.number < number))
        self._connection.execute(update(changes).where(changes.c.at < before).values(before=None))
        self._connection.execute(delete(refusals).where(refusals.c.at < before))
        # An agent logs a turn, with its prompt, at every model call, so old ones go. The daily totals stay.
        untraced = ~select(traces.c.id).where(traces.c.id == turns.c.trace_id).exists()
        by_an_agent = turns.c.body["origin"].as_string() == Origin.HOOK.value
        self._connection.execute(delete(turns).where(turns.c.at < before, untraced, by_an_agent))
        return self._connection.execute(delete(journal).where(journal.c.at < before)).rowcount

    def thin_sizes(self, *, before: datetime) -> int:
        """Of the old size samples, keep each user's last of each day. Returns how many went."""
        old = sizes.c.at < before
        day = type_coerce(sizes.c.at, BigInteger) // _DAY
        samples = select(sizes.c.number, sizes.c.tenant, sizes.c.user, day.label("day")).where(old).subquery()
        last = select(func.max(samples.c.number)).group_by(samples.c.tenant, samples.c.user, samples.c.day)
        return self._connection.execute(delete(sizes).where(old, sizes.c.number.not_in(last))).rowcount
