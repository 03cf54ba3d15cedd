"""The one command that asks before it acts, since nothing takes it back."""

from typing import Annotated

from typer import Argument, BadParameter, Option, confirm

from memory.cli import documents
from memory.cli.options import OwnerOptions
from memory.cli.output import inert, show
from memory.core.text import counted, shorten

_QUOTED_LENGTH = 70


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
    show(documents.erased(report), lines, as_json=options.as_json)
