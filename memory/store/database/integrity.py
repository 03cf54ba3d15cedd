"""Size, schema version and integrity checks for the doctor, on SQLite and PostgreSQL."""

from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, exists, func, select, update

from memory.store.database.schema import memories, vectors, workspace


class Inspection:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sqlite = connection.dialect.name == "sqlite"

    def size(self) -> int:
        """In bytes."""
        query = (
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            if self._sqlite
            else "SELECT pg_database_size(current_database())"
        )
        return int(self._connection.exec_driver_sql(query).scalar_one())

    def schema(self) -> str:
        return str(MigrationContext.configure(self._connection).get_current_revision())

    def damage(self) -> str | None:
        """The first fault found. PostgreSQL checks its own pages and references."""
        if self._sqlite:
            verdict = self._connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
            if verdict != "ok":
                return " ".join(verdict.split())
            if orphan := self._connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                return f"a row of {orphan.table} belongs to no row of {orphan.parent}"
        unlisted = ~exists().where(vectors.c.memory_id == memories.c.id)
        if count := self._connection.scalar(select(func.count()).select_from(memories).where(unlisted)):
            return f"the table of vectors lacks {count:,} of the memories"
        return None

    def touch(self) -> None:
        """Test that the database can be written, without changing anything."""
        for step in (1, -1):  # SQLite skips a write of the value that is already there.
            self._connection.execute(update(workspace).values(index_epoch=workspace.c.index_epoch + step))
