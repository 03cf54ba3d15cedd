"""Commands that add memories."""

import sys
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from typer import Argument, Exit, Option

from memory.cli import documents
from memory.cli.options import ScopeOptions, duration
from memory.cli.output import capped, inert, show, warn
from memory.core.errors import InvalidInputError
from memory.core.reading import ImportReport
from memory.core.record import Kind, Tier
from memory.core.scope import Scope
from memory.core.text import counted
from memory.engine import Engine
from memory.workspace import Workspace


def remember(
    options: ScopeOptions,
    text: Annotated[str, Argument(metavar="TEXT", help="What to remember.")],
    kind: Annotated[Kind | None, Option(help="By default, worked out from the text.")] = None,
    tier: Annotated[Tier | None, Option(help="By default, worked out from the kind and the text.")] = None,
    ttl: Annotated[
        timedelta | None,
        Option(parser=duration, metavar="DURATION", help="A lifetime of its own, such as 90m, 6h or 2d."),
    ] = None,
    tags: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="A tag. Repeatable.")] = None,
    key: Annotated[
        str | None, Option("--key", metavar="KEY", help="Replace the memory that is under this key.")
    ] = None,
    pin: Annotated[bool, Option("--pin", help="Never let it expire.")] = False,
) -> None:
    """Offer a text to the store gate.

    The outcome is stored, duplicate or refused. A refusal is a result, so it exits with 0.
    """
    with options.workspace() as workspace:
        written = Engine(workspace).remember(
            text, scope=options.scope, kind=kind, tier=tier, ttl=ttl, tags=tags or (), key=key, pinned=pin
        )
    lines = [f"{written.outcome}: {written.reason}", *written.memory_ids]
    show(documents.written(written), lines, as_json=options.as_json)


def import_files(
    options: ScopeOptions,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Chat messages, Markdown or text.")],
) -> None:
    """Store the messages or sections of files.

    Importing a file again adds nothing. A broken file writes nothing and makes the exit code 1; the other
    files are still imported.
    """
    scope = options.scope
    reports, failures = [], []
    with options.workspace() as workspace:
        for path in files:
            try:
                reports.append((path, _import_with_progress(workspace, path, scope)))
            except InvalidInputError as error:
                failures.append((path, str(error)))
                warn(str(error))
    lines = (line for path, report in reports for line in _account(path, report))
    show(documents.imported(reports, failures), lines, as_json=options.as_json)
    if failures:
        raise Exit(1)


def _import_with_progress(workspace: Workspace, path: Path, scope: Scope) -> ImportReport:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    hidden = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=hidden) as progress:
        bar = progress.add_task(inert(path.name), total=None)
        return workspace.import_file(
            path, scope, lambda done, total: progress.update(bar, completed=done, total=total)
        )


def _account(path: Path, report: ImportReport) -> Iterator[str]:
    yield (
        f"{path}: {report.stored:,} stored, {counted(report.duplicates, 'duplicate')}, "
        f"{report.refused:,} refused, {report.skipped:,} skipped."
    )
    yield from capped([f"Refused {refusal.where}: {refusal.reason}" for refusal in report.refusals])
    yield from capped([f"Skipped {skip.where}: {skip.reason}" for skip in report.skips])
    if report.receipt_id:
        yield f"Receipt, for memloupe undo: {report.receipt_id}"
