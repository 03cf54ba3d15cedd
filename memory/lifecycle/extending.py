"""Plans that keep chosen memories longer."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from memory.core.plan import Change, Group, Job, Plan
from memory.core.scope import Scope
from memory.store.store import Transaction


def plan_extend(
    tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Collection[str], by: timedelta
) -> Plan:
    """One that has expired, and has not been collected yet, is extended from now."""
    return _plan(tx, scope, at, memory_ids, "Extended", lambda expires_at: max(expires_at, at) + by)


def plan_pin(tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Collection[str]) -> Plan:
    return _plan(tx, scope, at, memory_ids, "Pinned", lambda _: None)


def _plan(
    tx: Transaction,
    scope: Scope,
    at: datetime,
    memory_ids: Collection[str],
    reason: str,
    later: Callable[[datetime], datetime | None],
) -> Plan:
    groups = [
        Group(reason, (Change.edit(memory, expires_at=later(memory.expires_at)),))
        for memory in tx.memories(scope, at).by_id(memory_ids).values()
        if memory.expires_at and memory.retired_at is None
    ]
    return tx.plan(Job.EDIT, groups, scope, at)
