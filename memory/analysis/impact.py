"""What a plan would cost, found by asking recent questions of the state that it would leave."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from memory.analysis.checks import Check, recent_checks
from memory.core.plan import Plan
from memory.core.scope import Scope
from memory.core.stats import Stats
from memory.core.trace import Trace, Verdict
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.assumed import store_after
from memory.store.store import Store
from memory.writing.embedding import Embedding

Recall = Callable[[Request, Scope], Trace]


@dataclass(frozen=True, slots=True)
class Loss:
    check: Check
    still_answered: bool  # From other evidence, which may or may not say the same.
    lost_already: bool  # Its evidence has expired, and the plan is the last step.


@dataclass(frozen=True, slots=True)
class Impact:
    checked: int
    losses: tuple[Loss, ...]


def sizes_around(plan: Plan, store: Store) -> tuple[Stats, Stats]:
    """The scope's size before the plan, and after it."""
    with store.read() as tx, store_after(plan, store) as after:
        return tx.sizes(plan.scope, plan.made_for).stats(), after.tx.sizes(plan.scope, plan.made_for).stats()


def impact_of(plan: Plan, retriever: Retriever, embedding: Embedding) -> Impact:
    with retriever.store.read() as tx:
        checks = recent_checks(tx, plan.scope)
    touched = {memory.id for memory in plan.changed}
    reworded = [change.after for change in plan.changes() if change.after and change.changes_search_text]
    # A question can only be hurt by losing its memory, or by a new text that takes its place.
    exposed = [check for check in checks if reworded or check.expects.id in touched]
    if not exposed:
        return Impact(len(checks), ())

    with retriever.assuming(plan, embedding.vectors(reworded)) as recall:
        # Being pushed out is rare, so the reranker is spared where a quick search finds nothing amiss.
        traces = [
            (check, _ask(check, recall, plan.made_for))
            for check in exposed
            if check.expects.id in touched
            or not check.passes(_ask(check, recall, plan.made_for, rerank=False))
        ]
    losses = []
    for check, trace in traces:
        if check.passes(trace):
            continue
        passes_today = check.passes(_ask(check, retriever.recall, plan.made_for))
        if passes_today or check.expects.id in touched:
            losses.append(Loss(check, trace.verdict is Verdict.ANSWER, lost_already=not passes_today))
    return Impact(len(checks), tuple(losses))


def _ask(check: Check, recall: Recall, at: datetime, *, rerank: bool | None = None) -> Trace:
    return recall(Request(query=check.question, filters=check.filters, rerank=rerank, at=at), check.scope)
