"""Plans the permanent removal of old trash and old superseded versions."""

from datetime import datetime

from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import Status
from memory.core.scope import Scope
from memory.store.retention import Retention
from memory.store.store import Transaction


def plan_purge(tx: Transaction, scope: Scope, at: datetime, *, everything: bool = False) -> Plan:
    """With `everything`, the whole trash goes, however new. Superseded versions still go only when old."""
    retention, policy = Retention(tx.connection, scope, at), tx.policy
    due = {
        "Purged from the trash": retention.retired(
            Status.TRASHED, by=None if everything else at - policy.trash_kept
        ),
        "Purged from the history": retention.retired(Status.SUPERSEDED, by=at - policy.history_kept),
    }
    groups = [Group(reason, (Change(memory, None),)) for reason, old in due.items() for memory in old]
    return tx.plan(Job.PURGE, groups, scope, at)
