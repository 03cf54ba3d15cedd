"""Finds the memories on which a job was undone, so that the scheduler does not repeat the job."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from memory.core.plan import Job
from memory.core.scope import Scope
from memory.store.conditions import owned
from memory.store.schema import changes, journal, memories


def taken_back(connection: Connection, owner: Scope, jobs: Collection[Job]) -> set[str]:
    """The memories that an undo of one of these jobs put back, and that have not changed since.

    A memory drops out when the job's entry is pruned from the journal.
    """
    entries = select(journal.c.id).where(owned(journal, owner), journal.c.job.in_(jobs))
    unchanged = (memories.c.id == changes.c.memory_id) & (memories.c.version == changes.c.version_before)
    query = select(changes.c.memory_id).join(memories, unchanged)
    return set(connection.scalars(query.where(changes.c.journal_id.in_(entries), changes.c.undone)))
