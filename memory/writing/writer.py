"""Storing one text, and renewing what was used."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from memory.core.clock import Clock
from memory.core.draft import Draft, Outcome, Written
from memory.core.errors import InvalidInputError, ModelError
from memory.core.intake import masks_by_policy
from memory.core.lifetime import referenced
from memory.core.plan import Change, Group, Job, Plan
from memory.core.policy import Policy
from memory.core.record import Status
from memory.core.scope import Scope
from memory.core.trace import Origin
from memory.models.registry import Models
from memory.store.database.store import Store, Transaction
from memory.store.logs.journal import Refusal
from memory.writing.apply import commit
from memory.writing.compose import compose
from memory.writing.embedding import Embedding
from memory.writing.importance import rate_importance
from memory.writing.placement import place
from memory.writing.projects import in_its_place
from memory.writing.store_gate import refusal
from memory.writing.validation import validated

# Far enough for a wrong time zone. A clock that was once years ahead must not drag every later time along.
_LONGEST_STEP_BACK = timedelta(hours=26)


class Writer:
    def __init__(self, store: Store, models: Models, embedding: Embedding, clock: Clock) -> None:
        self._store = store
        self._models = models
        self._embedding = embedding
        self._clock = clock

    @masks_by_policy
    def remember(self, draft: Draft, scope: Scope, origin: Origin | None = None) -> Written:
        draft = validated(draft)
        policy, now = self._store.policy(), self._clock.now()
        if reason := refusal(draft, policy, now):
            with self._store.write() as tx:
                tx.journal(scope).refuse([Refusal(draft.text, reason, draft)], now, origin)
            return Written(outcome=Outcome.REFUSED, reason=reason)

        draft, caveat = self._rated(draft, policy)
        draft, scope = in_its_place(draft, scope, now)
        with self._store.read() as tx:
            stamp = _in_order(tx, scope, now)
        new = compose(draft, scope, policy, stamp)
        vectors = self._embedding.vectors(new)
        # Placed under the write lock, so two writers of one text or key cannot both come first.
        with self._store.write() as tx:
            group, written = place(new, supersedes=draft.supersedes, tx=tx, scope=scope, now=now)
            commit(tx, Job.REMEMBER, [group], scope=scope, now=now, vectors=vectors, origin=origin)
        return replace(written, reason=f"{written.reason} {caveat}") if caveat else written

    def _rated(self, draft: Draft, policy: Policy) -> tuple[Draft, str | None]:
        """The draft with the chat model's importance, if the policy wants it; or why it has none."""
        if draft.importance is not None or not policy.model_importance:
            return draft, None
        try:
            return replace(draft, importance=rate_importance(draft.text, self._models.chat)), None
        except ModelError as error:
            return draft, f"Its importance was set by rule. {error}"


def plan_store_anyway(tx: Transaction, scope: Scope, now: datetime, *, draft: Draft) -> Plan:
    """A person overrules the store gate. Secrets are still masked, and a duplicate is still only renewed."""
    draft = validated(draft)
    if not draft.text:
        raise InvalidInputError("The text is empty, so there is nothing to store. Type some words.")
    new = compose(draft, scope, tx.policy, _in_order(tx, scope, now))
    group, _ = place(new, supersedes=draft.supersedes, tx=tx, scope=scope, now=now)
    return tx.plan(Job.REMEMBER, [group], scope, now)


def _in_order(tx: Transaction, scope: Scope, now: datetime) -> datetime:
    """The time for a new memory. If the clock has stepped back, it is just after the last one's."""
    last = tx.memories(scope, now).last_said(within=_LONGEST_STEP_BACK)
    return last + timedelta.resolution if last else now


def renew(
    tx: Transaction, memory_ids: Iterable[str], scope: Scope, now: datetime, origin: Origin | None = None
) -> None:
    """Count one reference to each of these memories that is still live."""
    policy = tx.policy
    cited = tx.memories(scope, now).with_shared().by_id(memory_ids).values()
    for shared, whose in ((False, scope), (True, scope.shared)):
        groups = [
            Group("Cited", (Change(memory, referenced(memory, policy, now)),))
            for memory in cited
            if memory.status is Status.LIVE and memory.shared is shared
        ]
        commit(tx, Job.RENEW, groups, scope=whose, now=now, origin=origin)
