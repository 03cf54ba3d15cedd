"""A sandbox made from a workspace, to try on real memories what must not happen to them."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from memory.core.errors import StoreError
from memory.store.store import DATABASE_FILE, Store


def copy_to_sandbox(source: Path, target: Path, *, ahead: timedelta) -> None:
    """Replace `target` with a consistent copy of the workspace in `source`, which may be in use."""
    unfinished = target.with_suffix(".unfinished")
    try:
        discard(unfinished)
        unfinished.mkdir(parents=True)
        with closing(sqlite3.connect(source / DATABASE_FILE)) as original:
            original.execute("VACUUM INTO ?", [str(unfinished / DATABASE_FILE)])
        with closing(Store.in_folder(unfinished)) as store, store.write() as tx:
            tx.settings.become_sandbox(ahead)
        discard(target)
        unfinished.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"The copy in {target} could not be made: {error}. Check the free space.") from error


def discard(sandbox: Path) -> None:
    if sandbox.exists():
        shutil.rmtree(sandbox)
