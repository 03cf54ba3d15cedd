"""The jobs that can be planned by name."""

from collections.abc import Callable
from datetime import datetime

from memory.core.errors import InvalidInputError
from memory.core.plan import Job, Plan
from memory.core.scope import Scope
from memory.lifecycle.gc import plan_gc
from memory.lifecycle.promote import plan_promote
from memory.lifecycle.summarize import plan_summarize
from memory.store.store import Transaction

Planner = Callable[[Transaction, Scope, datetime], Plan]

_PLANNERS: dict[str, Planner] = {Job.GC: plan_gc, Job.SUMMARIZE: plan_summarize, Job.PROMOTE: plan_promote}


def planner(job: str) -> Planner:
    if not isinstance(job, str) or job not in _PLANNERS:
        raise InvalidInputError(f"There is no job called {job!r}. Use one of: {', '.join(_PLANNERS)}.")
    return _PLANNERS[job]
