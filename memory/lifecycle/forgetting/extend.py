"""Plans that keep chosen memories longer."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime, timedelta

from memory.core.plan import Plan
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.lifecycle.manual.bulk_actions import PUT_AWAY, plan_each
from memory.store.database.store import Transaction


def plan_extend(
    tx: Transaction, scope: Scope, at: datetime, *, memory_ids: Collection[str], by: timedelta
) -> Plan:
    """A memory that has expired, but has not been collected yet, is extended from now."""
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
    def extended(memory: MemoryRecord) -> MemoryRecord:
        return replace(memory, expires_at=memory.expires_at and later(memory.expires_at))

    return plan_each(tx, scope, at, memory_ids, reason=reason, change=extended, unless=PUT_AWAY)
