"""What a job that nobody previews must leave alone: the memories that a passing check needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.analysis.quality.checks import Recall, Result, run_check, saved_checks
from memory.core.check import Check
from memory.core.plan import Plan
from memory.core.record import MemoryRecord, Status
from memory.lifecycle.manual.amend import amended
from memory.store.database.store import Store


@dataclass(frozen=True, slots=True)
class Needed:
    memory: MemoryRecord
    check: Check


def needed_among(going: Sequence[MemoryRecord], checks: Sequence[Check], recall: Recall) -> list[Needed]:
    results = (run_check(check, recall) for check in (checks if going else ()) if check.needed)
    needs = {id_: result.check for result in results if result.passed for id_ in _relied_on(result)}
    return [Needed(memory, needs[memory.id]) for memory in going if memory.id in needs]


def sparing_checks(plan: Plan, store: Store, recall: Recall) -> Plan:
    """What has expired is not spared, since its check fails already."""
    retired = (c.before for c in plan.changes() if c.before and c.memory.status is not Status.LIVE)
    going = [memory for memory in retired if memory.status is Status.LIVE]
    with store.read() as tx:
        checks = saved_checks(tx, plan.scope) if going else []
    return amended(plan, dropped={needed.memory.id for needed in needed_among(going, checks, recall)})


def _relied_on(result: Result) -> Iterator[str]:
    for item in result.trace.evidence:
        if any(expected.is_in(item) for expected in result.check.needed):
            # An update may pass the gate only on the support of the value that it follows.
            yield from (item.memory_id, *item.candidate.rivals)
