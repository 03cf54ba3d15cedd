"""Runs the background jobs that are due. It keeps no state of its own, and never sleeps."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from memory.analysis.quality.sparing import sparing_checks
from memory.core.errors import StoreError
from memory.core.plan import Job, Plan
from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.core.text import counted
from memory.lifecycle.cards.background import LULL, plan_due_summaries
from memory.lifecycle.forgetting.gc import plan_gc
from memory.lifecycle.jobs import Planner
from memory.lifecycle.review.promote import plan_promote
from memory.store.database.store import Transaction
from memory.store.logs.journal import taken_back
from memory.store.memories.due import Due
from memory.store.settings.job_runs import Run, Runs, Seen
from memory.workspace import Workspace

Tally = Counter[str]  # What a job did, as counts of each kind of thing.

_MINUTE = timedelta(minutes=1)
_SCAN_INTERVAL = timedelta(seconds=5)
_SCANNED_AT_ONCE = 200
_LONG_REST = timedelta(minutes=30)  # For a job whose tries are costly, and likely to fail the same way.
_COLLECTING = (Job.GC, Job.BUDGET)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class JobStatus:
    name: str
    last_at: datetime | None
    outcome: str
    failed: bool
    next_at: datetime | None  # None when it is only run by hand.


@dataclass(frozen=True, slots=True)
class Chore:
    key: str
    name: str
    interval: Callable[[Policy], timedelta | None]  # None while the policy turns it off.
    steps: Callable[[Workspace], Sequence[Callable[[], Tally]]]  # One may fail without the rest.
    in_sandbox: bool = False
    after_failure: timedelta = timedelta(0)  # The shortest wait after a failed run.


class _UnfinishedError(Exception):
    """A step did what it could, and its plan says why it left out the rest."""

    def __init__(self, done: Tally, reason: str) -> None:
        super().__init__(reason)
        self.done = done


def _for_each_user(
    step: Callable[[Workspace, Scope], Tally], whose: Callable[[Due], list[Scope]], workspace: Workspace
) -> list[Callable[[], Tally]]:
    now = workspace.clock.now()
    with workspace.store.read() as tx:
        return [partial(step, workspace, owner) for owner in whose(Due(tx.connection, now))]


def _once(step: Callable[[Workspace], Tally], workspace: Workspace) -> list[Callable[[], Tally]]:
    return [partial(step, workspace)]


def _apply(planner: Planner, changed_to: str, workspace: Workspace, owner: Scope) -> Tally:
    done = Tally()
    if plan := sparing_checks(workspace.plan(planner, owner), workspace.store, workspace.retriever.recall):
        receipt = workspace.applier.apply(plan, owner)
        done.update({"cards made": receipt.created, changed_to: receipt.changed, "purged": receipt.removed})
    if plan.left_out:
        raise _UnfinishedError(done, plan.left_out[0].reason)
    return done


def _planned(
    planner: Planner, changed_to: str, whose: Callable[[Due], list[Scope]]
) -> Callable[[Workspace], list[Callable[[], Tally]]]:
    return partial(_for_each_user, partial(_apply, partial(_sparing_undone, planner), changed_to), whose)


def _sparing_undone(planner: Planner, tx: Transaction, owner: Scope, at: datetime) -> Plan:
    """Leave out the memories on which a person undid this job. They can still run it by hand."""
    if not (plan := planner(tx, owner, at)):
        return plan
    spared = taken_back(tx.connection, owner, _COLLECTING if plan.job in _COLLECTING else (plan.job,))
    kept = (group for group in plan.groups if spared.isdisjoint(c.memory.id for c in group.changes))
    return replace(plan, groups=tuple(kept))


def _tidy(workspace: Workspace) -> Tally:
    tidied = workspace.housekeeper.tidy()
    return Tally(
        {
            "old journal entries dropped": tidied.entries,
            "size samples thinned": tidied.samples,
            "databases compacted": int(tidied.compacted),
        }
    )


def _compact(workspace: Workspace) -> Tally:
    return Tally({"databases compacted": int(workspace.housekeeper.vacuum_in_a_lull())})


def _sample(workspace: Workspace, owner: Scope) -> Tally:
    now = workspace.clock.now()
    with workspace.store.read() as tx:
        if not tx.sizes(owner, now).changed_since_sampled():
            return Tally()
    with workspace.store.write() as tx:
        tx.sizes(owner, now).sample(None)
    return Tally({"sizes recorded": 1})


def _scan(workspace: Workspace) -> Tally:
    finished = workspace.review.scan(most=_SCANNED_AT_ONCE)
    return Tally({"batches scanned, with more to come": int(not finished)})


HOUSEKEEPING = Chore("housekeeping", "Housekeeping", lambda _: timedelta(days=1), partial(_once, _tidy))
# Summaries and promotions run before GC, which would otherwise remove the memories that they keep.
CHORES = (
    Chore(
        "summarize",
        "Summaries",
        lambda _: _MINUTE,
        _planned(plan_due_summaries, "changed", lambda due: due.active("summarize")),
        after_failure=_LONG_REST,
    ),
    Chore(
        "promote",
        "Promotion",
        lambda policy: _MINUTE if policy.promote_at_once else None,
        _planned(plan_promote, "promoted", Due.often_cited),
    ),
    Chore(
        "gc",
        "GC",
        lambda policy: policy.gc_interval,
        _planned(plan_gc, "moved to the trash", Due.with_garbage),
    ),
    Chore(
        "sizes",
        "Size sample",
        lambda _: _MINUTE,
        partial(_for_each_user, _sample, lambda due: due.active("sizes")),
    ),
    HOUSEKEEPING,
    Chore("compact", "Compaction", lambda _: _MINUTE, partial(_once, _compact), after_failure=_LONG_REST),
    Chore(
        "scan",
        "Similarity scan",
        lambda _: _SCAN_INTERVAL,
        partial(_once, _scan),
        in_sandbox=True,
        after_failure=_MINUTE,
    ),
)


class Scheduler:
    def __init__(self, workspace: Workspace, chores: Sequence[Chore] = CHORES) -> None:
        self._workspace = workspace
        self._chores = chores

    def status(self) -> list[JobStatus]:
        now = self._workspace.clock.now()
        with self._workspace.store.read() as tx:
            return self._status(tx, now)

    def run_due(self) -> list[str]:
        """Returns the names of the jobs that it ran."""
        return [
            chore.name
            for chore, status in zip(self._chores, self.status(), strict=True)
            # Check first, so that an idle workspace takes no locks.
            if _is_due(status, self._workspace.clock.now()) and self._run_alone(chore)
        ]

    def _run_alone(self, chore: Chore) -> bool:
        """Hold a lock, so that no other process starts the job even if it outlasts its interval."""
        with self._workspace.store.exclusive(f"job-{chore.key}") as taken:
            if not (taken and (claimed := self._claim(chore))):
                return False
            run = self._run(chore, *claimed)
            with self._workspace.store.write() as tx:
                Runs(tx.connection).record(chore.key, run)
        return True

    def _status(self, tx: Transaction, now: datetime) -> list[JobStatus]:
        recorded, runs = tx.settings.read(), Runs(tx.connection).latest()
        statuses = []
        for chore in self._chores:
            run = runs.get(chore.key)
            allowed = chore.in_sandbox or recorded.clock_offset is None
            interval = chore.interval(recorded.policy) if allowed else None
            if interval and run and run.failed:
                interval = max(interval, chore.after_failure)
            statuses.append(
                JobStatus(
                    name=chore.name,
                    last_at=run.at if run else None,
                    outcome=run.outcome if run else "It has not run yet.",
                    failed=run.failed if run else False,
                    next_at=_next_at(run, interval, now) if interval else None,
                )
            )
        return statuses

    def _claim(self, chore: Chore) -> tuple[Run, Seen] | None:
        """Record the start, unless another process has run it since this one looked.

        Returns that record, and how far the job will have looked if it succeeds.
        """
        now = self._workspace.clock.now()
        with self._workspace.store.write() as tx:
            if not _is_due(self._status(tx, now)[self._chores.index(chore)], now):
                return None
            due = Due(tx.connection, now)
            started = Run(now, "It started, and has not finished.", seen=due.seen_by(chore.key))
            Runs(tx.connection).record(chore.key, started)
            # A summary waits for a lull, so what has only just happened is looked at again next time.
            return started, due.seen_after(started.seen, but_for=LULL)

    def _run(self, chore: Chore, started: Run, seen: Seen) -> Run:
        done = Tally()
        failures: list[Exception] = []
        with self._surviving(chore, failures):
            for step in chore.steps(self._workspace):
                with self._surviving(chore, failures):
                    done += step()
        return Run(started.at, _outcome(done, failures), bool(failures), started.seen if failures else seen)

    @contextmanager
    def _surviving(self, chore: Chore, failures: list[Exception]) -> Iterator[None]:
        try:
            yield
        except (_UnfinishedError, StoreError) as error:
            log.warning("%s in %s: %s", chore.name, self._workspace.folder, error)
            failures.append(error)
        except Exception as error:  # Even a bug must not stop the other jobs. It is logged, and shown.
            log.exception("%s failed in %s", chore.name, self._workspace.folder)
            failures.append(error)


def _next_at(run: Run | None, interval: timedelta, now: datetime) -> datetime:
    # A run well in the future means that the clock was put back, as a sandbox's can be.
    return now if run is None or run.at > now + interval else run.at + interval


def _is_due(status: JobStatus, now: datetime) -> bool:
    return status.next_at is not None and status.next_at <= now


def _outcome(done: Tally, failures: Sequence[Exception]) -> str:
    unfinished = [error for error in failures if isinstance(error, _UnfinishedError)]
    errors = [error for error in failures if error not in unfinished]
    done = sum((error.done for error in unfinished), done)
    counts = "; ".join(f"{what}: {count:,}" for what, count in done.items())
    said = [f"{counts.capitalize()}."] if counts else []
    said += dict.fromkeys(map(str, unfinished))
    if errors:
        # Only the kind of error, since its message may quote a memory.
        kinds = ", ".join(dict.fromkeys(type(error).__name__ for error in errors))
        said.append(f"{counted(len(errors), 'failure')} ({kinds}); the log has the details.")
    return " ".join(said) or "Nothing is left to do."
