"""The remember, erase and stats commands."""

from datetime import timedelta
from typing import Annotated

from typer import Argument, BadParameter, Option, confirm

from memory.cli import json_output
from memory.cli.options import OwnerOptions, ScopeOptions, Shared, duration
from memory.cli.output import inert, show
from memory.core.draft import Draft
from memory.core.metadata import parsed
from memory.core.record import Kind, Tier
from memory.core.text import counted, shorten

_QUOTED_LENGTH = 70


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


def stats(options: ScopeOptions) -> None:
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
