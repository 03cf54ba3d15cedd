"""The jobs that can be planned by name."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial

from memory.core.errors import InvalidInputError
from memory.core.plan import Job, Plan
from memory.core.scope import Scope
from memory.lifecycle.cards.distil import plan_distil
from memory.lifecycle.cards.summarize import plan_summarize
from memory.lifecycle.forgetting.demote import plan_demote
from memory.lifecycle.forgetting.end_task import plan_end_task
from memory.lifecycle.forgetting.gc import plan_budget, plan_gc, plan_purge
from memory.lifecycle.forgetting.restore import plan_restore
from memory.lifecycle.review.merge import plan_merge
from memory.lifecycle.review.promote import plan_promote
from memory.lifecycle.review.supersede import plan_supersede
from memory.store.database.store import Transaction

Planner = Callable[[Transaction, Scope, datetime], Plan]

_PLANNERS: dict[str, Planner] = {
    Job.GC: plan_gc,
    Job.BUDGET: plan_budget,
    Job.PURGE: plan_purge,
    Job.END_TASK: plan_end_task,
    Job.SUMMARIZE: plan_summarize,
    "distil": plan_distil,
    Job.PROMOTE: plan_promote,
    Job.DEMOTE: plan_demote,
    Job.MERGE: plan_merge,
    Job.SUPERSEDE: plan_supersede,
}
JOBS = (*_PLANNERS, Job.RESTORE)


def planner(job: str, memory_ids: Collection[str] | None = None) -> Planner:
    if not isinstance(job, str) or job not in JOBS:
        raise InvalidInputError(f"There is no job called {job!r}. Use one of: {', '.join(JOBS)}.")
    if job == Job.RESTORE:
        if memory_ids is None:
            raise InvalidInputError("A restore needs to know which memories. Give memory_ids.")
        return partial(plan_restore, memory_ids=memory_ids)
    if memory_ids is not None:
        raise InvalidInputError(f"The {job} job chooses its own memories. Leave out memory_ids.")
    return _PLANNERS[job]
