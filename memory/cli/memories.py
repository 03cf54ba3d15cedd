"""The commands that store, list, change, remove and count memories."""

from datetime import timedelta
from typing import Annotated

from typer import Argument, BadParameter, Option, confirm

from memory.cli import json_output
from memory.cli.options import OwnerOptions, ProjectOptions, Shared, Where, duration
from memory.cli.output import inert, show
from memory.core.draft import Draft
from memory.core.metadata import parsed
from memory.core.plan import Receipt
from memory.core.record import Kind, Status, Tier
from memory.core.text import counted, shorten
from memory.core.trace import Origin
from memory.services.memories import listing_filters

_QUOTED_LENGTH = 70


def remember(
    options: ProjectOptions,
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
    metadata: Annotated[
        str, Option(metavar="JSON", show_default=False, help='Such as {"channel": "email"}.')
    ] = "{}",
    shared: Shared = False,
) -> None:
    """Offer a text to the store gate.

    The outcome is stored, duplicate or refused. A refusal is a result, so it exits with 0.
    """
    draft = Draft(
        text=text,
        kind=kind,
        tier=tier,
        ttl=ttl,
        tags=tuple(tags or ()),
        key=key,
        pinned=pin,
        metadata=parsed("--metadata", metadata),
    )
    with options.services() as services:
        written = services.memories.remember(draft, options.scope.shared if shared else options.scope)
    lines = [f"{written.outcome}: {written.reason}", *written.memory_ids]
    show(json_output.written(written), lines, as_json=options.as_json)


def find(
    options: ProjectOptions,
    key: Annotated[str | None, Option("--key", metavar="KEY", help="Only what is under this key.")] = None,
    kinds: Annotated[
        list[Kind] | None, Option("--kind", metavar="KIND", help="Only this kind. Repeatable.")
    ] = None,
    where: Where = "{}",
    limit: Annotated[int, Option(metavar="N", help="The most to list.")] = 20,
) -> None:
    """List live memories, the newest first."""
    filters = listing_filters(kinds or (), where=parsed("--where", where), key=key)
    with options.services() as services:
        found = services.memories.find([Status.LIVE], filters, options.scope, limit=limit)
        total = services.memories.count([Status.LIVE], filters, options.scope)
    lines = [f"{m.id}  {'done ' * m.done}{m.kind}: {shorten(m.text, _QUOTED_LENGTH)}" for m in found]
    document = {"memories": list(map(json_output.listed, found)), "total": total}
    show(document, [*lines, f"{len(found):,} of {total:,}"], as_json=options.as_json)


def done(
    options: OwnerOptions,
    memory_id: Annotated[str, Argument(metavar="ID", help="The plan.")],
    reopen: Annotated[bool, Option("--reopen", help="Mark it as not done instead.")] = False,
) -> None:
    """Mark a plan as done."""
    with options.services() as services:
        receipt = services.memories.mark_done(memory_id, options.scope, Origin.CLI, done=not reopen)
    _report(receipt, "Reopened." if reopen else "Marked as done.", as_json=options.as_json)


def forget(
    options: OwnerOptions, memory_id: Annotated[str, Argument(metavar="ID", help="The memory.")]
) -> None:
    """Move a memory to the trash, from which it can be restored."""
    with options.services() as services:
        receipt = services.memories.forget(memory_id, options.scope, Origin.CLI)
    _report(receipt, "Moved to the trash.", as_json=options.as_json)


def _report(receipt: Receipt, said: str, *, as_json: bool) -> None:
    lines = [said, f"Receipt, for memloupe undo: {receipt.id}"] if receipt.id else ["Nothing was changed."]
    show(json_output.applied(receipt), lines, as_json=as_json)


def erase(
    options: OwnerOptions,
    memory_id: Annotated[str | None, Argument(metavar="[ID]", help="The memory to erase.")] = None,
    everything: Annotated[
        bool, Option("--everything", help="Erase all the user's memories, conversations and logs.")
    ] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask for confirmation.")] = False,
) -> None:
    """Remove a memory, or a whole user, for good.

    Its words also go from the history, cards, chat log, traces, checks and index. This cannot be undone.
    """
    if everything == (memory_id is not None):
        raise BadParameter("Give either a memory's ID, or --everything.")
    scope = options.scope
    with options.services() as services:
        if not yes:
            what = (
                f"everything of user {scope.user} in tenant {scope.tenant}"
                if memory_id is None
                else f"“{shorten(services.memories.get(memory_id, scope).text, _QUOTED_LENGTH)}”"
            )
            confirm(inert(f"Erase {what}? This cannot be undone."), abort=True, err=True)
        report = services.memories.erase(memory_id, scope)
    lines = [
        f"Erased {counted(report.memories, 'memory', 'memories')}, and took the words out of "
        f"{counted(report.rewritten, 'other')}, {counted(report.turns, 'turn')}, "
        f"{counted(report.traces, 'trace')}, {counted(report.refusals, 'refusal')} "
        f"and {counted(report.checks, 'check')}.",
        *(f"Pending: {sentence}" for sentence in report.pending),
    ]
    show(json_output.erased(report), lines, as_json=options.as_json)


def stats(options: ProjectOptions) -> None:
    """Count memories by status and tier."""
    with options.services() as services:
        held = services.memories.stats(options.scope)
    lines = [
        f"{held.live:,} live, in {counted(held.tokens, 'token')}",
        *(
            f"  {tier}: {size.count:,}, in {counted(size.tokens, 'token')}"
            for tier, size in held.tiers.items()
        ),
        f"{held.expired:,} expired, {held.superseded:,} superseded, "
        f"{held.archived:,} archived, {held.trashed:,} trashed",
    ]
    show(json_output.counted(held), lines, as_json=options.as_json)
