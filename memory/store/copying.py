"""A consistent copy of a store that may be in use, from either database to either."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Table, delete, func, insert, select, update

from memory.core.errors import InvalidInputError, StoreError
from memory.store.schema import api_keys, collections, metadata, workspace
from memory.store.store import DATABASE_FILE, Store

_ROWS_AT_ONCE = 1000


def copy_to_folder(store: Store, folder: Path) -> None:
    """Make `folder`, which is new or empty, a data folder. It gets its database whole or not at all."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InvalidInputError(f"{folder} is not empty. Name a new folder.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(prefix="unfinished-", dir=folder))
        try:
            _write_copy(store, unfinished)
            (unfinished / DATABASE_FILE).rename(folder / DATABASE_FILE)
        finally:
            shutil.rmtree(unfinished)
    except OSError as error:
        raise StoreError(f"{folder} cannot be written: {error.strerror}. Name another folder.") from error


def copy_into(source: Store, target: Store) -> None:
    """In one transaction, and only into a store that holds nobody's data."""
    with source.read() as reading, target.write() as writing:
        if any(writing.connection.execute(select(table).limit(1)).first() for table in _holding_data()):
            raise InvalidInputError(
                f"{target.name} is in use already, and was left as it is. Name a new folder or database."
            )
        for table in metadata.sorted_tables:
            if table is not workspace:
                _copy_table(table, reading.connection, writing.connection)
        # Updated in place, as this is the row that other writers wait on.
        recorded = reading.connection.execute(select(workspace)).mappings().one()
        writing.connection.execute(update(workspace).values(dict(recorded)))
        writing.connection.execute(delete(collections))


def _holding_data() -> list[Table]:
    return [api_keys, *(table for table in metadata.sorted_tables if "user" in table.c)]


def _write_copy(store: Store, folder: Path) -> None:
    if store.file:
        store.copy_file(folder / DATABASE_FILE)
    with closing(Store.in_folder(folder)) as copy:
        if not store.file:
            copy_into(store, copy)
        # A write after the copy also has SQLite sync the file.
        with copy.write() as tx:
            tx.feed.start_again()
        copy.truncate_log()


def _copy_table(table: Table, source: Connection, target: Connection) -> None:
    target.execute(delete(table))
    query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
    for rows in source.execute(query).mappings().partitions():
        target.execute(insert(table), [dict(row) for row in rows])
    if target.dialect.name == "postgresql" and (number := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, number.name)
        target.execute(select(func.setval(sequence, func.coalesce(func.max(number), 0) + 1, False)))
