"""Plans possible updates: the older of two memories becomes the newer one's history."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from memory.core.language.claims import claim_of, revalues
from memory.core.pair import Basis, Label, pair_ids
from memory.core.plan import Group, Job, Plan
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.lifecycle.review.proposal import Proposal, entangled, oldest_first
from memory.store.database.store import Transaction
from memory.writing.edits import replacements

_MAY_REPLACE = "The newer one seems to change what the older one says"
_REASONS = {
    Basis.OTHER_VALUE: "The same statement, with another number or date",
    Basis.MODEL: "The chat model thinks that the older one is no longer true",
}


def plan_supersede(tx: Transaction, scope: Scope, at: datetime) -> Plan:
    return tx.plan(Job.SUPERSEDE, superseding(updates(tx, scope, at), tx, scope, at), scope, at)


def updates(tx: Transaction, scope: Scope, at: datetime) -> list[Proposal]:
    """One for each memory that may be out of date, with the newest that would replace it."""
    review = tx.review(scope, at)
    rejected = review.rejected(Job.SUPERSEDE)
    found = (*review.pairs(Label.UPDATE), *review.conflicts())
    pairs = {pair.ids: pair for pair in found if pair.ids not in rejected}
    records = tx.memories(scope, at).by_id({id_ for ids in pairs for id_ in ids})
    age = {memory.id: rank for rank, memory in enumerate(oldest_first(records.values()))}
    proposals = {}
    for pair in sorted(pairs.values(), key=lambda pair: max(age[id_] for id_ in pair.ids)):
        old, new = (records[id_] for id_ in sorted(pair.ids, key=age.__getitem__))
        proposals[old.id] = Proposal(
            job=Job.SUPERSEDE, memory=new, replaces=(old,), reason=_REASONS.get(pair.basis, _MAY_REPLACE)
        )
    return list(proposals.values())


def superseding(proposals: Sequence[Proposal], tx: Transaction, scope: Scope, at: datetime) -> list[Group]:
    memories = tx.memories(scope, at)
    return [
        Group(
            "; ".join(dict.fromkeys(proposal.reason for proposal in together)),
            replacements([(old, p.memory) for p in together for old in p.replaces], memories, at),
        )
        for together in entangled(proposals, tx.review(scope, at))
    ]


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
        if (claim := claim_of(memory.text)).values:
            said = claim.gist
            alike.setdefault((memory.scope, memory.source.speaker, memory.context, said), []).append(memory)
    couples = (couple for series in alike.values() for couple in pairwise(series))
    return ((old, new) for old, new in couples if revalues(claim_of(old.text), claim_of(new.text)))
