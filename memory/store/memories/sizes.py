"""Totals, now and over time. All of them are summed in SQL."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from pydantic import TypeAdapter
from sqlalchemy import Connection, and_, func, insert, select, true

from memory.core.plan import Job
from memory.core.record import Status, Tier
from memory.core.scope import Scope
from memory.core.stats import Size, Stats
from memory.store.database.schema import memories, sizes
from memory.store.memories.conditions import Condition, covered, covered_among_few, has_status, owned
from memory.store.memories.queries import CURRENT
from memory.store.memories.rows import in_batches, owner_columns

Totals = dict[tuple[Status, Tier], Size]  # By stored state, in which expired memories are still live.

_STATS = TypeAdapter(Stats)
# Always true, but it lets the index seek by expiry within each tier.
_EACH_TIER = memories.c.tier.in_(list(Tier))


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
        return _stats(self._totals(), self._totals(_EACH_TIER, self._expired))

    def stats_after(self, planned: "Sizes", touched: Sequence[str]) -> Stats:
        """The stats with the `touched` memories as `planned` has them.

        Only those rows are counted again, since summing all of a preview's rows would need a sort.
        """
        held, expired = self._totals(), self._totals(_EACH_TIER, self._expired)
        for batch in in_batches(touched):
            for totals, wanted in ((held, true()), (expired, self._expired)):
                old, new = (side._totals(wanted, among=batch) for side in (self, planned))
                for group in {*old, *new}:
                    totals[group] += new[group] - old[group]
        return _stats(held, expired)

    def expiring(self, edges: Sequence[datetime]) -> dict[tuple[int, Tier], Size]:
        """The size of each tier that expires in each period, keyed by the period's number and the tier.

        Period n ends at `edges[n]`. One more period holds what expires after the last edge, or never.
        """
        expiry = memories.c.expires_at
        periods = [
            (0, expiry <= edges[0]),
            *((n, and_(expiry > start, expiry <= end)) for n, (start, end) in enumerate(pairwise(edges), 1)),
            (len(edges), expiry > edges[-1]),
            (len(edges), expiry.is_(None)),
        ]
        found: dict[tuple[int, Tier], Size] = defaultdict(Size)
        for number, period in periods:
            for (_, tier), size in self._totals(CURRENT, _EACH_TIER, period).items():
                found[number, tier] += size
        return dict(found)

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

    @property
    def _expired(self) -> Condition:
        return has_status(Status.EXPIRED, self._at)

    def _totals(self, *conditions: Condition, among: Sequence[str] = ()) -> Totals:
        groups = memories.c.state, memories.c.tier  # The order of an index, so nothing is sorted.
        query = select(*groups, func.count(), func.sum(memories.c.tokens), func.sum(memories.c.bytes))
        whose = (
            (covered_among_few(self._scope), memories.c.id.in_(among)) if among else (covered(self._scope),)
        )
        rows = self._connection.execute(query.where(*whose, *conditions).group_by(*groups))
        return defaultdict(Size, {(Status(state), Tier(tier)): Size(*size) for state, tier, *size in rows})


def _stats(held: Totals, expired: Totals) -> Stats:
    def count(status: Status) -> int:
        return sum(held[status, tier].count for tier in Tier)

    return Stats(
        tiers={tier: held[Status.LIVE, tier] - expired[Status.LIVE, tier] for tier in Tier},
        awaiting_gc=sum(expired.values(), Size()),
        superseded=count(Status.SUPERSEDED),
        archived=count(Status.ARCHIVED),
        trashed=count(Status.TRASHED),
    )
