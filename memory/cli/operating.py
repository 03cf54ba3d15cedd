"""Commands for whoever runs a workspace: checking it, copying it, and bringing a copy back."""

import shutil
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from memory import health
from memory.cli.options import WorkspaceOptions
from memory.cli.output import show
from memory.core.errors import InvalidInputError, StoreError
from memory.core.text import counted
from memory.health import Finding, State
from memory.index.opening import deployment_of, open_store
from memory.store.copying import copy_into, copy_to_folder
from memory.store.store import DATABASE_FILE, Store, check_no_unfinished_backup
from memory.workspace import data_folder


def doctor(
    options: WorkspaceOptions,
    rebuild: Annotated[bool, Option("--rebuild", help="Rebuild the index even if it is sound.")] = False,
) -> None:
    """Check the store, index, models and endpoint.

    An index that differs from the store is rebuilt. The workspace may be in use meanwhile. The exit
    status is 1 if anything failed.
    """
    try:
        with options.workspace() as workspace:
            findings = [
                *health.examine_storage(workspace, repair=True, rebuild=rebuild),
                *health.try_models(workspace.models),
            ]
    except StoreError as error:
        findings = [Finding("store", State.FAILED, str(error))]
    ok = all(finding.state is not State.FAILED for finding in findings)
    lines = [f"{finding.part:<9} {finding.state:<8} {finding.detail}" for finding in findings]
    show({"ok": ok, "checks": list(map(asdict, findings))}, lines, as_json=options.as_json)
    if not ok:
        raise Exit(1)


def backup(
    options: WorkspaceOptions,
    target: Annotated[Path, Argument(metavar="FOLDER", help="A new or empty folder.")],
) -> None:
    """Copy the workspace as it is at one moment.

    It may be in use meanwhile. The copy covers every user, and is a data folder that --data-dir opens.
    """
    folder, target = data_folder(options.data_dir), data_folder(target)
    deployment = deployment_of(folder)
    if not deployment.database and not (folder / DATABASE_FILE).exists():
        raise InvalidInputError(f"There is no workspace in {folder}. Name its folder with --data-dir.")
    with closing(open_store(folder, deployment)) as store:
        copied = copy_to_folder(store, target)
    lines = [f"Copied {counted(copied, 'memory', 'memories')} to {target}."]
    show({"folder": str(target), "memories": copied}, lines, as_json=options.as_json)


def restore(
    options: WorkspaceOptions,
    source: Annotated[
        Path, Argument(metavar="FOLDER", help="A backup, or a data folder that is not in use.")
    ],
) -> None:
    """Fill a new workspace from a backup.

    With $MEMLOUPE_DATABASE_URL set, this moves a workspace to PostgreSQL. One that holds anything is refused.
    """
    folder, source = data_folder(options.data_dir), data_folder(source)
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
            copied = copy_into(saved, store)
    lines = [f"Restored {counted(copied, 'memory', 'memories')} to {store.name}."]
    show({"memories": copied}, lines, as_json=options.as_json)
