"""Commands that look after a workspace."""

from contextlib import closing
from functools import partial
from typing import Annotated

from typer import Argument, Option

from memory.cli import documents
from memory.cli.downloads import announcing_downloads
from memory.cli.options import OwnerOptions, ScopeOptions, WorkspaceOptions
from memory.cli.output import show, warn
from memory.cli.running import JobCommand, skips
from memory.core.errors import ModelError
from memory.core.text import counted
from memory.index.opening import deployment_of, open_store
from memory.lifecycle.gc import plan_gc
from memory.lifecycle.summarize import plan_summarize
from memory.models.registry import PRESETS, Models, choose_models
from memory.models.settings import load_settings
from memory.scheduler import HOUSEKEEPING, Scheduler
from memory.workspace import Workspace, choice_for, data_folder

_BATCHES_PER_REPORT = 20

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
    folder, settings = data_folder(options.data_dir), load_settings()
    if preset is not None:
        choose_models(preset, settings)  # A misspelt name must not leave a new folder behind.
    with closing(open_store(folder, deployment_of(folder))) as store, store.read() as tx:
        choice = choice_for(tx.settings.read(), preset or settings.models, settings)
    models = Models(choice, settings)
    with announcing_downloads(models):
        # Opening drops the old vectors, and a remote embedder proves itself only by answering.
        models.embedder().embed(["Does this embedder work?"])
    with Workspace.open(folder, preset=choice.preset, reembed=True) as workspace:
        _embed_the_rest(workspace)
    lines = [f"Every memory is embedded with {choice.embedder}."]
    show(documents.reembedded(choice.preset, choice.embedder), lines, as_json=options.as_json)


def _embed_the_rest(workspace: Workspace) -> None:
    before = None
    while not workspace.embedding.catch_up(_BATCHES_PER_REPORT):
        with workspace.store.read() as tx:
            left = tx.feed.count_unembedded()
        if left == before:
            raise ModelError(
                f"{workspace.models.choice.embedder} stopped answering before every memory was embedded. "
                "The rest are found by keyword until you run this command again."
            )
        warn(f"{counted(left, 'memory', 'memories')} left to embed.")
        before = left
