"""Totals, now and over time. All of them are summed in SQL."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, case, func, insert, select

from memory.core.plan import Job
from memory.core.record import Status, Tier
from memory.core.scope import Scope
from memory.core.stats import Size, Stats
from memory.store.conditions import covered, owned, status_at
from memory.store.queries import CURRENT
from memory.store.rows import owner_columns
from memory.store.schema import memories, sizes

_STATS = TypeAdapter(Stats)


@dataclass(frozen=True, slots=True)
class SizeSample:
    at: datetime
    job: Job | None
    stats: Stats


class Sizes:
    def __init__(self, connection: Connection, scope: Scope, at: datetime) -> None:
        self._connection = connection
        self._scope = scope
        self._at = at

    def stats(self) -> Stats:
        rows = select(
            status_at(self._at).label("status"), memories.c.tier, memories.c.tokens, memories.c.bytes
        )
        held = rows.where(covered(self._scope)).subquery()
        query = select(
            held.c.status, held.c.tier, func.count(), func.sum(held.c.tokens), func.sum(held.c.bytes)
        )
        by_tier = dict.fromkeys(Tier, Size())
        by_status: dict[str, Size] = defaultdict(Size)
        for status, tier, *totals in self._connection.execute(query.group_by(held.c.status, held.c.tier)):
            by_status[status] += Size(*totals)
            if status == Status.LIVE:
                by_tier[Tier(tier)] = Size(*totals)
        return Stats(
            tiers=by_tier,
            awaiting_gc=by_status[Status.EXPIRED],
            superseded=by_status[Status.SUPERSEDED].count,
            archived=by_status[Status.ARCHIVED].count,
            trashed=by_status[Status.TRASHED].count,
        )

    def expiring(self, edges: Sequence[datetime]) -> dict[tuple[int, Tier], Size]:
        """How much of each tier expires by each of these times, and after the one before.

        What expires after the last, or never, comes under the index past the end.
        """
        bucket = case(*((memories.c.expires_at <= edge, n) for n, edge in enumerate(edges)), else_=len(edges))
        rows = select(bucket.label("bucket"), memories.c.tier, memories.c.tokens, memories.c.bytes)
        held = rows.where(covered(self._scope), CURRENT).subquery()
        query = select(
            held.c.bucket, held.c.tier, func.count(), func.sum(held.c.tokens), func.sum(held.c.bytes)
        )
        totals = self._connection.execute(query.group_by(held.c.bucket, held.c.tier))
        return {(n, Tier(tier)): Size(*size) for n, tier, *size in totals}

    def sample(self, job: Job | None) -> None:
        """Record the user's size, across all their tasks."""
        stats = _STATS.dump_python(Sizes(self._connection, self._scope.owner, self._at).stats(), mode="json")
        row = {"at": self._at, "job": job, "stats": stats, **owner_columns(self._scope)}
        self._connection.execute(insert(sizes), row)

    def changed_since_sampled(self) -> bool:
        query = select(sizes.c.stats).where(owned(sizes, self._scope), sizes.c.at <= self._at)
        last = self._connection.scalar(query.order_by(sizes.c.at.desc(), sizes.c.number.desc()).limit(1))
        return last is None or _STATS.validate_python(last) != self.stats()

    def last_sampled(self) -> datetime | None:
        query = select(func.max(sizes.c.at)).where(owned(sizes, self._scope), sizes.c.at <= self._at)
        latest: datetime | None = self._connection.scalar(query)
        return latest

    def history(self) -> list[SizeSample]:
        query = select(sizes).where(owned(sizes, self._scope), sizes.c.at <= self._at)
        return [
            SizeSample(row.at, Job(row.job) if row.job else None, _STATS.validate_python(row.stats))
            for row in self._connection.execute(query.order_by(sizes.c.at, sizes.c.number))
        ]
