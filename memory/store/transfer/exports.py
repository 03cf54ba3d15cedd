"""Queries for an export: memories, with their history and rejected proposals."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import false, func, or_, select

from memory.core.export_format import Portable, Rejection, Revision
from memory.core.plan import Job
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.trace import Filters
from memory.store.database.schema import changes, journal, memories, rejections
from memory.store.memories import conditions as where
from memory.store.memories.queries import MemoryQueries
from memory.store.memories.rows import RECORD, in_batches

_BATCH = 500


class Exports(MemoryQueries):
    def ids(self, statuses: Collection[Status], filters: Filters) -> list[str]:
        """In order of creation, so that a memory comes after those that it links to."""
        in_status = or_(false(), *(where.has_status(status, self._at) for status in statuses))
        matching = where.covered(self._scope), in_status, where.matches(filters, self._at)
        return sorted(self._connection.scalars(select(memories.c.id).where(*matching)))

    def memories(self, ids: Sequence[str]) -> Iterator[MemoryRecord]:
        for batch in in_batches(ids, _BATCH):
            yield from sorted(self._few(memories.c.id.in_(batch)), key=lambda memory: memory.id)

    def portables(self, ids: Sequence[str]) -> Iterator[Portable]:
        for batch in in_batches(ids, _BATCH):
            history, rejected = self._history(batch), self._rejections(batch)
            on_a_card = memories.c.id.in_(batch), memories.c.summarised_hash == memories.c.text_hash
            summarised = set(self._connection.scalars(select(memories.c.id).where(*on_a_card)))
            for memory in self.memories(batch):
                yield Portable(
                    memory=memory,
                    history=tuple(history[memory.id]),
                    rejections=tuple(rejected[memory.id]),
                    summarised=memory.id in summarised,
                )

    def _history(self, ids: Sequence[str]) -> dict[str, list[Revision]]:
        job = func.coalesce(journal.c.job, changes.c.job).label("made_by")
        query = (
            select(changes, job)
            .outerjoin(journal, journal.c.id == changes.c.journal_id)
            .where(where.owned(changes, self._scope), changes.c.memory_id.in_(ids))
            .where(changes.c.before.is_not(None))
        )
        history = defaultdict(list)
        for row in self._connection.execute(query.order_by(changes.c.number)):
            before = RECORD.validate_python(row.before)
            if _covers(self._scope, before.scope):  # It may have been moved here from another task.
                history[row.memory_id].append(
                    Revision(
                        at=row.at,
                        job=row.made_by and Job(row.made_by),
                        undone=row.undone,
                        before=before,
                        version_after=row.version_after,
                    )
                )
        return history

    def _rejections(self, ids: Sequence[str]) -> dict[str, list[Rejection]]:
        query = select(rejections).where(
            where.owned(rejections, self._scope), rejections.c.second_id.in_(ids)
        )
        rejected = defaultdict(list)
        for row in self._connection.execute(query.order_by(rejections.c.first_id, rejections.c.job)):
            rejected[row.second_id].append(Rejection(Job(row.job), row.first_id))
        return rejected


def _covers(named: Scope, other: Scope) -> bool:
    pairs = (named.task, other.task), (named.agent, other.agent)
    return all(None in pair or pair[0] == pair[1] for pair in pairs)
