"""Commands that look after a workspace."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from memory.cli import documents
from memory.cli.downloads import announcing_downloads
from memory.cli.options import OwnerOptions, ScopeOptions, WorkspaceOptions
from memory.cli.output import show
from memory.cli.running import JobCommand, skips
from memory.core.errors import ModelError
from memory.core.text import counted
from memory.lifecycle.gc import plan_gc
from memory.lifecycle.summarize import plan_summarize
from memory.models.registry import PRESETS, Models, choose_models
from memory.models.settings import load_settings
from memory.scheduler import HOUSEKEEPING, Scheduler
from memory.workspace import Workspace, data_folder

DryRun = Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")]
AllUsers = Annotated[bool, Option("--all-users", help="Run for every tenant and user, one after another.")]


def gc(options: ScopeOptions, dry_run: DryRun = False, all_users: AllUsers = False) -> None:
    """Move expired memories to the trash, and purge old trash.

    The important ones are first kept on a summary card. What is over the size budget goes to the trash
    too. Old trash and old superseded versions are purged for good, and old logs are dropped once a day.
    """
    command = JobCommand(planner=plan_gc, changed_to="moved to the trash", dry_run=dry_run)
    command.run(options, all_users=all_users)
    if not dry_run:  # With no dashboard running, nothing else would.
        with options.workspace() as workspace:
            Scheduler(workspace, [HOUSEKEEPING]).run_due()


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
    planner = partial(plan_summarize, expire=not keep_messages)
    JobCommand(planner=planner, changed_to="expired", dry_run=dry_run).run(options, all_users=all_users)


def undo(
    options: OwnerOptions,
    receipt_id: Annotated[str, Argument(metavar="RECEIPT", help="The id that the command printed.")],
) -> None:
    """Reverse an import, gc or summarize.

    A memory that has changed since is left as it is, and reported. So is one that was purged.
    """
    with options.workspace() as workspace:
        receipt = workspace.applier.undo(receipt_id, options.scope)
    restored = counted(receipt.changed + receipt.created, "memory", "memories")
    lines = [f"Undid {receipt.job}: {restored} restored, {receipt.removed:,} removed.", *skips(receipt)]
    show(documents.applied(receipt), lines, as_json=options.as_json)


def stats(options: ScopeOptions) -> None:
    """Count memories by status and tier."""
    with options.workspace() as workspace:
        held = workspace.stats(options.scope)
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
    preset: Annotated[str, Option("--models", metavar="PRESET", help=f"One of: {', '.join(PRESETS)}.")],
) -> None:
    """Change the embedder, and embed every memory again.

    This covers all tenants and users. Nothing changes unless the new embedder works.
    """
    settings = load_settings()
    models = Models(choose_models(preset, settings), settings)
    with announcing_downloads(models):
        # Opening drops the old vectors, and a remote embedder proves itself only by answering.
        models.embedder().embed(["Does this embedder work?"])
    with Workspace.open(data_folder(options.data_dir), preset=preset, reembed=True) as workspace:
        embedder = workspace.models.choice.embedder
        if not workspace.embedding.catch_up():
            raise ModelError(
                f"{embedder} stopped answering before every memory was embedded. "
                "The rest are found by keyword until you run this command again."
            )
    lines = [f"Every memory is embedded with {embedder}."]
    show(documents.reembedded(preset, embedder), lines, as_json=options.as_json)
