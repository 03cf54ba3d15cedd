"""The command that adds one memory."""

from datetime import timedelta
from typing import Annotated

from typer import Argument, Option

from memory.cli import documents
from memory.cli.options import ScopeOptions, duration
from memory.cli.output import show
from memory.core.draft import Draft
from memory.core.record import Kind, Tier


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
    draft = Draft(text=text, kind=kind, tier=tier, ttl=ttl, tags=tuple(tags or ()), key=key, pinned=pin)
    with options.services() as services:
        written = services.memories.remember(draft, options.scope)
    lines = [f"{written.outcome}: {written.reason}", *written.memory_ids]
    show(documents.written(written), lines, as_json=options.as_json)
