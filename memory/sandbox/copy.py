"""Copies a workspace into a sandbox, so that jobs can be tried on real memories without risk."""

import shutil
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from memory.core.errors import StoreError
from memory.store.database.backup import copy_to_folder
from memory.store.database.store import Store


def copy_to_sandbox(source: Store, target: Path, *, ahead: timedelta) -> None:
    """Replace `target` with a consistent copy of `source`, which may be in use."""
    unfinished = target.with_suffix(".unfinished")
    try:
        discard(unfinished)
        copy_to_folder(source, unfinished)
        with closing(Store.in_folder(unfinished)) as store, store.write() as tx:
            tx.settings.become_sandbox(ahead)
        discard(target)
        unfinished.rename(target)
    except OSError as error:
        raise StoreError(f"The copy in {target} could not be made: {error}. Check the free space.") from error


def discard(sandbox: Path) -> None:
    if sandbox.exists():
        shutil.rmtree(sandbox)
