"""Stores the history and rejected proposals that come with an imported Memloupe export."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import insert, select, update

from memory.core.export_format import Portable, Rejection
from memory.store.database.schema import changes, memories, rejections
from memory.store.memories import conditions as where
from memory.store.memories.queries import MemoryQueries
from memory.store.memories.rows import RECORD, in_batches, owner_columns
from memory.store.memories.writes import Changes


class Restores(MemoryQueries):
    def held(self, ids: Sequence[str]) -> dict[str, int]:
        """The version of each of these that this user has."""
        query = select(memories.c.id, memories.c.version).where(where.owned_among_few(self._scope))
        found = (self._connection.execute(query.where(memories.c.id.in_(batch))) for batch in in_batches(ids))
        return {id_: version for rows in found for id_, version in rows}

    def held_by_others(self, ids: Sequence[str]) -> bool:
        """Whether another user has one of these ids, which are unique in the store. It never says who."""
        query = select(memories.c.id).where(~where.owned_among_few(self._scope)).limit(1)
        return any(self._connection.scalar(query.where(memories.c.id.in_(b))) for b in in_batches(ids))

    def add_history(self, written: Sequence[Portable]) -> None:
        """Store the earlier versions, renumbered, since a version is a change number in one store."""
        written = [portable for portable in written if portable.history]
        if not written:
            return
        current = self.held([portable.memory.id for portable in written])
        number = Changes(self._connection).take_numbers(sum(len(p.history) for p in written))
        rows = []
        for portable in written:
            memory = portable.memory
            versions = {r.before.version: number + n for n, r in enumerate(portable.history)}
            versions[memory.version] = current[memory.id]
            for revision in portable.history:
                before = replace(revision.before, version=versions[revision.before.version])
                rows.append(
                    {
                        "number": number,
                        "group": number,
                        **owner_columns(self._scope),
                        "memory_id": memory.id,
                        "at": revision.at,
                        "job": revision.job,
                        "undone": revision.undone,
                        "reindex": False,
                        "version_before": before.version,
                        "version_after": versions.get(revision.version_after or -1),
                        "before": RECORD.dump_python(before, mode="json"),
                    }
                )
                number += 1
        self._connection.execute(insert(changes), rows)

    def mark_summarised(self, ids: Sequence[str], *, summarised: bool) -> None:
        mark = update(memories).values(summarised_hash=memories.c.text_hash if summarised else None)
        for batch in in_batches(ids):
            self._connection.execute(mark.where(where.owned_among_few(self._scope), memories.c.id.in_(batch)))

    def add_rejections(self, rejected: Sequence[tuple[str, Rejection]], journal_id: str) -> None:
        """Store rejections for memories just written. One is dropped if its other memory is not here."""
        here = self.held(list({id_ for own, rejection in rejected for id_ in (own, rejection.other_id)}))
        common = {**owner_columns(self._scope), "journal_id": journal_id}
        rows = [
            {"first_id": rejection.other_id, "second_id": own, "job": rejection.job, **common}
            for own, rejection in dict.fromkeys(rejected)
            if own in here and rejection.other_id in here
        ]
        if rows:
            self._connection.execute(insert(rejections), rows)
