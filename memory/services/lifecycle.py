"""When memories expire, how the collection grows, and the jobs that run by themselves."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from memory.analysis.forecast import Forecast, forecast, mass_expiry
from memory.core.record import Kind, MemoryRecord, Status, Tier
from memory.core.scope import Scope
from memory.core.stats import Size
from memory.core.trace import Filters
from memory.scheduler import HOUSEKEEPING, JobStatus, Scheduler
from memory.services.base import Service
from memory.services.cache import coarse
from memory.store.database.store import Transaction
from memory.store.memories.retention import Lifetimes
from memory.store.memories.sizes import SizeSample

Period = tuple[datetime | None, datetime]  # With no start, it includes what has expired already.

_CARDS = Filters(kinds=(Kind.SUMMARY,))


class LifecycleService(Service):
    def expiring(
        self, period: Period, scope: Scope, at: datetime, *, limit: int, offset: int = 0
    ) -> list[MemoryRecord]:
        """The memories that expire in the period, the soonest first."""

        def query(tx: Transaction) -> list[MemoryRecord]:
            return Lifetimes(tx.connection, scope, at).ending(*period, limit=limit, offset=offset)

        return self._cached(("expiring", period, limit, offset), scope, at, query)

    def ids_expiring(self, period: Period, scope: Scope, at: datetime) -> list[str]:
        return self._cached(
            ("ids", period), scope, at, lambda tx: Lifetimes(tx.connection, scope, at).ids_ending(*period)
        )

    def count_expiring(self, period: Period, scope: Scope, at: datetime) -> int:
        return self._cached(
            ("count", period), scope, at, lambda tx: Lifetimes(tx.connection, scope, at).count_ending(*period)
        )

    def count_expiring_within(self, length: timedelta, scope: Scope, at: datetime) -> int:
        """Not cached, since the period moves with the clock."""
        with self._store.read() as tx:
            return Lifetimes(tx.connection, scope, at).count_ending(at, at + length)

    def expiry_histogram(
        self, edges: Sequence[datetime], scope: Scope, at: datetime
    ) -> dict[tuple[int, Tier], Size]:
        """How much of each tier expires before each edge and after the one before it, to ten minutes."""
        key = "histogram", list(map(coarse, edges))
        return self._cached(key, scope, at, lambda tx: tx.sizes(scope, at).expiring(edges))

    def next_to_expire(self, scope: Scope, at: datetime, *, limit: int) -> list[MemoryRecord]:
        with self._store.read() as tx:
            return tx.memories(scope, at).next_to_expire(limit)

    def last_expiry(self, scope: Scope, at: datetime) -> datetime | None:
        return self._cached("last", scope, at, lambda tx: Lifetimes(tx.connection, scope, at).last_expiry())

    def mass_expiry(self, scope: Scope, at: datetime) -> tuple[int, timedelta] | None:
        """If many long memories are about to expire together: how many, and within what time."""
        with self._store.read() as tx:
            return mass_expiry(tx, scope, at)

    def renewals(self, ids: Collection[str], scope: Scope, at: datetime) -> list[tuple[str, datetime]]:
        """Each time that a citation renewed one of these memories."""
        with self._store.read() as tx:
            return Lifetimes(tx.connection, scope, at).renewals(ids)

    def size_history(self, scope: Scope, at: datetime) -> list[SizeSample]:
        """Of all the user's tasks."""
        with self._store.read() as tx:
            return tx.sizes(scope.owner, at).history()

    def size_forecast(self, scope: Scope, start: datetime, end: datetime) -> Forecast:
        """Of all the user's tasks, if nothing is added, cited or pinned."""
        owner = scope.owner
        return self._cached(("forecast", end), owner, start, lambda tx: forecast(tx, owner, start, end))

    def count_cards(self, scope: Scope, at: datetime) -> int:
        return self._cached(
            "cards", scope, at, lambda tx: tx.memories(scope, at).count([Status.LIVE], _CARDS)
        )

    def cards(
        self, scope: Scope, at: datetime, *, limit: int, offset: int
    ) -> tuple[list[MemoryRecord], dict[str, MemoryRecord]]:
        """A page of the live summary cards, and their sources by id."""

        def query(tx: Transaction) -> tuple[list[MemoryRecord], dict[str, MemoryRecord]]:
            memories = tx.memories(scope, at)
            cards = memories.find([Status.LIVE], _CARDS, limit=limit, offset=offset)
            return cards, memories.by_id(source for card in cards for source in card.derived_from)

        return self._cached(("cards", limit, offset), scope, at, query)

    def retired(self, status: Status, scope: Scope, *, limit: int, offset: int) -> list[MemoryRecord]:
        """A page of the trash, the archive or the superseded memories, the latest to arrive first."""
        now = self._moment()

        def query(tx: Transaction) -> list[MemoryRecord]:
            return tx.memories(scope, now).latest_retired(status, limit=limit, offset=offset)

        return self._cached(("retired", status, limit, offset), scope, now, query)

    def scheduled_jobs(self) -> list[JobStatus]:
        return Scheduler(self._workspace).status()

    def keep_house(self) -> None:
        """Drop old logs and compact the database, if that is due."""
        Scheduler(self._workspace, [HOUSEKEEPING]).run_due()
