"""Routes that preview a job, apply what was previewed, and undo it."""

import threading
from typing import Annotated

from cachetools import TTLCache
from fastapi import APIRouter, Depends, Query, Request
from pydantic import Field

from memory.core.errors import NotFoundError
from memory.core.plan import Group, Job, Plan
from memory.core.record import Status, Tier, new_id
from memory.core.scope import Scope
from memory.core.trace import Origin
from memory.server.responses import Receipt, Result, Skipped
from memory.server.rest.dependencies import Body, Calling, Opened, Page, Paged, Reply, Scoped
from memory.services.values import JOBS

_KEPT_MINUTES = 15
_MOST_ROWS = 200_000  # In all the plans that are kept. The oldest make way.
_ROWS_FOR_EACH = 20

router = APIRouter(tags=["Plans"])


class KeptPlans:
    """A plan stays on the server, so that a caller can apply only what a job really planned."""

    def __init__(self) -> None:
        self._plans: TTLCache[tuple[Scope, str], Plan] = TTLCache(
            _MOST_ROWS, _KEPT_MINUTES * 60, getsizeof=_rows
        )
        self._lock = threading.Lock()

    def add(self, plan: Plan) -> str:
        with self._lock:
            self._plans[plan.scope.owner, (plan_id := new_id())] = plan
        return plan_id

    def get(self, plan_id: str, scope: Scope) -> Plan:
        with self._lock:
            plan = self._plans.get((scope.owner, plan_id))
        if plan is None:
            raise NotFoundError("plan", plan_id, f"A plan is kept for {_KEPT_MINUTES} minutes.")
        return plan


def _rows(plan: Plan) -> int:
    return min(_ROWS_FOR_EACH + sum(len(group.changes) for group in plan.groups), _MOST_ROWS)


async def _kept(request: Request) -> KeptPlans:
    kept: KeptPlans = request.app.state.plans
    return kept


Kept = Annotated[KeptPlans, Depends(_kept)]


class NewPlan(Body):
    job: str = Field(json_schema_extra={"enum": [str(job) for job in JOBS]})
    memory_ids: list[str] | None = Field(None, description="For `restore`. Other jobs choose their own.")


class PlannedChange(Result):
    memory_id: str
    new: bool
    status: Status | None = Field(description="Afterwards. Null means purged, which cannot be undone.")
    tier: Tier


class PlannedGroup(Result):
    """It is applied whole, or skipped whole if one of its memories has changed since."""

    reason: str
    changes: list[PlannedChange]


class GroupPage(Page[PlannedGroup]):
    pass


class Preview(Result):
    plan_id: str
    job: Job
    groups: GroupPage
    left_out: list[Skipped]


@router.post("/plans")
def plan(services: Opened, scope: Scoped, kept: Kept, new: NewPlan) -> Preview:
    """Preview a job, with the first page of its groups. It changes nothing."""
    made = services.plans.job(new.job, scope, memory_ids=new.memory_ids)
    return _preview(kept.add(made), made, Paged())


@router.get("/plans/{plan_id}")
def get_plan(caller: Calling, kept: Kept, plan_id: str, asked: Annotated[Paged, Query()]) -> Preview:
    """Another page of a plan's groups."""
    return _preview(plan_id, kept.get(plan_id, caller.scope(asked)), asked)


@router.post("/plans/{plan_id}/apply")
def apply(services: Opened, scope: Scoped, kept: Kept, plan_id: str) -> Receipt:
    """Write what was previewed. Applying it again skips every group."""
    return Receipt.of(services.plans.apply(kept.get(plan_id, scope), scope, Origin.REST))


@router.post("/receipts/{receipt_id}/undo")
def undo(services: Opened, reply: Reply, scope: Scoped, receipt_id: str) -> Receipt:
    """Reverse an apply, an update or a forget, skipping what has changed since."""
    result = services.plans.undo(receipt_id, scope)
    return reply(result, Receipt.of(result))


def _preview(plan_id: str, made: Plan, page: Paged) -> Preview:
    groups = made.groups[page.offset : page.offset + page.limit]
    return Preview(
        plan_id=plan_id,
        job=made.job,
        groups=GroupPage.of(list(map(_planned, groups)), total=len(made), offset=page.offset),
        left_out=list(map(Skipped.model_validate, made.left_out)),
    )


def _planned(group: Group) -> PlannedGroup:
    changes = [
        PlannedChange(
            memory_id=change.memory.id,
            new=change.before is None,
            status=change.after.status if change.after else None,
            tier=change.memory.tier,
        )
        for change in group.changes
    ]
    return PlannedGroup(reason=group.reason, changes=changes)
