"""Stage 1: find candidates by meaning and by keyword, and let SQL filter them.

The index knows only who owns a memory, so a memory that a filter removes is still seen, and the trace can
show the expired one that would have won.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.core.policy import MOST_CANDIDATES
from memory.core.scope import Scope
from memory.core.trace import Fate, Filters, Hit
from memory.index.points import Hits
from memory.index.preview import Searchable
from memory.index.sparse import Sparse
from memory.retrieval.contender import NEIGHBOURS, Contender
from memory.store.memories.reads import Memories
from memory.store.memories.rows import in_batches
from memory.store.memories.writes import Vector

_REMOVED_SHOWN = 10

Found = dict[str, tuple[Hit, Fate | None]]


@dataclass(frozen=True, slots=True)
class Search:
    index: Searchable
    memories: Memories
    scope: Scope
    filters: Filters
    wanted: int

    def run(self, queries: Sequence[Vector | Sparse]) -> Found:
        """The best survivors, and the removed memories that outranked some of them."""
        hits, fates = self._enough(queries)
        found: Found = {}
        survivors = removed = 0
        for rank, (memory_id, score) in enumerate((hit for hit in hits if hit[0] in fates), start=1):
            fate = fates[memory_id]
            survivors += fate is None
            removed += fate is not None
            if fate is None or removed <= _REMOVED_SHOWN:
                found[memory_id] = Hit(rank, score), fate
            if survivors == self.wanted:
                break
        return found

    def contenders(self, dense: Found, keyword: Found) -> list[Contender]:
        fates = {memory_id: fate for memory_id, (_, fate) in (keyword | dense).items()}
        return [
            Contender(
                memory,
                fate=fates[id_],
                dense=dense[id_][0] if id_ in dense else None,
                keyword=keyword[id_][0] if id_ in keyword else None,
            )
            for id_, memory in self.memories.by_id(fates).items()
        ]

    def companions(self, leaders: Sequence[Contender], known: Sequence[Contender]) -> list[Contender]:
        """What the leaders bring with them: the messages around them, and what may update them."""
        places = {
            (memory.conversation, memory.position + step)
            for memory in (leader.memory for leader in leaders)
            if memory.conversation and memory.position is not None
            for step in NEIGHBOURS
        }
        brought = self.memories.at_positions(places, self.filters)
        brought += self.memories.in_conflict_with([leader.memory for leader in leaders], self.filters)
        ids = {contender.memory.id for contender in known}
        return [Contender(memory) for memory in {m.id: m for m in brought if m.id not in ids}.values()]

    def live_originals(self, contenders: Sequence[Contender]) -> set[str]:
        """The memories that these contenders' cards quote, and that this search could return."""
        cards = (contender.memory.card for contender in contenders)
        quoted = [source for card in cards if card for item in card.items for source in item.sources]
        fates = (self.memories.fates(batch, self.filters) for batch in in_batches(quoted))
        return {memory_id for batch in fates for memory_id, fate in batch.items() if fate is None}

    def measure(self, contenders: Sequence[Contender], query: Vector) -> None:
        """Set `cosine`, also for what the dense search did not find."""
        ids = [contender.memory.id for contender in contenders]
        cosines = dict(self.index.nearest(self.scope, query, limit=len(ids), among=ids)) if ids else {}
        for contender in contenders:
            contender.cosine = cosines.get(contender.memory.id)

    def _enough(self, queries: Sequence[Vector | Sparse]) -> tuple[Hits, dict[str, Fate | None]]:
        """A short page is nearly always enough. Then a long one, and last a search among what SQL allows."""
        for limit in (min(2 * self.wanted, MOST_CANDIDATES), MOST_CANDIDATES):
            hits = self._hits(queries, limit)
            fates = self.memories.fates([id_ for id_, _ in hits], self.filters)
            if len(hits) < limit or list(fates.values()).count(None) >= self.wanted:
                return hits, fates
        allowed = self.memories.recallable_ids(self.filters)
        hits += [hit for hit in self._hits(queries, MOST_CANDIDATES, allowed) if hit[0] not in fates]
        return hits, fates | dict.fromkeys(allowed)

    def _hits(
        self, queries: Sequence[Vector | Sparse], limit: int, among: Sequence[str] | None = None
    ) -> Hits:
        best: dict[str, float] = {}
        for query in queries:
            for memory_id, score in self.index.nearest(self.scope, query, limit=limit, among=among):
                best[memory_id] = max(score, best.get(memory_id, score))
        return sorted(best.items(), key=lambda hit: -hit[1])
