"""Finds the answers that a plan or a policy would lose, by running the checks on a preview of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.analysis.quality.checks import Recall, Result, run_check, saved_and_recent_checks
from memory.core.check import Check, Expected, has_words
from memory.core.plan import Plan
from memory.core.policy import Policy
from memory.core.record import MemoryRecord
from memory.core.stats import Stats
from memory.core.text import fingerprint
from memory.retrieval.retriever import Retriever
from memory.store.database.preview import store_after
from memory.store.database.store import Store
from memory.writing.embedding import Embedding


@dataclass(frozen=True, slots=True)
class Loss:
    result: Result
    lost_already: bool = False  # The check already fails, as its evidence has expired.
    memory_ids: frozenset[str] = frozenset()  # Those that the check needs and the plan changes.


@dataclass(frozen=True, slots=True)
class Impact:
    checks: tuple[Check, ...]
    losses: tuple[Loss, ...]
    failing_anyway: int = 0  # Saved checks that fail with or without the change.


def sizes_around(plan: Plan, store: Store) -> tuple[Stats, Stats]:
    """The scope's size before the plan, and after it."""
    with store.read() as tx, store_after(plan, store) as after:
        sizes, planned = (side.sizes(plan.scope, plan.made_for) for side in (tx, after.tx))
        return sizes.stats(), sizes.stats_after(planned, list({c.memory.id for c in plan.changes()}))


def impact_of(plan: Plan, store: Store, retriever: Retriever, embedding: Embedding) -> Impact:
    with store.read_logs() as tx:
        checks = saved_and_recent_checks(tx, plan.scope)
    changed = _Changed(plan.changed)
    reworded = [change.after for change in plan.changes() if change.after and change.changes_search_text]

    def loses_a_memory(check: Check) -> bool:
        return bool(changed.among(check.needed))

    def may_suffer(check: Check, recall: Recall) -> bool:
        if not check.implied or loses_a_memory(check):
            return True
        # Otherwise only a new text can push its evidence out. That is rare, so try a quick search first, and
        # use the reranker only if that fails.
        return bool(reworded) and not run_check(check, recall, at=plan.made_for, rerank=False).passed

    if not any(reworded or not check.implied or loses_a_memory(check) for check in checks):
        return Impact(tuple(checks), ())
    with retriever.assuming(plan, embedding.vectors(reworded)) as recall:
        results = [
            run_check(check, recall, at=plan.made_for) for check in checks if may_suffer(check, recall)
        ]
    losses, failing_anyway = [], 0
    for result in (result for result in results if not result.passed):
        today = run_check(result.check, retriever.recall, at=plan.made_for)
        lost = changed.among(result.missing)
        if today.passed or lost:
            losses.append(Loss(result, lost_already=not today.passed, memory_ids=lost))
        else:
            failing_anyway += not result.check.implied
    return Impact(tuple(checks), tuple(losses), failing_anyway)


class _Changed:
    """The memories that a plan changes, to look up by what a check asks for. A GC may change very many."""

    def __init__(self, memories: Sequence[MemoryRecord]) -> None:
        self._all = memories
        self._by_name: dict[str, list[MemoryRecord]] = {}
        for memory in memories:
            for name in (memory.id, memory.text_hash, *memory.supersedes, *memory.derived_from):
                self._by_name.setdefault(name, []).append(memory)

    def among(self, wanted: Sequence[Expected]) -> frozenset[str]:
        return frozenset(m.id for expected in wanted for m in self._likely(expected) if expected.names(m))

    def _likely(self, expected: Expected) -> Sequence[MemoryRecord]:
        if expected.memory_id is None:
            return [memory for memory in self._all if has_words(memory.text, expected.text)]
        names = expected.memory_id, fingerprint(expected.text)
        return [memory for name in names for memory in self._by_name.get(name, ())]


def impact_of_policy(policy: Policy, checks: Sequence[Check], recall: Recall) -> Impact:
    """The checks that pass under the stored policy, and would not under this one."""
    failed = [result for check in checks if not (result := run_check(check, recall, policy=policy)).passed]
    losses = tuple(Loss(result) for result in failed if run_check(result.check, recall).passed)
    saved_failures = sum(not r.check.implied for r in failed) - sum(
        not loss.result.check.implied for loss in losses
    )
    return Impact(tuple(checks), losses, saved_failures)
