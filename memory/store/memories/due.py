"""Which users a background job has reason to visit. These queries cross tenants, and read no text."""

import hashlib
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Select, Table, func, select, union_all

from memory.core.policy import Policy
from memory.core.record import Status, Tier
from memory.core.scope import Scope
from memory.store.database.schema import ANYONES_LIVE, ANYONES_RETIRED, changes, memories, turns, workspace
from memory.store.memories.conditions import has_status
from memory.store.settings.job_runs import Runs, Seen
from memory.store.settings.workspace import Settings


class Due:
    def __init__(self, connection: Connection, at: datetime) -> None:
        self._connection = connection
        self._at = at

    def seen_by(self, job: str) -> Seen | None:
        run = Runs(self._connection).latest().get(job)
        return run.seen if run else None

    def seen_after(self, earlier: Seen | None, *, but_for: timedelta) -> Seen:
        """How far a run that begins now will have looked, leaving out the latest `but_for`."""
        until = self._at - but_for
        unseen = changes.c.number > (earlier.change if earlier else 0)
        recent = select(func.min(changes.c.number)).where(unseen, changes.c.at > until).scalar_subquery()
        change = self._connection.execute(
            select(func.coalesce(recent - 1, workspace.c.last_change))
        ).scalar_one()
        return Seen(until, change, self._policy_digest)

    def active(self, job: str) -> list[Scope]:
        """Those who wrote, chatted or had a memory expire since the job looked. Under a new policy, all."""
        seen = self.seen_by(job)
        if seen is None or seen.policy != self._policy_digest or seen.at > self._at:
            return Settings(self._connection).owners()
        expiry = memories.c.expires_at
        return self._owners(
            _of(changes).where(changes.c.number > seen.change),
            _of(turns).where(turns.c.at > seen.at),
            _of(memories).where(ANYONES_LIVE, expiry > seen.at, expiry <= self._at),
        )

    def with_garbage(self) -> list[Scope]:
        """Those who have something expired or due to be purged, or who are over the size budget."""
        policy, c = self._policy, memories.c
        kept = {Status.TRASHED: policy.trash_kept, Status.SUPERSEDED: policy.history_kept}
        queries = [
            _of(memories).where(ANYONES_LIVE, c.expires_at <= self._at),
            *(
                _of(memories).where(
                    ANYONES_RETIRED, c.state == status.value, c.retired_at <= self._at - period
                )
                for status, period in kept.items()
            ),
        ]
        if policy.size_budget is not None:
            live = _of(memories).where(has_status(Status.LIVE, self._at)).group_by(c.tenant, c.user)
            queries.append(live.having(func.sum(c.tokens) > policy.size_budget))
        return self._owners(*queries)

    def often_cited(self) -> list[Scope]:
        policy, c = self._policy, memories.c
        cited = _of(memories).where(c.references >= policy.promotion_references, c.tier != Tier.LONG)
        return self._owners(cited.where(has_status(Status.LIVE, self._at)))

    @cached_property
    def _policy(self) -> Policy:
        return Settings(self._connection).read().policy

    @property
    def _policy_digest(self) -> str:
        return hashlib.sha256(self._policy.model_dump_json().encode()).hexdigest()[:16]

    def _owners(self, *queries: Select[Any, Any]) -> list[Scope]:
        # With UNION, SQLite would read a whole index that is in the order of its owners.
        found = union_all(*queries).subquery()
        rows = self._connection.execute(select(found).distinct())
        return [Scope(tenant=tenant, user=user) for tenant, user in sorted(rows)]


def _of(table: Table) -> Select[Any, Any]:
    return select(table.c.tenant, table.c.user)
