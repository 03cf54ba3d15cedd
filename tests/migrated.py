"""Empty stores, copied from one that was migrated: migrating takes longer than most tests do."""

import os
import sqlite3
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from memory.core.record import new_id
from memory.store.database.store import DATABASE_FILE, Store


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        Store.in_folder(Path(folder)).close()
        return Path(folder, DATABASE_FILE).read_bytes()


def copy_empty_database(file):
    file.write_bytes(_empty_database())
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("UPDATE workspace SET store_id = ?", (new_id(),))  # No two stores share one.


def migrated(folder):
    """The folder, now holding an empty store, unless it has one or the store is on PostgreSQL."""
    if not (os.environ.get("MEMLOUPE_DATABASE_URL") or (folder / DATABASE_FILE).exists()):
        folder.mkdir(parents=True, exist_ok=True)
        copy_empty_database(folder / DATABASE_FILE)
    return folder
