"""The import command."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Annotated

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from typer import Argument, BadParameter, Exit, Option

from memory.cli import json_output
from memory.cli.options import ScopeOptions, Shared
from memory.cli.output import capped, inert, show, warn
from memory.core.errors import InvalidInputError
from memory.core.import_report import ImportReport
from memory.core.plan import Receipt
from memory.core.scope import Scope
from memory.core.text import counted, shorten
from memory.services import Services
from memory.services.values import Choices, DateOrder, PastImport, Reading, narrowed
from memory.services.values import Progress as OnProgress

# Not the workspace's own key, which is for another server.
API_KEY_VARIABLE = "MEMLOUPE_IMPORT_API_KEY"


@dataclass(slots=True)
class _Outcome:
    files: list[json_output.Document] = field(default_factory=list)
    failures: list[tuple[str, str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def fail(self, source: str, reason: str) -> None:
        self.failures.append((source, reason))
        warn(reason)


def import_sources(
    options: ScopeOptions,
    sources: Annotated[
        list[str] | None, Argument(metavar="[SOURCE...]", help="A file, a folder, or a Qdrant server's URL.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what would be stored, and write nothing.")
    ] = False,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="FIELD=NAME", help="Fill a field from this column, or none. Repeatable."),
    ] = None,
    date_order: Annotated[DateOrder | None, Option(help="How to read a date such as 03/04/2026.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="By default, detected.")] = None,
    collection: Annotated[str | None, Option(metavar="NAME", help="Which Qdrant collection to read.")] = None,
    from_user: Annotated[
        str | None, Option(metavar="NAME", help="Take only what the other tool kept for this user.")
    ] = None,
    keep_users: Annotated[
        bool, Option("--keep-users", help="Store each record under the user that it names, unless --shared.")
    ] = False,
    saved: Annotated[
        bool, Option("--saved", help="Also store what the assistant had saved about you.")
    ] = False,
    distil: Annotated[
        bool, Option("--distil", help="Make cards of each conversation, and archive its messages.")
    ] = False,
    shared: Shared = False,
    listing: Annotated[bool, Option("--list", help="List the imports, the unfinished ones first.")] = False,
) -> None:
    """Store chats, another tool's memories, documents, tables or an export.

    The format is recognised from the contents. Importing again adds nothing. A broken file writes nothing
    and makes the exit code 1; the other files are still imported.
    """
    if listing == bool(sources):
        raise BadParameter("Name something to import, or give --list alone.")
    key = os.environ.get(API_KEY_VARIABLE)
    choices = Choices(
        columns=_mapping(columns or ()),
        date_order=date_order,
        encoding=encoding,
        collection=collection,
        api_key=key,
    )
    scope, outcome = options.scope.shared if shared else options.scope, _Outcome()
    with options.services() as services:
        if listing:
            return _list(services, scope, as_json=options.as_json)
        for source in sources or ():
            try:
                with _progress_bar(source) as progress:
                    reading = services.importer.read(source, choices, progress)
                    reading = narrowed(reading, from_user=from_user, saved=saved)
                    for into, part in _parts(reading, scope, keep_users=keep_users and not shared):
                        report = services.importer.write(part, into, progress, dry_run=dry_run)
                        cards = _distilled(services, into, report) if distil else None
                        outcome.files.append(json_output.imported_source(source, into, part, report, cards))
                        label = source if into == scope else f"{source} ({into.user})"
                        outcome.lines += _account(label, part, report, cards, dry_run=dry_run)
            except InvalidInputError as error:
                outcome.fail(source, str(error))
            except KeyboardInterrupt:
                warn("Interrupted. Import it again to add the rest, or find it with --list and undo it.")
                raise
            else:
                for file in reading.broken:
                    outcome.fail(f"{source}/{file.name}", file.reason)
    document = json_output.imported(outcome.files, outcome.failures, dry_run=dry_run)
    show(document, outcome.lines, as_json=options.as_json)
    if outcome.failures:
        raise Exit(1)
    return None


def _mapping(pairs: list[str] | tuple[()]) -> dict[str, str | None]:
    if wrong := next((pair for pair in pairs if "=" not in pair), None):
        raise BadParameter(f"--column takes FIELD=NAME, such as text=Notes, and not {wrong!r}.")
    return {name.strip(): column or None for name, _, column in (pair.partition("=") for pair in pairs)}


def _parts(reading: Reading, scope: Scope, *, keep_users: bool) -> list[tuple[Scope, Reading]]:
    if not (keep_users and reading.users):
        return [(scope, reading)]
    parts = reading.by_user().items()
    return [(replace(scope, user=user or scope.user), part) for user, part in parts if part or part.skips]


def _distilled(services: Services, scope: Scope, report: ImportReport) -> Receipt | None:
    if report.receipt_id is None:
        return None
    return services.plans.apply(services.plans.distil(scope, receipt_id=report.receipt_id), scope)


@contextmanager
def _progress_bar(source: str) -> Iterator[OnProgress]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    hidden = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=hidden) as progress:
        bar = progress.add_task(inert(shorten(source, 40)), total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total or None)


def _account(
    label: str, reading: Reading, report: ImportReport, cards: Receipt | None, *, dry_run: bool
) -> Iterator[str]:
    yield (
        f"{label}: {report.stored:,} {'to store' if dry_run else 'stored'}, "
        f"{counted(report.duplicates, 'duplicate')}, {report.refused:,} refused, {report.skipped:,} skipped."
    )
    conversations = (
        f", {counted(len(reading.conversations), 'conversation')}" if reading.conversations else ""
    )
    period = ", {:%Y-%m-%d} to {:%Y-%m-%d}".format(*reading.period) if reading.period else ""
    yield f"  Format: {report.format.label}{conversations}{period}"
    if reading.columns and (used := [f"{f}={c}" for f, c in reading.columns.mapping.items() if c]):
        yield f"  Columns: {', '.join(used)}"
    if report.expiring_early:
        yield f"  {report.expiring_early:,} of them will expire before the long tier's lifetime is up."
    yield from capped(report.notes)
    for memory in report.sample if dry_run else ():
        until = f"until {memory.expires_at:%Y-%m-%d}" if memory.expires_at else "pinned"
        yield f"  {memory.tier}, {until}: {shorten(memory.text, 70)}"
    yield from capped([f"Refused {refusal.where}: {refusal.reason}" for refusal in report.refusals])
    yield from capped([f"Skipped {skip.where}: {skip.reason}" for skip in report.skips])
    yield from capped([f"Saved about you, to store with --saved: {shorten(t, 100)}" for t in report.saved])
    if report.receipt_id:
        yield f"Receipt, for memloupe undo: {report.receipt_id}"
    if cards:
        yield f"Distilled: {counted(cards.created, 'card')}, {counted(cards.changed, 'message')} archived."
        yield from capped(list(dict.fromkeys(skipped.reason for skipped in cards.skipped)))
        yield from [f"Receipt, to undo first: {cards.id}"] if cards.id else []


def _list(services: Services, scope: Scope, *, as_json: bool) -> None:
    imports = services.imports.latest(scope)
    show(json_output.imports(imports), map(_line, imports) if imports else ["No imports."], as_json=as_json)


def _line(past: PastImport) -> str:
    count = counted(past.memories, "memory", "memories")
    return f"{past.receipt_id}  {past.at:%Y-%m-%d %H:%M} UTC  {past.state:<10}  {count}  {past.source}"
