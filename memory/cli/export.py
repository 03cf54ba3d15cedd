"""The export command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from memory.cli import json_output
from memory.cli.options import ScopeOptions
from memory.cli.output import show
from memory.core.record import Kind, Status, Tier
from memory.core.text import counted
from memory.services.memories import listing_filters
from memory.services.values import ExportFormat


def export(
    options: ScopeOptions,
    file: Annotated[Path, Argument(metavar="FILE", help="Where to write, or - for standard output.")],
    form: Annotated[
        ExportFormat | None, Option("--format", help="By default csv for a .csv file, and otherwise jsonl.")
    ] = None,
    statuses: Annotated[list[Status] | None, Option("--status", help="By default all. Repeatable.")] = None,
    kinds: Annotated[list[Kind] | None, Option("--kind", help="Only this kind. Repeatable.")] = None,
    tiers: Annotated[list[Tier] | None, Option("--tier", help="Only this tier. Repeatable.")] = None,
    tags: Annotated[
        list[str] | None, Option("--tag", metavar="TAG", help="Only with this tag. Repeatable.")
    ] = None,
) -> None:
    """Write one user's memories to a file.

    JSONL can be imported again with nothing lost. CSV is for spreadsheets.
    """
    to_output = str(file) == "-"
    if to_output and options.as_json:
        raise BadParameter("--json and the export would share standard output. Name a file.")
    wanted = statuses or list(Status)
    filters = listing_filters(kinds or (), tiers or (), tags or ())
    with options.services() as services:
        exporter, scope = services.exporter, options.scope
        if to_output:
            exporter.write(
                sys.stdout.buffer, scope, form or ExportFormat.JSONL, statuses=wanted, filters=filters
            )
            return
        count = exporter.save(file, scope, form, statuses=wanted, filters=filters)
    line = f"Exported {counted(count, 'memory', 'memories')} to {file}."
    show(json_output.exported(file, count), [line], as_json=options.as_json)
