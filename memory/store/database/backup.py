"""A consistent copy of a store that may be in use, from either database to either."""

import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Table, delete, func, insert, select, update

from memory.core.errors import InvalidInputError, StoreError
from memory.core.record import new_id
from memory.store.database.integrity import Inspection
from memory.store.database.schema import api_keys, collections, metadata, workspace
from memory.store.database.store import DATABASE_FILE, UNFINISHED, Store

_ROWS_AT_ONCE = 1000


def copy_to_folder(store: Store, folder: Path) -> int:
    """Make a new or empty folder a data folder, whole or not at all. Returns how many memories it has."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InvalidInputError(f"{folder} is not empty. Name a new folder.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=folder) as unfinished:
            copied = _write_copy(store, Path(unfinished))
            Path(unfinished, DATABASE_FILE).rename(folder / DATABASE_FILE)
    except OSError as error:
        raise StoreError(
            f"{folder} cannot be written: {error.strerror}. "
            "Check that its disk has room, or name another folder."
        ) from error
    return copied


def copy_into(source: Store, target: Store) -> int:
    """In one transaction, and only into a store that holds nobody's data. Returns how many memories."""
    with source.read() as reading:  # First, or the source's damage would be reported as the target's.
        if damage := Inspection(reading.connection).damage():
            raise StoreError(f"{source.name} is damaged: {damage}. Use another backup.")
    with source.read() as reading, target.write() as writing:
        if any(writing.connection.execute(select(table).limit(1)).first() for table in _holding_data()):
            raise InvalidInputError(
                f"{target.name} is in use already, and was left as it is. Name a new folder or database."
            )
        for table in metadata.sorted_tables:
            if table not in (workspace, collections):
                _copy_table(table, reading.connection, writing.connection)
        # The target keeps its id, and so its own collection, which must start again.
        recorded = dict(reading.connection.execute(select(workspace)).mappings().one())
        recorded |= {"store_id": workspace.c.store_id, "index_epoch": workspace.c.index_epoch + 1}
        writing.connection.execute(update(workspace).values(recorded))
        writing.connection.execute(update(collections).values(cursor={}))
        return writing.feed.size()


def _holding_data() -> list[Table]:
    return [api_keys, *(table for table in metadata.sorted_tables if "user" in table.c)]


def _write_copy(store: Store, folder: Path) -> int:
    if store.file:
        store.copy_file(folder / DATABASE_FILE)
    with closing(Store.in_folder(folder)) as copy:
        if not store.file:
            copy_into(store, copy)
        with copy.write() as tx:
            # With an id of its own, opening the copy can never touch the original's collection.
            tx.connection.execute(update(workspace).values(store_id=new_id()))
            tx.connection.execute(delete(collections))
            copied = tx.feed.size()
        copy.truncate_log()  # Which also syncs the file.
    return copied


def _copy_table(table: Table, source: Connection, target: Connection) -> None:
    target.execute(delete(table))
    query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
    for rows in source.execute(query).mappings().partitions():
        target.execute(insert(table), [dict(row) for row in rows])
    if target.dialect.name == "postgresql" and (number := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, number.name)
        target.execute(select(func.setval(sequence, func.coalesce(func.max(number), 0) + 1, False)))
