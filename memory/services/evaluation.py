"""Running many checks at once, keeping the runs, and suggesting a policy from them."""

from collections.abc import Sequence

from memory.analysis.quality.checks import Result, as_run, saved_checks
from memory.analysis.quality.tuning import OnProgress, Suggestion, suggest_policy
from memory.core.check import Check
from memory.core.check_run import CheckRun
from memory.core.errors import InvalidInputError, NotFoundError
from memory.core.intake import admitted, masks_by_policy
from memory.core.policy import Policy
from memory.core.scope import MAX_NAME_LENGTH, Scope
from memory.core.watching import Watchable
from memory.services.base import Service
from memory.services.checks import CheckService
from memory.services.watching import WatchService
from memory.store.logs.check_runs import RUNS_KEPT, CheckRuns
from memory.store.settings.checks import owners_of_checks
from memory.watching.second_opinion import as_trace
from memory.workspace import Workspace


class EvaluationService(Service):
    """A scope here stands for its whole tenant."""

    def __init__(self, workspace: Workspace, checks: CheckService, watching: WatchService) -> None:
        super().__init__(workspace)
        self._checks = checks
        self._watching = watching

    def saved_checks(self, scope: Scope) -> list[Check]:
        with self._store.read() as tx:
            owners = (owner for owner in owners_of_checks(tx.connection) if owner.tenant == scope.tenant)
            return [check for owner in owners for check in saved_checks(tx, owner)]

    def evaluate(
        self,
        checks: Sequence[Check],
        scope: Scope,
        *,
        name: str,
        policy: Policy | None = None,
        retriever: Watchable | None = None,
        progress: OnProgress = lambda _: None,
    ) -> CheckRun:
        """Run the checks under the saved policy, under another, or against a watched retriever."""
        if not checks:
            raise InvalidInputError(f"Tenant {scope.tenant} has no saved check. Save one, or name a file.")
        if policy and retriever:
            raise InvalidInputError("A policy has no effect on a watched retriever. Give one or the other.")
        results = []
        for done, check in enumerate(checks):
            progress(done / len(checks))
            results.append(self._against(retriever, check) if retriever else self._checks.run(check, policy))
        return self.keep(results, scope, name=name, policy=policy, retriever=retriever)

    @masks_by_policy
    def keep(
        self,
        results: Sequence[Result],
        scope: Scope,
        *,
        name: str,
        policy: Policy | None = None,
        retriever: Watchable | None = None,
    ) -> CheckRun:
        name = admitted(name, what="name", limit=MAX_NAME_LENGTH)
        policy = policy or self._store.policy()
        run = as_run(
            results,
            name=name,
            at=self._moment(),
            policy=policy,
            retriever=retriever.name if retriever else None,
        )
        with self._store.write() as tx:
            CheckRuns(tx.connection, scope).add(run)
        return run

    def runs(self, scope: Scope, limit: int = RUNS_KEPT) -> list[CheckRun]:
        """The latest first."""
        with self._store.read() as tx:
            return CheckRuns(tx.connection, scope).latest(limit)

    def run_called(self, name: str, scope: Scope) -> CheckRun:
        """The latest with this id or this name."""
        if run := next((run for run in self.runs(scope) if name in (run.id, run.name)), None):
            return run
        raise NotFoundError("run", name, "A run's name will do too.")

    def suggest_policy(self, checks: Sequence[Check], progress: OnProgress = lambda _: None) -> Suggestion:
        """Nothing is saved."""
        recall = self._workspace.retriever.recall
        return suggest_policy(checks, recall, self._store.policy(), self._moment(), progress)

    def _against(self, retriever: Watchable, check: Check) -> Result:
        call = self._watching.call_like_the_last(retriever, check.question, check.scope)
        search = self._watching.ask(retriever, call, check.scope)
        return Result(check, as_trace(search), reply="\n".join(record.text for record in search.returned))
