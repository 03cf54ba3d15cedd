"""A check is a question with the memory that should answer it. Each recent answer implies one."""

from dataclasses import dataclass

from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.trace import Evidence, Filters, Trace, Verdict
from memory.store.store import Transaction

_RECENT = 20


@dataclass(frozen=True, slots=True)
class Check:
    question: str
    scope: Scope
    filters: Filters
    expects: MemoryRecord

    def has_its_evidence(self, trace: Trace) -> bool:
        return any(self._stands_for_it(evidence) for evidence in trace.evidence)

    def passes(self, trace: Trace) -> bool:
        return trace.verdict is Verdict.ANSWER and self.has_its_evidence(trace)

    def _stands_for_it(self, evidence: Evidence) -> bool:
        """The memory itself, what replaced it, or a card that is found by its quote of it."""
        memory, expected = evidence.memory, self.expects.id
        if expected == memory.id or expected in memory.supersedes:
            return True
        found_lines = evidence.text.split("\n")
        items = memory.card.items if memory.card else ()
        return any(expected in item.sources and item.line in found_lines for item in items)


def recent_checks(tx: Transaction, scope: Scope) -> list[Check]:
    """The latest first."""
    enough = tx.policy.answer_support
    checks = []
    for trace in tx.traces(scope).latest_answered(_RECENT):
        if answering := [item for item in trace.evidence if (item.candidate.support or 0) >= enough]:
            checks.append(Check(trace.query, trace.scope, trace.filters, answering[0].memory))
    return checks
