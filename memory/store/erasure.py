"""The queries that find and delete a user's text in every table."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, delete, select

from memory.core.check import Check, Expected
from memory.core.metadata import Metadata, strings_in
from memory.core.record import MemoryRecord
from memory.store.database.schema import changes, memories, metadata, refusals, traces
from memory.store.memories.conditions import labelled, owned
from memory.store.memories.queries import MemoryQueries
from memory.store.memories.rows import RECORD, in_batches
from memory.store.settings.checks import Checks

Test = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Outline:
    """A memory's words and links: enough to tell whether an erasure touches it, and cheap to read."""

    id: str
    text: str
    context: str | None
    wordings: list[str]
    rationale: str | None
    key: str | None
    supersedes: list[str]
    derived_from: list[str]
    metadata: Metadata
    state: str
    source_chunk: int | None
    is_card: bool


class Erasure(MemoryQueries):
    """It covers all the user's agents and tasks, and every status."""

    def outlines(self) -> dict[str, Outline]:
        c = memories.c
        query = select(c.id, c.text, c.context, c.wordings, c.rationale, c.key, c.supersedes, c.derived_from)
        query = query.add_columns(
            c.metadata, c.state, c.source_chunk, c.card.is_not(None).label("is_card")
        ).where(owned(memories, self._scope))
        return {row["id"]: Outline(**row) for row in self._connection.execute(query).mappings()}

    def past_versions(self, memory_ids: Sequence[str] | None = None) -> Iterator[MemoryRecord]:
        query = select(changes.c.before).where(owned(changes, self._scope), changes.c.before.is_not(None))
        if memory_ids is not None:
            query = query.where(changes.c.memory_id.in_(memory_ids))
        return map(RECORD.validate_python, self._connection.scalars(query))

    def holds(self, memory_id: str | None) -> bool:
        """Whether any table still mentions this memory. With None, whether any mentions this user."""
        if memory_id is None:
            queries = [select(table.c.user).where(owned(table, self._scope)) for table in _owned_tables()]
        else:
            queries = [
                select(column).where(owned(column.table, self._scope), column == memory_id)
                for column in (memories.c.id, changes.c.memory_id)
            ]
            # A card outlives the purge of its sources.
            on_a_card = labelled("derived_from", [memory_id])
            queries.append(select(memories.c.id).where(owned(memories, self._scope), on_a_card))
            if self.quoted_in_checks({memory_id}):
                return True
        return any(self._connection.scalar(query.limit(1)) for query in queries)

    def delete_traces(self, memory_ids: Set[str], *, asked: Test, said: Test) -> int:
        """Delete each trace whose query passes `asked`, or whose gate reason or notes pass `said`.

        So too one that found one of the memories by `where`, since that repeats its metadata.
        """
        query = select(traces.c.number, traces.c.body).where(owned(traces, self._scope))
        numbers = [
            number
            for number, body in self._connection.execute(query)
            if any(map(asked, (body["query"], *body["rewordings"])))
            or any(map(said, (body["gate"]["reason"], *body["degraded"])))
            or (
                body["filters"].get("where") and any(c["memory_id"] in memory_ids for c in body["candidates"])
            )
        ]
        return self._delete(traces, numbers)

    def quoted_in_checks(self, memory_ids: Set[str]) -> list[tuple[str, str]]:
        """The id and text of these memories as saved checks quote them. A check outlives a purge."""
        checks = Checks(self._connection, self._scope).of_the_user().values()
        named = (expected for check in checks for expected in (*check.needed, *check.must_not))
        return [(e.memory_id, e.text) for e in named if e.memory_id and e.memory_id in memory_ids]

    def delete_checks(self, memory_ids: Set[str], *, asked: Test, said: Test) -> int:
        """Delete the checks that name one of the memories or repeat its words.

        `asked` tests what a person typed, and `said` tests the text of a memory that the check names.
        """

        def tells(expected: Expected) -> bool:
            return expected.memory_id in memory_ids or (said if expected.memory_id else asked)(expected.text)

        def is_touched(check: Check) -> bool:
            typed = (check.question, *check.must_say)
            return any(map(asked, typed)) or any(map(tells, (*check.needed, *check.must_not)))

        checks = Checks(self._connection, self._scope)
        return checks.delete([id_ for id_, check in checks.of_the_user().items() if is_touched(check)])

    def delete_refusals(self, test: Test) -> int:
        query = select(refusals).where(owned(refusals, self._scope))
        numbers = [
            row.number
            for row in self._connection.execute(query)
            if any(map(test, (row.text, *strings_in((row.draft or {}).get("metadata", {})))))
        ]
        return self._delete(refusals, numbers)

    def delete_user(self) -> dict[str, int]:
        """Returns how many rows each table lost. Labels and vectors go with their memories."""
        return {table.name: self._delete_where(table, owned(table, self._scope)) for table in _owned_tables()}

    def _delete(self, table: Table, numbers: Sequence[int]) -> int:
        return sum(self._delete_where(table, table.c.number.in_(batch)) for batch in in_batches(numbers))

    def _delete_where(self, table: Table, condition: ColumnElement[bool]) -> int:
        return self._connection.execute(delete(table).where(condition)).rowcount


def _owned_tables() -> list[Table]:
    """Read from the schema, so that a new table cannot be forgotten."""
    return [table for table in reversed(metadata.sorted_tables) if "user" in table.c]
