"""Making a plan, weighing what it would cost, applying it and undoing it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from typing import Concatenate, ParamSpec

from memory.analysis.quality.impact import Impact, impact_of, sizes_around
from memory.analysis.quality.sparing import sparing_checks
from memory.core.plan import Change, Job, Plan, Receipt
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.stats import Stats
from memory.core.trace import Origin
from memory.lifecycle.cards.distil import plan_distil
from memory.lifecycle.cards.summarize import plan_summarize, plan_summarize_chosen
from memory.lifecycle.forgetting.extend import plan_extend, plan_pin
from memory.lifecycle.forgetting.gc import plan_purge
from memory.lifecycle.forgetting.restore import plan_restore
from memory.lifecycle.jobs import planner
from memory.lifecycle.manual import bulk_actions
from memory.lifecycle.manual.merge import plan_join
from memory.lifecycle.manual.merge_names import plan_merge_names
from memory.lifecycle.review.merge import plan_merge
from memory.services.base import Service
from memory.store.database.store import Transaction
from memory.store.logs.journal import Entry, Refusal
from memory.writing.writer import plan_store_anyway

MakePlan = Callable[[Scope], Plan]  # A method of `PlanService`, with all its other arguments given.

P = ParamSpec("P")

_MOST_RETOLD = 1_000


def _method(
    plan: Callable[Concatenate[Transaction, Scope, datetime, P], Plan],
) -> Callable[Concatenate["PlanService", Scope, P], Plan]:
    """A planner as a method, which supplies its transaction and the time."""

    def method(self: "PlanService", scope: Scope, /, *args: P.args, **kwargs: P.kwargs) -> Plan:
        return self._workspace.plan(lambda tx, scope, at: plan(tx, scope, at, *args, **kwargs), scope)

    return method


class PlanService(Service):
    """Only `apply` and `undo` change anything."""

    def job(
        self, name: str, scope: Scope, at: datetime | None = None, memory_ids: Collection[str] | None = None
    ) -> Plan:
        """Plan one of `JOBS`, such as "gc". Only "restore" takes `memory_ids`."""
        chosen = planner(name, memory_ids)
        self._workspace.review.prepare(name)
        return self._workspace.plan(chosen, scope, at)

    # Jobs with options, such as `plans.summarize(scope, expire=False)`.
    distil = _method(plan_distil)
    merge_duplicates = _method(plan_merge)
    merge_names = _method(plan_merge_names)
    purge = _method(plan_purge)
    store_anyway = _method(plan_store_anyway)
    summarize = _method(plan_summarize)

    # Changes to memories that a person has chosen, such as `plans.pin(scope, memory_ids=ids)`.
    archive = _method(bulk_actions.plan_archive)
    extend = _method(plan_extend)
    join = _method(plan_join)
    move = _method(bulk_actions.plan_move)
    pin = _method(plan_pin)
    restore = _method(plan_restore)
    retier = _method(bulk_actions.plan_retier)
    summarize_chosen = _method(plan_summarize_chosen)
    tag = _method(bulk_actions.plan_tag)
    trash = _method(bulk_actions.plan_trash_chosen)
    unpin = _method(bulk_actions.plan_unpin)

    def sizes_around(self, plan: Plan) -> tuple[Stats, Stats]:
        """The size of the plan's scope before it, and after it."""
        return sizes_around(plan, self._store)

    def impact(self, plan: Plan) -> Impact:
        """The checks and recent questions that the plan would harm."""
        return impact_of(plan, self._store, self._workspace.retriever, self._workspace.embedding)

    def sparing_checks(self, plan: Plan) -> Plan:
        """For a job that nobody previews: the plan, less what a passing check needs."""
        return sparing_checks(plan, self._store, self._workspace.retriever.recall)

    def apply(self, plan: Plan, scope: Scope, origin: Origin | None = None) -> Receipt:
        """A group whose memories have changed since the plan was made is skipped, and reported."""
        return self._workspace.applier.apply(plan, scope, origin)

    def undo(self, receipt_id: str | None, scope: Scope) -> Receipt:
        return self._workspace.applier.undo(receipt_id, scope)

    def journal(
        self, scope: Scope, *, jobs: Collection[Job] | None, limit: int, offset: int = 0
    ) -> list[Entry]:
        """What has been applied, the latest first. None for `jobs` means all of them."""
        with self._store.read() as tx:
            return tx.journal(scope).entries(limit=limit, offset=offset, jobs=jobs)

    def changes_of(self, entry: Entry, scope: Scope) -> list[Change] | None:
        """What the entry did, purges apart. None if that was a great deal, or the history has lost some."""
        if entry.created + entry.changed > _MOST_RETOLD:
            return None
        now = self._moment()
        return self._cached(("changes", entry.id), scope, now, lambda tx: _retold(entry, tx, scope, now))

    def refusals(self, scope: Scope, *, limit: int) -> list[Refusal]:
        """The latest writes that the store gate refused."""
        with self._store.read() as tx:
            return tx.journal(scope).refusals(limit)


def _retold(entry: Entry, tx: Transaction, scope: Scope, now: datetime) -> list[Change] | None:
    logged = tx.changes.logged(entry.id, scope)
    wanted = {row.memory_id: row.version_after or 0 for row in logged}
    current = tx.memories(scope, now).by_id(wanted)
    after = {id_: memory for id_, memory in current.items() if memory.version == wanted[id_]}
    after |= tx.changes.past_versions(wanted, scope)
    if any(row.final or row.memory_id not in after for row in logged):
        return None
    return [Change(row.before and _timeless(row.before), _timeless(after[row.memory_id])) for row in logged]


def _timeless(memory: MemoryRecord) -> MemoryRecord:
    """Being expired comes of time passing, and is no job's doing."""
    return replace(memory, status=Status.LIVE) if memory.status is Status.EXPIRED else memory
