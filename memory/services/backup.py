"""Backing a workspace up, and restoring one. Both take folders, since neither opens a whole workspace."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from memory.core.errors import InvalidInputError, StoreError
from memory.index.opening import deployment_of, open_store
from memory.store.database.backup import copy_into, copy_to_folder
from memory.store.database.store import DATABASE_FILE, Store, check_no_unfinished_backup


def back_up(folder: Path, target: Path) -> int:
    """Copy the workspace, which may be in use, into a new folder. Returns how many memories it holds."""
    deployment = deployment_of(folder)
    if not deployment.database and not (folder / DATABASE_FILE).exists():
        raise InvalidInputError(f"There is no workspace in {folder}. Name its folder with --data-dir.")
    with closing(open_store(folder, deployment)) as store:
        return copy_to_folder(store, target)


def restore_backup(source: Path, folder: Path) -> tuple[int, str]:
    """Fill an empty workspace from a backup. Returns how many memories it holds, and its database's name."""
    check_no_unfinished_backup(source)
    if not (source / DATABASE_FILE).is_file():
        raise InvalidInputError(f"{source} has no {DATABASE_FILE}. Name a folder that memloupe backup made.")
    # Opening the backup itself would write to it, and upgrade it.
    with tempfile.TemporaryDirectory(prefix="memloupe-restore-") as scratch:
        try:
            for file in source.glob(f"{DATABASE_FILE}*"):
                shutil.copyfile(file, Path(scratch, file.name))
        except OSError as error:
            raise StoreError(
                f"{source} could not be read into {scratch}: {error.strerror}. Check both, or set TMPDIR."
            ) from error
        with (
            closing(Store.in_folder(Path(scratch), name=str(source))) as saved,
            closing(open_store(folder, deployment_of(folder))) as store,
        ):
            return copy_into(saved, store), store.name
