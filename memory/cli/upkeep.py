"""Commands that look after a workspace."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from typer import Argument, Option

from memory.cli import documents
from memory.cli.downloads import announcing_downloads
from memory.cli.options import OwnerOptions, ScopeOptions, WorkspaceOptions
from memory.cli.output import capped, show
from memory.core.errors import ModelError
from memory.core.plan import Receipt
from memory.core.text import counted, shorten
from memory.lifecycle.gc import plan_gc
from memory.lifecycle.jobs import Planner
from memory.lifecycle.summarize import plan_summarize
from memory.models.registry import PRESETS, Models, choose_models
from memory.models.settings import load_settings
from memory.workspace import Workspace, data_folder

DryRun = Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")]

_PREVIEW_LENGTH = 70


def gc(options: ScopeOptions, dry_run: DryRun = False) -> None:
    """Move expired memories to the trash.

    The important ones are first kept on a summary card.
    """
    _run(plan_gc, options, changed_to="moved to the trash", dry_run=dry_run)


def summarize(
    options: ScopeOptions,
    keep_messages: Annotated[
        bool, Option("--keep-messages", help="Make the cards, and expire nothing.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Condense conversations into summary cards.

    The messages that a card stands for expire, for gc to collect. What is pinned stays, and so do the
    facts, decisions and preferences that the user told the chat.
    """
    _run(partial(plan_summarize, expire=not keep_messages), options, changed_to="expired", dry_run=dry_run)


def undo(
    options: OwnerOptions,
    receipt_id: Annotated[str, Argument(metavar="RECEIPT", help="The id that the command printed.")],
) -> None:
    """Reverse an import, gc or summarize.

    A memory that has changed since is left as it is, and reported.
    """
    with options.workspace() as workspace:
        receipt = workspace.applier.undo(receipt_id, options.scope)
    restored = counted(receipt.changed + receipt.created, "memory", "memories")
    lines = [f"Undid {receipt.job}: {restored} restored, {receipt.removed:,} removed.", *_skips(receipt)]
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


def _run(planner: Planner, options: ScopeOptions, *, changed_to: str, dry_run: bool) -> None:
    with options.workspace() as workspace:
        plan = workspace.plan(planner, options.scope)
        if dry_run:
            receipt = Receipt(id=None, job=plan.job, created=len(plan.created), changed=len(plan.changed))
        else:
            receipt = workspace.applier.apply(plan, options.scope)
    would_be = "would be " if dry_run else ""
    left_alone = {memory_id for group in receipt.skipped for memory_id in group.memory_ids}
    lines = [
        f"{counted(receipt.created, 'card')} {would_be}made, "
        f"{counted(receipt.changed, 'memory', 'memories')} {would_be}{changed_to}.",
        *capped([shorten(m.text, _PREVIEW_LENGTH) for m in plan.changed if m.id not in left_alone]),
        *_skips(receipt),
    ]
    if receipt.id:
        lines.append(f"Receipt, for memloupe undo: {receipt.id}")
    show(documents.planned(plan, receipt, dry_run=dry_run), lines, as_json=options.as_json)


def _skips(receipt: Receipt) -> Iterator[str]:
    return capped([f"Skipped: {group.reason}" for group in receipt.skipped])
