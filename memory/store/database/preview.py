"""A preview of the store after a plan. Only one reader sees it, and nothing is written."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Protocol

from sqlalchemy import Column, Connection, MetaData, Table, Text, insert

from memory.core.plan import Plan
from memory.store.database.schema import labels, memories
from memory.store.database.store import Store, Transaction
from memory.store.memories.rows import to_row
from memory.store.memories.writes import label_rows


class Readable(Protocol):
    def read(self) -> AbstractContextManager[Transaction]: ...


@dataclass(frozen=True, slots=True)
class AssumedStore:
    tx: Transaction

    def read(self) -> AbstractContextManager[Transaction]:
        return nullcontext(self.tx)


@contextmanager
def store_after(plan: Plan, store: Store) -> Iterator[AssumedStore]:
    """Lay the plan's rows over the real tables, with temporary views that only this connection sees.

    No writer waits for them. Every query runs unchanged, so a preview follows the same rules as the real
    thing.
    """
    planned = [change.after for change in plan.changes() if change.after]
    with store.read() as tx:
        try:
            touched = Table(
                "touched", MetaData(), Column("id", Text, primary_key=True), prefixes=["TEMPORARY"]
            )
            _fill(tx.connection, touched, [{"id": id_} for id_ in {c.memory.id for c in plan.changes()}])
            _shadow(tx.connection, memories, "id", [to_row(memory) for memory in planned])
            _shadow(
                tx.connection, labels, "memory_id", [row for memory in planned for row in label_rows(memory)]
            )
            yield AssumedStore(tx)
        finally:
            tx.connection.rollback()


def _shadow(connection: Connection, table: Table, id_column: str, rows: list[dict[str, Any]]) -> None:
    columns = (Column(column.name, column.type) for column in table.columns)
    planned = Table(f"planned_{table.name}", MetaData(), *columns, prefixes=["TEMPORARY"])
    _fill(connection, planned, rows)
    quote = connection.dialect.identifier_preparer.quote
    names = ", ".join(quote(column.name) for column in table.columns)
    real = f"{quote(connection.dialect.default_schema_name or '')}.{table.name}"
    connection.exec_driver_sql(
        f"CREATE TEMPORARY VIEW {table.name} AS "
        f"SELECT {names} FROM {real} WHERE {id_column} NOT IN (SELECT id FROM touched) "
        f"UNION ALL SELECT {names} FROM {planned.name}"
    )


def _fill(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    table.create(connection)
    if rows:
        connection.execute(insert(table), rows)
