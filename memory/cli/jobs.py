"""The gc and summarize commands, for one user or for all, and undo."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from memory.cli import json_output
from memory.cli.options import OwnerOptions, ScopeOptions
from memory.cli.output import capped, show, warn
from memory.core.errors import MemloupeError
from memory.core.plan import Job, Plan, Receipt
from memory.core.scope import Scope
from memory.core.text import counted, shorten
from memory.services import Services
from memory.services.plans import PlanService

_PREVIEW_LENGTH = 70
DryRun = Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")]
AllUsers = Annotated[bool, Option("--all-users", help="Run for every tenant and user, one after another.")]


def gc(options: ScopeOptions, dry_run: DryRun = False, all_users: AllUsers = False) -> None:
    """Move expired memories to the trash, and purge old trash.

    The important ones are first kept on a summary card. What is over the size budget goes to the trash
    too. Old trash and old superseded versions are purged for good, and old logs are dropped once a day.
    """
    command = _JobCommand(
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
    _JobCommand(make_plan=make_plan, changed_to="expired", dry_run=dry_run).run(options, all_users=all_users)


def undo(
    options: OwnerOptions,
    receipt_id: Annotated[str, Argument(metavar="RECEIPT", help="The id that the command printed.")],
    erase: Annotated[
        bool, Option("--erase", help="For an import: also erase its text from the history, for good.")
    ] = False,
) -> None:
    """Reverse an import, gc or summarize.

    A memory that has changed since is left as it is, and reported. So is one that was purged.
    """
    with options.services() as services:
        if erase:
            report = services.imports.erase(receipt_id, options.scope)
            erased = f"Undid import, and erased {counted(report.memories, 'memory', 'memories')}."
            show(asdict(report), [erased, *report.pending], as_json=options.as_json)
            return
        receipt = services.plans.undo(receipt_id, options.scope)
    restored = counted(receipt.changed + receipt.created, "memory", "memories")
    lines = [f"Undid {receipt.job}: {restored} restored, {receipt.removed:,} removed.", *_skips(receipt)]
    show(json_output.applied(receipt), lines, as_json=options.as_json)


@dataclass(frozen=True, slots=True, kw_only=True)
class _JobCommand:
    make_plan: Callable[[PlanService, Scope], Plan]
    changed_to: str
    dry_run: bool

    def run(self, options: ScopeOptions, *, all_users: bool) -> None:
        if all_users and options.scope != Scope():
            raise BadParameter("--all-users covers everyone, so give it with no --tenant, --user or --task.")
        with options.services() as services:
            if all_users:
                self._for_everyone(services, as_json=options.as_json)
            else:
                document, lines, failure = self._for_one(services, options.scope)
                show(document, lines, as_json=options.as_json)
                if failure:
                    warn(failure)
                    raise Exit(1)

    def _for_everyone(self, services: Services, *, as_json: bool) -> None:
        owners = services.settings.users()
        done, failures, lines = [], [], []
        for owner in owners:
            try:
                document, said, failure = self._for_one(services, owner, unattended=True)
            except MemloupeError as error:
                failure = str(error)
            else:
                done.append((owner, document))
                lines += [f"{owner.tenant} / {owner.user}:", *(f"  {line}" for line in said)]
            if failure:
                warn(f"{owner.tenant} / {owner.user}: {failure}")
                failures.append((owner, failure))
        show(
            json_output.for_everyone(done, failures), lines if owners else ["No users yet."], as_json=as_json
        )
        if failures:
            raise Exit(1)

    def _for_one(
        self, services: Services, scope: Scope, *, unattended: bool = False
    ) -> tuple[json_output.Document, list[str], str | None]:
        """What it did, as a document and as lines, and why it could not do the rest."""
        plan = self.make_plan(services.plans, scope)
        plan = services.plans.sparing_checks(plan) if unattended else plan
        receipt = _expected(plan) if self.dry_run else services.plans.apply(plan, scope)
        document = json_output.planned(plan, receipt, dry_run=self.dry_run)
        return document, list(self._lines(plan, receipt)), plan.left_out[0].reason if plan.left_out else None

    def _lines(self, plan: Plan, receipt: Receipt) -> Iterator[str]:
        would_be = "would be " if self.dry_run else ""
        purged = f", {receipt.removed:,} {would_be}purged for good" if receipt.removed else ""
        yield (
            f"{counted(receipt.created, 'card')} {would_be}made, "
            f"{counted(receipt.changed, 'memory', 'memories')} {would_be}{self.changed_to}{purged}."
        )
        left_alone = {memory_id for group in receipt.skipped for memory_id in group.memory_ids}
        touched = [
            (group.reason, change)
            for group in plan.groups
            for change in group.changes
            if change.before and change.before.id not in left_alone
        ]
        # What was purged must not live on in cron's mail.
        listed = (change.memory for _, change in touched if change.after or self.dry_run)
        yield from capped([shorten(memory.text, _PREVIEW_LENGTH) for memory in listed])
        if plan.job is Job.GC and touched:
            reasons = Counter(reason for reason, _ in touched)
            yield " ".join(f"{reason}: {count:,}." for reason, count in reasons.items())
        yield from _skips(receipt)
        if receipt.id:
            yield f"Receipt, for memloupe undo: {receipt.id}"


def _skips(receipt: Receipt) -> Iterator[str]:
    return capped([f"Skipped: {group.reason}" for group in receipt.skipped])


def _expected(plan: Plan) -> Receipt:
    return Receipt(
        id=None,
        job=plan.job,
        created=len(plan.created),
        changed=len(plan.changed) - len(plan.purged),
        removed=len(plan.purged),
        skipped=plan.left_out,
    )
