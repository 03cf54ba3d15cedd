"""Commands that look after a workspace."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from memory.cli import documents
from memory.cli.downloads import announcing_downloads
from memory.cli.options import OwnerOptions, ScopeOptions, WorkspaceOptions
from memory.cli.output import show, warn
from memory.cli.running import JobCommand, skips
from memory.core.text import counted
from memory.services import data_folder
from memory.services.plans import PlanService
from memory.services.reembedding import Reembedding
from memory.services.values import PRESETS

DryRun = Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")]
AllUsers = Annotated[bool, Option("--all-users", help="Run for every tenant and user, one after another.")]


def gc(options: ScopeOptions, dry_run: DryRun = False, all_users: AllUsers = False) -> None:
    """Move expired memories to the trash, and purge old trash.

    The important ones are first kept on a summary card. What is over the size budget goes to the trash
    too. Old trash and old superseded versions are purged for good, and old logs are dropped once a day.
    """
    command = JobCommand(
        make_plan=lambda plans, scope: plans.job("gc", scope),
        changed_to="moved to the trash",
        dry_run=dry_run,
    )
    command.run(options, all_users=all_users)
    if not dry_run:  # With no dashboard running, nothing else would.
        with options.services() as services:
            services.lifecycle.keep_house()


def summarize(
    options: ScopeOptions,
    keep_messages: Annotated[
        bool, Option("--keep-messages", help="Make the cards, and expire nothing.")
    ] = False,
    dry_run: DryRun = False,
    all_users: AllUsers = False,
) -> None:
    """Condense conversations into summary cards.

    The messages that a card stands for expire, for gc to collect. What is pinned stays, and so do the
    facts, decisions and preferences that the user told the chat.
    """
    make_plan = partial(PlanService.summarize, expire=not keep_messages)
    JobCommand(make_plan=make_plan, changed_to="expired", dry_run=dry_run).run(options, all_users=all_users)


def undo(
    options: OwnerOptions,
    receipt_id: Annotated[str, Argument(metavar="RECEIPT", help="The id that the command printed.")],
) -> None:
    """Reverse an import, gc or summarize.

    A memory that has changed since is left as it is, and reported. So is one that was purged.
    """
    with options.services() as services:
        receipt = services.plans.undo(receipt_id, options.scope)
    restored = counted(receipt.changed + receipt.created, "memory", "memories")
    lines = [f"Undid {receipt.job}: {restored} restored, {receipt.removed:,} removed.", *skips(receipt)]
    show(documents.applied(receipt), lines, as_json=options.as_json)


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
    show(documents.counted(held), lines, as_json=options.as_json)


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
    show(documents.reembedded(choice.preset, choice.embedder), lines, as_json=options.as_json)
