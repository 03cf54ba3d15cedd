"""How a connection to SQLite or to PostgreSQL is set up."""

import json
import sqlite3
from functools import partial

from pydantic_core import from_json
from sqlalchemy import URL, Engine, create_engine, event

from memory.core.errors import StoreError

LOCK_WAIT_SECONDS = 60
_CONNECT_WAIT_SECONDS = 10

_create_engine = partial(
    create_engine,
    hide_parameters=True,  # They hold users' text, which must stay out of error messages.
    json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
    json_deserializer=from_json,
    max_overflow=-1,
)


def sqlite_engine(url: URL) -> Engine:
    engine = _create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS})
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def postgresql_engine(url: URL) -> Engine:
    timeout = {} if "connect_timeout" in url.query else {"connect_timeout": _CONNECT_WAIT_SECONDS}
    try:
        # The ping replaces a connection that a restart or a failover has ended. Nothing is prepared,
        # since a pooler may give each transaction another connection.
        return _create_engine(url, pool_pre_ping=True, connect_args={**timeout, "prepare_threshold": None})
    except ImportError as error:
        raise StoreError(
            "PostgreSQL needs the psycopg driver. Install it with: pip install 'memloupe[postgres]'"
        ) from error


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # The driver would otherwise begin transactions on its own.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "cache_size = -32000"):
        connection.execute(f"PRAGMA {pragma}")
    connection.execute("PRAGMA secure_delete = ON")  # Deleted rows are overwritten with zeros.
