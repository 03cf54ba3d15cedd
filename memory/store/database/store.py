"""The store and its transactions."""

import errno
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock
from sqlalchemy import URL, Connection, select
from sqlalchemy.exc import DatabaseError, IntegrityError, ProgrammingError

from memory.core.errors import StoreError
from memory.core.plan import Group, Job, Plan
from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.store.database.connections import LOCK_WAIT_SECONDS, postgresql_engine, sqlite_engine
from memory.store.database.locks import advisory_lock, file_lock
from memory.store.database.migrate import is_current, upgrade
from memory.store.database.schema import metadata, workspace
from memory.store.database.writer_queue import WriterQueue
from memory.store.logs.journal import Journal
from memory.store.logs.trace_queue import TraceQueue
from memory.store.logs.traces import Traces
from memory.store.logs.turns import Turns
from memory.store.memories.index_feed import Feed
from memory.store.memories.reads import Memories
from memory.store.memories.review import ReviewQueries
from memory.store.memories.similar_pairs import Pairs
from memory.store.memories.sizes import Sizes
from memory.store.memories.writes import Changes
from memory.store.settings.workspace import Settings

DATABASE_FILE = "memloupe.db"
UNFINISHED = "unfinished-"  # How the folder is named in which a backup waits until it is whole.
NOTHING_CHANGED = "Nothing was changed."
_READER_WAIT_MS, _TRUNCATION_TRIES = 100, 15  # Writers wait during a try, and go on between two.
_INSUFFICIENT_PRIVILEGE = "42501"
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_WRITE_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
_READ_FAULTS = ("SQLITE_IOERR_READ", "SQLITE_IOERR_SHORT_READ")
_RESTORE = "Restore a backup into a new folder: memloupe restore BACKUP --data-dir FOLDER"
_EMBEDDER = select(workspace.c.embedder)

log = logging.getLogger(__name__)


class ReembeddedError(StoreError):
    """Another process changed the embedder. Opening the workspace again takes up the new one."""


@dataclass(frozen=True, slots=True)
class Transaction:
    """One consistent view of the store. Keep it short, and call no model inside it."""

    connection: Connection
    unwritten: Mapping[str, Trace] = field(default_factory=dict)

    def memories(self, scope: Scope, at: datetime) -> Memories:
        return Memories(self.connection, scope, at)

    def sizes(self, scope: Scope, at: datetime) -> Sizes:
        return Sizes(self.connection, scope, at)

    def review(self, scope: Scope, at: datetime) -> ReviewQueries:
        return ReviewQueries(self.connection, scope, at)

    def journal(self, scope: Scope) -> Journal:
        return Journal(self.connection, scope)

    def traces(self, scope: Scope) -> Traces:
        return Traces(self.connection, scope, self.unwritten)

    def turns(self, scope: Scope) -> Turns:
        return Turns(self.connection, scope, self.unwritten)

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
    def __init__(self, url: URL, *, name: str | None = None) -> None:
        self._sqlite = url.get_backend_name() == "sqlite"
        self.file = Path(str(url.database)) if self._sqlite else None
        # A password may also be in the query.
        self.name = name or str(self.file or url.set(drivername="postgresql", query={}).render_as_string())
        self._writers = self.file and WriterQueue(self.file.with_name("locks"), LOCK_WAIT_SECONDS)
        self._closed = False
        self._traces = TraceQueue(self._flush_traces)
        self._embedder: str | None = None
        self._engine = sqlite_engine(url) if self._sqlite else postgresql_engine(url)
        try:
            self._migrate()
        except StoreError:
            self.close()
            raise

    @classmethod
    def in_folder(cls, folder: Path, *, name: str | None = None) -> Self:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Switching a new file to WAL fails at once if another process is doing the same.
            with FileLock(folder / "open.lock"):
                return cls._in_file(folder / DATABASE_FILE, name)
        except OSError as error:
            raise StoreError(
                f"{folder} cannot be used as a data folder: {error.strerror}. Choose another with --data-dir."
            ) from error

    @classmethod
    def _in_file(cls, file: Path, name: str | None) -> Self:
        """SQLite takes an empty file for a new database, which would hide that a store was lost."""
        if not file.exists():
            check_no_unfinished_backup(file.parent)
        elif not file.stat().st_size:
            raise StoreError(
                f"The database {name or file} is damaged: its file is empty. "
                f"To start afresh, delete it. {_RESTORE}"
            )
        try:
            return cls(URL.create("sqlite", database=str(file)), name=name)
        except StoreError:
            if file.exists() and not file.stat().st_size:  # It was made just now, on a full disk.
                file.unlink()
            raise

    def bind(self, embedder: str) -> None:
        """From now on, fail if another process changes the store's embedder."""
        self._embedder = embedder

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        unwritten = self._traces.waiting  # Before the snapshot, so that each trace is in one or the other.
        with self._transaction(writing=False) as connection:
            self._check_embedder(connection.scalar(_EMBEDDER))
            yield Transaction(connection, unwritten)

    def read_logs(self) -> AbstractContextManager[Transaction]:
        """`read` for whatever searches or counts traces. It first writes those that this process holds."""
        self._flush_traces()
        return self.read()

    def log(self, trace: Trace) -> None:
        self._traces.add(trace)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Writers take turns, so what one has read still holds when it writes."""
        with ExitStack() as until_committed, self._transaction(writing=True) as connection:
            self._check_embedder(connection.scalar(_EMBEDDER.with_for_update()))
            until_committed.enter_context(self._traces.written_by(connection))
            yield Transaction(connection)

    @contextmanager
    def exclusive(self, name: str, *, wait: float = 0) -> Iterator[bool]:
        """Try to take a named lock, and yield whether it was taken. It blocks no reader or writer."""
        if self.file:
            with file_lock(self.file.with_name("locks"), name, wait) as taken:
                yield taken
        else:
            with self._connect() as connection:
                yield advisory_lock(connection, name, wait)

    def policy(self) -> Policy:
        with self.read() as tx:
            return tx.policy

    def free_share(self) -> float:
        """The share of a SQLite file that is free pages. Zero on PostgreSQL, which manages its own."""
        if not self._sqlite:
            return 0.0
        with self._connect() as connection:
            query = "SELECT 1.0 * freelist_count / page_count FROM pragma_freelist_count, pragma_page_count"
            return float(connection.exec_driver_sql(query).scalar_one())

    def vacuum(self) -> None:
        """SQLite rewrites its file, and keeps the old pages until the log is truncated.

        PostgreSQL frees the rows for reuse. Rewriting its tables would stop every replica meanwhile.
        """
        with self._connect() as connection:
            if self._sqlite:
                with self._turn():
                    connection.exec_driver_sql("VACUUM")
            else:
                tables = ", ".join(metadata.tables)
                connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql(f"VACUUM {tables}")

    def copy_file(self, target: Path) -> None:
        """A consistent copy of a SQLite store, without its free pages. Raises OSError if the target fails."""
        self._flush_traces()
        with self._connect() as connection:
            try:
                connection.exec_driver_sql("VACUUM INTO ?", (str(target),))
            except DatabaseError as error:
                if _is_among(error, _WRITE_FAULTS) and not _is_among(error, _READ_FAULTS):
                    raise OSError(errno.EIO, str(error.orig)) from error
                raise

    def truncate_log(self) -> bool:
        """Empty the write-ahead log. Returns False if a reader still needs it."""
        if not self._sqlite:
            return True
        with self._connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")  # The copying, which blocks no one.
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_READER_WAIT_MS}")
            try:
                return any(self._truncates(connection) for _ in range(_TRUNCATION_TRIES))
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")

    def close(self) -> None:
        self._flush_traces()
        self._closed = True
        self._engine.dispose()

    def _flush_traces(self) -> None:
        """An answer is worth more than its record, so failing to store one fails nothing."""
        try:
            if self._traces.waiting:
                with self.write():
                    pass
        except StoreError as error:
            if self._traces.drop():  # Closing may have stored them meanwhile.
                log.warning("A trace was not stored: %s", error)

    def _check_embedder(self, recorded: str | None) -> None:
        if self._embedder and recorded != self._embedder:
            raise ReembeddedError(
                f"{self.name} was re-embedded with {recorded} while this process used {self._embedder}. "
                "Restart it."
            )

    def _migrate(self) -> None:
        with self._transaction(writing=False) as connection:
            if is_current(connection, self.name):
                return
        with self._transaction(writing=True) as connection:
            upgrade(connection)

    def _truncates(self, connection: Connection) -> bool:
        with self._turn():
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy

    def _turn(self) -> AbstractContextManager[None]:
        """PostgreSQL keeps a queue of its own."""
        return self._writers.turn() if self._writers else nullcontext()

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        with self._turn() if writing else nullcontext(), self._connect() as connection:
            if self._sqlite:
                # A transaction that reads and then writes fails at once under contention, unless it
                # takes the lock when it begins.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            elif writing:  # A frozen replica must not hold the others up for ever.
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'")
            else:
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
        except DatabaseError as error:
            denied = getattr(error.orig, "sqlstate", None) == _INSUFFICIENT_PRIVILEGE
            if isinstance(error, IntegrityError | ProgrammingError) and not denied:
                raise  # A bug in Memloupe, so there is no remedy to offer.
            raise StoreError(self._explain(error)) from error

    def _explain(self, error: DatabaseError) -> str:
        cause = str(error.orig).partition("\n")[0].rstrip(".")  # PostgreSQL's further lines may quote a row.
        if _is_among(error, _DAMAGE):
            return f"The database {self.name} is damaged, or is not a Memloupe store: {cause}. {_RESTORE}"
        if self._sqlite:
            return (
                f"The database {self.name} failed: {cause}. {NOTHING_CHANGED} Check that it is a "
                "Memloupe store, that it can be written, and that its disk has room."
            )
        return (
            f"The database {self.name} failed: {cause}. Check MEMLOUPE_DATABASE_URL, that the server is "
            "running, and that this user may create and write tables there."
        )


def check_no_unfinished_backup(folder: Path) -> None:
    if unfinished := next(folder.glob(f"{UNFINISHED}*/"), None):
        raise StoreError(
            f"{folder} holds a backup that was never finished, in {unfinished.name}. "
            "Use another backup, or make this one again in a new folder."
        )


def _is_among(error: DatabaseError, names: tuple[str, ...]) -> bool:
    return getattr(error.orig, "sqlite_errorname", "").startswith(names)
