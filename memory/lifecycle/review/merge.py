"""Plans merges: each group of duplicates becomes one new memory, in the best of its wordings."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from datetime import datetime
from itertools import product

from memory.core.language.claims import claim_of
from memory.core.pair import Basis, Label, Pair, pair_ids
from memory.core.plan import Change, Group, Job, Plan
from memory.core.record import MemoryRecord, Status, new_id
from memory.core.scope import Scope
from memory.lifecycle.review.proposal import Partition, Proposal, entangled, oldest_first
from memory.store.database.store import Transaction
from memory.store.memories.reads import Memories

_REASONS = {  # Weakest first. A group is given the reason of its weakest link.
    Basis.MODEL: "The chat model thinks that these {} say the same thing",
    Basis.MORE_DETAIL: "{} wordings of one statement, some with more detail",
    Basis.SAME_CLAIM: "{} wordings of one statement",
}


def plan_merge(tx: Transaction, scope: Scope, at: datetime, *, among: Set[str] | None = None) -> Plan:
    """From the pairs that the scan has found so far."""
    return tx.plan(Job.MERGE, merging(duplicates(tx, scope, at, among), tx, scope, at), scope, at)


def duplicates(tx: Transaction, scope: Scope, at: datetime, among: Set[str] | None = None) -> list[Proposal]:
    review = tx.review(scope, at)
    pairs = [pair for pair in review.pairs(Label.DUPLICATE) if among is None or among >= set(pair.ids)]
    groups = _grouped(pairs, review.rejected(Job.MERGE))
    links: dict[int, list[Pair]] = {}
    for pair in pairs:
        if (members := groups.set_of(pair.ids[0])) is groups.set_of(pair.ids[1]):
            links.setdefault(id(members), []).append(pair)
    sets = [members for members in groups.sets() if len(members) > 1]
    records = tx.memories(scope, at).by_id(id_ for members in sets for id_ in members)
    return [_proposal([records[id_] for id_ in members], links[id(members)]) for members in sets]


def merging(proposals: Sequence[Proposal], tx: Transaction, scope: Scope, at: datetime) -> list[Group]:
    memories = tx.memories(scope, at)
    groups = []
    for together in entangled(proposals, tx.review(scope, at)):
        made = [_merged(proposal, memories) for proposal in together]
        retired = [Change.retire(m, Status.SUPERSEDED, at) for p in together for m in p.memories]
        cards = _relinked({source: new.id for new in made for source in new.supersedes}, memories)
        reason = "; ".join(proposal.reason for proposal in together)
        groups.append(Group(reason, (*map(Change.create, made), *retired, *cards)))
    return groups


def _grouped(pairs: Sequence[Pair], rejected: Collection[tuple[str, str]]) -> Partition:
    """Everything in a group is a duplicate of everything else in it, so a group cannot drift by chaining."""
    groups = Partition()
    kept_apart: dict[str, set[str]] = {}
    for one, other in rejected:
        kept_apart.setdefault(one, set()).add(other)
        kept_apart.setdefault(other, set()).add(one)

    def may_join(pair: Pair) -> bool:
        small, large = sorted(map(groups.set_of, pair.ids), key=len)
        return small is not large and all(large.isdisjoint(kept_apart.get(id_, ())) for id_ in small)

    for pair in pairs:
        if pair.basis is Basis.SAME_CLAIM and may_join(pair):
            groups.join(*pair.ids)

    # Each group so far makes a single claim, so a link to one member is a link to all of them.
    claims = {id_: claim for members in groups.sets() for claim in [min(members)] for id_ in members}
    linked = {pair_ids(*(claims.get(id_, id_) for id_ in pair.ids)) for pair in pairs}
    for pair in sorted(pairs, key=lambda pair: -(pair.similarity or 0)):
        if may_join(pair):
            sides = ({claims.get(member, member) for member in groups.set_of(id_)} for id_ in pair.ids)
            if all(pair_ids(*across) in linked for across in product(*sides)):
                groups.join(*pair.ids)
    return groups


def _proposal(members: Sequence[MemoryRecord], links: Sequence[Pair]) -> Proposal:
    basis = next(basis for basis in _REASONS if any(pair.basis is basis for pair in links))
    newest_first = oldest_first(members)[::-1]
    best = max(
        newest_first, key=lambda m: (len(claim_of(m.text).setting), m.quality, m.references, -len(m.text))
    )
    return Proposal(
        job=Job.MERGE,
        memory=best,
        replaces=tuple(memory for memory in newest_first if memory is not best),
        reason=_REASONS[basis].format(len(members)),
    )


def _merged(proposal: Proposal, memories: Memories) -> MemoryRecord:
    best, sources = proposal.memory, oldest_first(proposal.memories)
    ids = tuple(source.id for source in sources)
    lasting = max(sources, key=lambda source: (source.pinned, source.expires_at or source.stored_at))
    tier = max((source.tier for source in sources), key=lambda tier: tier.rank)
    # Whatever disagreed with a source disagrees with it.
    rivals = [id_ for source in sources for id_ in source.conflicts_with]
    rivals += [later.id for later in memories.current_with_label("conflicts_with", ids)]
    return replace(
        best,
        id=new_id(),
        version=0,
        tier=tier,
        # Summarising expires imported messages, so drop the import mark unless every source has one.
        source=best.source if all(s.source.record for s in sources) else replace(best.source, record=None),
        occurred_at=sources[-1].occurred_at,
        stored_at=max(source.stored_at for source in sources),
        expires_at=lasting.expires_at,
        ttl=lasting.ttl,
        queued_at=min(filter(None, (s.queued_at for s in sources if s.tier is tier)), default=None),
        importance=max(source.importance for source in sources),
        confidence=max(source.confidence for source in sources),
        tags=tuple(dict.fromkeys(tag for source in sources for tag in source.tags)),
        metadata={name: value for source in sources for name, value in source.metadata.items()},
        references=sum(source.references for source in sources),
        last_cited_at=max(filter(None, (source.last_cited_at for source in sources)), default=None),
        supersedes=ids,
        conflicts_with=tuple(id_ for id_ in dict.fromkeys(rivals) if id_ not in ids),
    )


def _relinked(successors: Mapping[str, str], memories: Memories) -> Iterator[Change]:
    """Link each card to the merged memory too, so that forgetting or replacing that removes the quotes."""

    def extended(sources: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*sources, *(successors[id_] for id_ in sources if id_ in successors))))

    for memory in memories.current_with_label("derived_from", list(successors)):
        if memory.card:
            items = tuple(replace(item, sources=extended(item.sources)) for item in memory.card.items)
            card = replace(memory.card, items=items)
            yield Change.edit(memory, card=card, derived_from=extended(memory.derived_from))
