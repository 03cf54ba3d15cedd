"""The doctor, backup, restore and reembed commands."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from memory.cli import json_output
from memory.cli.downloads import announcing_downloads
from memory.cli.options import WorkspaceOptions
from memory.cli.output import show, warn
from memory.core.errors import StoreError
from memory.core.text import counted
from memory.services import data_folder
from memory.services.backup import back_up, restore_backup
from memory.services.reembedding import Reembedding
from memory.services.values import PRESETS, Finding, State


def doctor(
    options: WorkspaceOptions,
    rebuild: Annotated[
        bool, Option("--rebuild", help="Rebuild the index even if it is sound, and finish any erase.")
    ] = False,
) -> None:
    """Check the store, index, models and endpoint.

    An index that differs from the store is rebuilt. The workspace may be in use meanwhile. The exit
    status is 1 if anything failed.
    """
    try:
        with options.services() as services:
            findings = [
                *services.storage.examine(repair=True, rebuild=rebuild),
                *services.models.try_each(),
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
    target = data_folder(target)
    copied = back_up(data_folder(options.data_dir), target)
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
    copied, database = restore_backup(data_folder(source), data_folder(options.data_dir))
    lines = [f"Restored {counted(copied, 'memory', 'memories')} to {database}."]
    show({"memories": copied}, lines, as_json=options.as_json)


def reembed(
    options: WorkspaceOptions,
    preset: Annotated[
        str | None,
        Option(
            "--models", metavar="PRESET", help=f"One of: {', '.join(PRESETS)}. By default the workspace's."
        ),
    ] = None,
) -> None:
    """Change the embedder, and embed every memory that lacks its vector.

    This covers all tenants and users. Nothing changes unless the new embedder works. If it is
    interrupted, run it again: it goes on where it stopped.
    """
    reembedding = Reembedding(data_folder(options.data_dir), preset)
    with announcing_downloads(reembedding.status):
        reembedding.try_embedder()
    for left in reembedding.run():
        warn(f"{counted(left, 'memory', 'memories')} left to embed.")
    choice = reembedding.choice
    lines = [f"Every memory is embedded with {choice.embedder}."]
    show(json_output.reembedded(choice.preset, choice.embedder), lines, as_json=options.as_json)
