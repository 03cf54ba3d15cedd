"""Evidence for a question that wants a list, which has no words to search by."""

from datetime import datetime, timedelta

from memory.core.language.overview import Overview
from memory.core.record import Kind, MemoryRecord, new_id
from memory.core.scope import Scope
from memory.core.text import counted
from memory.core.trace import Fate, Filters, Gate, Trace, Verdict
from memory.retrieval.contender import Contender
from memory.retrieval.scoring import score
from memory.retrieval.stopwatch import Stopwatch
from memory.store.store import Transaction

_MOST_LISTED = 25
_SOON = timedelta(days=30)


def list_memories(tx: Transaction, question: str, overview: Overview, scope: Scope, at: datetime) -> Trace:
    """The foremost memories that fit the budget, by kind and then by date."""
    watch, policy = Stopwatch(), tx.policy
    filters = Filters(kinds=() if overview.upcoming else overview.kinds)
    with watch.stage("list"):
        found = tx.memories(scope, at).foremost(
            filters,
            limit=_MOST_LISTED + 1,
            said=None if overview.upcoming else overview.period,
            due=(overview.period or (at, at + _SOON)) if overview.upcoming else None,
        )
    originals = {memory.id for memory in found}
    contenders, budget = [], policy.token_budget
    for number, memory in enumerate(found):
        if memory.card and originals.issuperset(s for item in memory.card.items for s in item.sources):
            fate = Fate.REPEATS
        elif number == _MOST_LISTED:
            fate = Fate.CUT_BY_K
        elif memory.tokens > budget:
            fate = Fate.CUT_BY_BUDGET
        else:
            fate, budget = Fate.EVIDENCE, budget - memory.tokens
        contenders.append(Contender(memory, fate=fate, score=score(memory, 1.0, policy, at)))
    contenders.sort(key=lambda c: (c.fate is not Fate.EVIDENCE, *_by_kind_and_date(c.memory)))

    if listed := sum(contender.fate is Fate.EVIDENCE for contender in contenders):
        reason = f"An overview: {counted(listed, 'memory', 'memories')}, listed by kind and date."
        gate = Gate(Verdict.ANSWER, reason)
    else:
        gate = Gate(Verdict.ASK_USER, "An overview, and no live memory belongs in it.")
    return Trace(
        id=new_id(),
        scope=scope,
        at=at,
        query=question,
        filters=filters,
        gate=gate,
        candidates=tuple(contender.candidate() for contender in contenders),
        stage_ms=watch.stage_ms,
        memories={memory.id: memory for memory in found},
    )


def _by_kind_and_date(memory: MemoryRecord) -> tuple[int, float, int]:
    return list(Kind).index(memory.kind), -memory.occurred_at.timestamp(), -memory.version
