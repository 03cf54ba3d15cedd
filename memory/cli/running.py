"""Runs a lifecycle job for one user or for all, and says what it did."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from typer import BadParameter, Exit

from memory.cli import documents
from memory.cli.options import ScopeOptions
from memory.cli.output import capped, show, warn
from memory.core.errors import MemloupeError
from memory.core.plan import Job, Plan, Receipt
from memory.core.scope import Scope
from memory.core.text import counted, shorten
from memory.services import Services
from memory.services.plans import PlanService

_PREVIEW_LENGTH = 70


@dataclass(frozen=True, slots=True, kw_only=True)
class JobCommand:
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
                document, said, failure = self._for_one(services, owner)
            except MemloupeError as error:
                failure = str(error)
            else:
                done.append((owner, document))
                lines += [f"{owner.tenant} / {owner.user}:", *(f"  {line}" for line in said)]
            if failure:
                warn(f"{owner.tenant} / {owner.user}: {failure}")
                failures.append((owner, failure))
        show(documents.for_everyone(done, failures), lines if owners else ["No users yet."], as_json=as_json)
        if failures:
            raise Exit(1)

    def _for_one(self, services: Services, scope: Scope) -> tuple[documents.Document, list[str], str | None]:
        """What it did, as a document and as lines, and why it could not do the rest."""
        plan = self.make_plan(services.plans, scope)
        receipt = _expected(plan) if self.dry_run else services.plans.apply(plan, scope)
        document = documents.planned(plan, receipt, dry_run=self.dry_run)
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
        yield from skips(receipt)
        if receipt.id:
            yield f"Receipt, for memloupe undo: {receipt.id}"


def skips(receipt: Receipt) -> Iterator[str]:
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
