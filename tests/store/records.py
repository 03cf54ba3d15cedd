"""Memories made by hand, and a short way to put them in a store."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from memory import Factuality, Kind, Scope, Tier
from memory.core.plan import Change, Group, Job
from memory.core.record import MemoryRecord, Source, new_id
from memory.store.database.schema import labels, memories, vectors
from memory.writing.apply import commit
from tests.conftest import START

MINA = Scope(tenant="acme", user="mina")
DAY = timedelta(days=1)


def record(text="A memory", **values):
    defaults = {
        "id": new_id(),
        "scope": MINA,
        "kind": Kind.FACT,
        "tier": Tier.LONG,
        "factuality": Factuality.OBSERVED,
        "source": Source(),
        "occurred_at": START,
        "stored_at": START,
        "expires_at": START + 90 * DAY,
        "importance": 0.5,
        "confidence": 0.9,
        "quality": 0.8,
    }
    return MemoryRecord(text=text, **defaults | values)


def write(store, *changes, job=Job.REMEMBER, vectors=None):
    """Commit each change as a group of its own, and return the journal entry's id."""
    groups = [Group("By hand", (change,)) for change in changes]
    with store.write() as tx:
        return commit(tx, job, groups, scope=changes[0].memory.scope, now=START, vectors=vectors)


def put(store, *new, vectors=None):
    """Store the memories, and return them with their versions."""
    write(store, *map(Change.create, new), vectors=vectors)
    with store.read() as tx:
        first = tx.feed.end().number - len(new) + 1
    return [replace(memory, version=version) for version, memory in enumerate(new, start=first)]


def texts(found):
    return [memory.text for memory in found]


def contents(store):
    """Every row that holds a memory or a part of one, but for the mark that an undo leaves on purpose."""
    mark = memories.c.summarised_hash
    with store.read() as tx:
        return [
            tx.connection.execute(
                select(*(c for c in table.c if c is not mark)).order_by(*table.primary_key)
            ).all()
            for table in (memories, labels, vectors)
        ]


def pending(report):
    """What an erasure left, but for the note that every one on PostgreSQL carries."""
    return [note for note in report.pending if not note.startswith("PostgreSQL")]
