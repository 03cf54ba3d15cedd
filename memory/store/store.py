"""Connections and transactions."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Self

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, select
from sqlalchemy.exc import DatabaseError, IntegrityError, ProgrammingError

from memory.core.errors import StoreError
from memory.core.plan import Group, Job, Plan
from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.store.changes import Changes
from memory.store.feed import Feed
from memory.store.journal import Journal
from memory.store.memories import Memories
from memory.store.migrate import is_current, upgrade
from memory.store.pairs import Pairs
from memory.store.review import ReviewQueries
from memory.store.schema import workspace
from memory.store.settings import Settings
from memory.store.sizes import Sizes
from memory.store.traces import Traces
from memory.store.turns import Turns

DATABASE_FILE = "memloupe.db"
_LOCK_WAIT_SECONDS = 60
_READER_WAIT_SECONDS = 2  # Writers wait while the log is being truncated.
_EMBEDDER = select(workspace.c.embedder)


@dataclass(frozen=True, slots=True)
class Transaction:
    """One consistent view of the store. Keep it short, and call no model inside it."""

    connection: Connection

    def memories(self, scope: Scope, at: datetime) -> Memories:
        return Memories(self.connection, scope, at)

    def sizes(self, scope: Scope, at: datetime) -> Sizes:
        return Sizes(self.connection, scope, at)

    def review(self, scope: Scope, at: datetime) -> ReviewQueries:
        return ReviewQueries(self.connection, scope, at)

    def journal(self, scope: Scope) -> Journal:
        return Journal(self.connection, scope)

    def traces(self, scope: Scope) -> Traces:
        return Traces(self.connection, scope)

    def turns(self, scope: Scope) -> Turns:
        return Turns(self.connection, scope)

    @property
    def policy(self) -> Policy:
        return self.settings.read().policy

    def plan(self, job: Job, groups: Iterable[Group], scope: Scope, at: datetime) -> Plan:
        store_id = self.settings.read().store_id
        return Plan(job=job, scope=scope, groups=tuple(groups), store_id=store_id, made_for=at)

    @property
    def changes(self) -> Changes:
        return Changes(self.connection)

    @property
    def feed(self) -> Feed:
        return Feed(self.connection)

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.connection)

    @property
    def settings(self) -> Settings:
        return Settings(self.connection)


class Store:
    def __init__(self, url: URL) -> None:
        self._sqlite = url.get_backend_name() == "sqlite"
        self._name = str(url.database) if self._sqlite else url.render_as_string(hide_password=True)
        self._closed = False
        self._embedder: str | None = None
        self._engine = create_engine(
            url,
            hide_parameters=True,  # They are users' text.
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            max_overflow=-1,
            connect_args={"timeout": _LOCK_WAIT_SECONDS} if self._sqlite else {},
        )
        if self._sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
        try:
            self._migrate()
        except StoreError:
            self.close()
            raise

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Switching a new file to WAL fails at once if another process is doing the same.
            with FileLock(folder / "open.lock"):
                return cls(URL.create("sqlite", database=str(folder / DATABASE_FILE)))
        except OSError as error:
            raise StoreError(
                f"{folder} cannot be used as a data folder: {error.strerror}. Choose another with --data-dir."
            ) from error

    def bind(self, embedder: str) -> None:
        """From now on, refuse to work with a store whose vectors are another embedder's."""
        self._embedder = embedder

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self._transaction(writing=False) as connection:
            self._check_embedder(connection.scalar(_EMBEDDER))
            yield Transaction(connection)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Writers take turns, so what one has read still holds when it writes."""
        with self._transaction(writing=True) as connection:
            self._check_embedder(connection.scalar(_EMBEDDER.with_for_update()))
            yield Transaction(connection)

    def policy(self) -> Policy:
        with self.read() as tx:
            return tx.policy

    def free_share(self) -> float:
        """How much of the file holds nothing. PostgreSQL looks after its own files, here and below."""
        if not self._sqlite:
            return 0.0
        with self._connect() as connection:
            query = "SELECT 1.0 * freelist_count / page_count FROM pragma_freelist_count, pragma_page_count"
            return float(connection.exec_driver_sql(query).scalar_one())

    def vacuum(self) -> None:
        """Rewrite the file without its free pages. The old pages stay until the log is truncated."""
        if self._sqlite:
            with self._connect() as connection:
                connection.exec_driver_sql("VACUUM")

    def truncate_log(self) -> bool:
        """Empty the write-ahead log. Returns False if a reader still needs it."""
        if not self._sqlite:
            return True
        with self._connect() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_READER_WAIT_SECONDS * 1000}")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_LOCK_WAIT_SECONDS * 1000}")

    def close(self) -> None:
        self._closed = True
        self._engine.dispose()

    def _check_embedder(self, recorded: str | None) -> None:
        if self._embedder and recorded != self._embedder:
            raise StoreError(
                f"{self._name} was re-embedded with {recorded} while this process used {self._embedder}. "
                "Restart it."
            )

    def _migrate(self) -> None:
        with self._transaction(writing=False) as connection:
            if is_current(connection, self._name):
                return
        with self._transaction(writing=True) as connection:
            upgrade(connection)

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        with self._connect() as connection:
            if self._sqlite:
                # A transaction that reads and then writes fails at once under contention, unless it
                # takes the lock when it begins.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            elif not writing:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection
            connection.commit()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        if self._closed:
            raise StoreError("This workspace has been closed. Open it again with Engine.open.")
        try:
            with self._engine.connect() as connection:
                yield connection
        except (IntegrityError, ProgrammingError):
            raise  # Our fault, not the user's.
        except DatabaseError as error:
            raise StoreError(
                f"The database {self._name} failed: {error.orig}. Nothing was changed. Check that it is a "
                "Memloupe store, that it can be written, and that its disk has room."
            ) from error


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # The driver would otherwise begin transactions on its own.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
