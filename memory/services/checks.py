"""Saved checks: keeping them, running them, and running them under another policy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memory.analysis.quality.check_file import checks_as_json
from memory.analysis.quality.checks import (
    Result,
    checks_to_export,
    run_check,
    saved_and_recent_checks,
    saved_checks,
)
from memory.analysis.quality.impact import Impact, impact_of_policy
from memory.analysis.quality.sparing import Needed, needed_among
from memory.answering.citations import without_markers
from memory.answering.reply import Replier
from memory.core.check import Check
from memory.core.intake import masks_by_policy
from memory.core.masking import mask_secrets
from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.lifecycle.forgetting.gc import over_budget
from memory.services.base import Service
from memory.store.settings.checks import Checks, owners_of_checks


@dataclass(frozen=True, slots=True)
class Surplus:
    """What does not fit in a user's size budget."""

    memories: int
    needed: Sequence[Needed]  # Those of them that a passing check needs.


class CheckService(Service):
    def saved(self, scope: Scope) -> dict[str, Check]:
        """By id and oldest first, in all of the user's tasks."""
        with self._store.read() as tx:
            return Checks(tx.connection, scope).of_the_user()

    @masks_by_policy
    def save(self, checks: Iterable[Check], scope: Scope) -> None:
        """Each is saved for its own user, and replaces any saved check of the same question."""
        now = self._moment()
        checks = [
            replace(
                check,
                question=mask_secrets(check.question),
                must_say=tuple(map(mask_secrets, check.must_say)),
            )
            for check in checks
        ]
        with self._store.write() as tx:
            for user in dict.fromkeys(check.scope.user for check in checks):
                own = (check for check in checks if check.scope.user == user)
                Checks(tx.connection, replace(scope, user=user)).save(own, now)

    def delete(self, check_id: str, scope: Scope) -> None:
        with self._store.write() as tx:
            Checks(tx.connection, scope).delete([check_id])

    def export(self, scope: Scope) -> str:
        """The user's checks, as the JSON that `read_checks` reads."""
        now = self._moment()
        with self._store.read() as tx:
            return checks_as_json(checks_to_export(tx, scope, now))

    def run(self, check: Check, policy: Policy | None = None) -> Result:
        """In the check's own scope. Nothing is logged or renewed. A reply is written only if needed."""
        result = run_check(check, self._workspace.retriever.recall, policy=policy)
        if not (check.must_say and result.answered):
            return result
        turn = Replier(self._store, self._workspace.models).reply_to(result.trace)
        degraded = (*result.trace.degraded, *filter(None, [turn.problem]))
        return Result(check, replace(result.trace, degraded=degraded), without_markers(turn.reply))

    def over_budget(self, scope: Scope, policy: Policy | None = None) -> Surplus:
        """Under the stored policy, or under one that is about to be saved."""
        now = self._moment()
        with self._store.read() as tx:
            going = list(over_budget(tx, scope.owner, now, policy=policy).values())
            checks = saved_checks(tx, scope)
        return Surplus(len(going), needed_among(going, checks, self._workspace.retriever.recall))

    def impact_of_policy(self, policy: Policy, scope: Scope) -> tuple[Impact, Impact]:
        """On this user's checks and recent questions, and on every other user's checks."""
        with self._store.read_logs() as tx:
            own = saved_and_recent_checks(tx, scope.owner)
            others = (owner for owner in owners_of_checks(tx.connection) if owner != scope.owner)
            theirs = [check for owner in others for check in saved_checks(tx, owner)]
        recall = self._workspace.retriever.recall
        return impact_of_policy(policy, own, recall), impact_of_policy(policy, theirs, recall)
