"""Which memories are one side of a possible update, whether or not the scan has come to them yet."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from memory.core.language.claims import Role, revalues
from memory.core.pair import pair_ids
from memory.core.plan import Job
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.lifecycle.proposal import claim_in, oldest_first
from memory.lifecycle.supersede import updates
from memory.store.store import Transaction

_Couple = tuple[MemoryRecord, MemoryRecord]


def in_dispute(memories: Sequence[MemoryRecord], tx: Transaction, scope: Scope, at: datetime) -> set[str]:
    """The ids on both sides of each update that a person has yet to decide on."""
    review = tx.review(scope, at)
    couples = _with_another_value(memories)
    undecided = {pair_ids(one.id, other.id) for one, other in couples} - review.rejected(Job.SUPERSEDE)
    queued = {memory.id for update in updates(tx, scope, at) for memory in update.memories}
    return queued.union(*undecided)


def _with_another_value(memories: Iterable[MemoryRecord]) -> Iterator[_Couple]:
    """One speaker's statements that differ in a number or a date, each with the one before it."""
    alike: dict[object, list[MemoryRecord]] = {}
    for memory in oldest_first(memories):
        if (claim := claim_in(memory)).of(Role.VALUE):
            said = frozenset(claim.of(Role.CONTENT, Role.MARKER))
            alike.setdefault((memory.scope, memory.source.speaker, memory.context, said), []).append(memory)
    couples = (couple for series in alike.values() for couple in pairwise(series))
    return (couple for couple in couples if revalues(*map(claim_in, couple)))
