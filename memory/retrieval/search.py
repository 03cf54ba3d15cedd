"""Finds candidates in each source, and lets SQL filter them.

The index knows only who owns a memory, so a memory that a filter removes is still seen, and the trace can
show the expired one that would have won.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from memory.core.policy import MOST_CANDIDATES
from memory.core.scope import Scope
from memory.core.trace import Candidate, Fate, Hit
from memory.index.points import Hits
from memory.index.preview import Searchable
from memory.index.sparse import Sparse
from memory.retrieval.passage import NEIGHBOURS
from memory.store.memories.candidates import CandidateRow, Candidates
from memory.store.memories.writes import Vector

DIGITS = 5  # Of a score that a trace keeps. More would only take space.
_REMOVED_SHOWN = 10

Source = Callable[[int, Sequence[str] | None], Hits]  # The best so many, among some ids or among all.


@dataclass(frozen=True)
class Found:
    hits: Mapping[str, Mapping[str, Hit]]  # By source, then by memory.
    rows: Mapping[str, CandidateRow]
    removed: Mapping[str, Fate]

    @property
    def running(self) -> list[CandidateRow]:
        return [row for id_, row in self.rows.items() if id_ not in self.removed]

    @cached_property
    def others(self) -> dict[str, Mapping[str, Hit]]:
        """The sources that only some questions have."""
        return {name: hits for name, hits in self.hits.items() if name not in ("dense", "keyword")}

    def adding(self, rows: Mapping[str, CandidateRow], **hits: Mapping[str, Hit]) -> Self:
        """A card is left out, since cards were narrowed before."""
        new = {id_: row for id_, row in rows.items() if not row.is_card}
        return replace(self, hits={**self.hits, **hits}, rows={**new, **self.rows})

    def candidate(self, memory_id: str, fused: Hit | None) -> Candidate:
        """As far as search and fusion tell."""
        row = self.rows[memory_id]
        return Candidate(
            memory_id=memory_id,
            version=row.version,
            length=len(row.text),
            fate=self.removed.get(memory_id, Fate.NOT_RERANKED),
            dense=self.hits["dense"].get(memory_id),
            keyword=self.hits["keyword"].get(memory_id),
            sources={name: hits[memory_id] for name, hits in self.others.items() if memory_id in hits},
            fused=fused,
        )


def from_index(index: Searchable, scope: Scope, queries: Sequence[Vector | Sparse]) -> Source:
    """Scores a memory by the wording of the query that suits it best."""

    def source(limit: int, among: Sequence[str] | None) -> Hits:
        best: dict[str, float] = {}
        for query in queries:
            for memory_id, score in index.nearest(scope, query, limit=limit, among=among):
                best[memory_id] = max(score, best.get(memory_id, score))
        return sorted(best.items(), key=lambda hit: -hit[1])

    return source


class Search:
    def __init__(self, candidates: Candidates, allowed: Callable[[], list[str]], wanted: int) -> None:
        self._candidates = candidates
        self._allowed = allowed
        self._wanted = wanted
        self._fates: dict[str, Fate | None] = {}

    def best_of(self, source: Source) -> dict[str, Hit]:
        """The best survivors, and the removed memories that outranked some of them."""
        found: dict[str, Hit] = {}
        survivors = removed = 0
        known = (hit for hit in self._enough(source) if hit[0] in self._fates)
        for rank, (memory_id, score) in enumerate(known, start=1):
            survives = self._fates[memory_id] is None
            survivors, removed = survivors + survives, removed + (not survives)
            if survives or removed <= _REMOVED_SHOWN:
                found[memory_id] = Hit(rank, round(score, DIGITS))
            if survivors == self._wanted:
                break
        return found

    def among(self, source: Source, ids: Sequence[str]) -> dict[str, Hit]:
        """The best of some recallable memories."""
        self._fates |= dict.fromkeys(ids)
        hits = source(self._wanted, ids) if ids else []
        return {id_: Hit(rank, round(score, DIGITS)) for rank, (id_, score) in enumerate(hits, start=1)}

    def naming(self, sources: Sequence[Source], most: int) -> tuple[dict[str, CandidateRow], dict[str, Hit]]:
        """What each source finds, unless it finds more than a few."""
        few = (hits for source in sources if 1 < len(hits := source(most + 2, None)) <= most + 1)
        scores = dict(sorted((hit for hits in few for hit in hits), key=lambda hit: -hit[1]))
        fates = self._candidates.fates(scores)
        live = [id_ for id_ in scores if fates.get(id_, Fate.FILTERED) is None]
        ranked = {id_: Hit(rank, round(scores[id_], DIGITS)) for rank, id_ in enumerate(live, start=1)}
        return self._candidates.by_id(live) if live else {}, ranked

    def load(self, hits: Mapping[str, Mapping[str, Hit]]) -> Found:
        rows = self._candidates.by_id({id_ for found in hits.values() for id_ in found})
        return Found(hits, rows, {id_: fate for id_ in rows if (fate := self._fates[id_])})

    def companions(self, leaders: Sequence[CandidateRow]) -> dict[str, CandidateRow]:
        """What the leaders bring with them: the messages around them, and what may update them."""
        places = {(row.place[0], row.place[1] + step) for row in leaders if row.place for step in NEIGHBOURS}
        return self._candidates.at_places(places) | self._candidates.linked_to(leaders)

    def live_originals(self, found: Found) -> set[str]:
        """The memories that the cards quote, and that this search could return."""
        cards = (row.memory.card for row in found.running if row.is_card)
        quoted = (source for card in cards if card for item in card.items for source in item.sources)
        return {memory_id for memory_id, fate in self._candidates.fates(quoted).items() if fate is None}

    def _enough(self, source: Source) -> Hits:
        """One page of hits is nearly always enough. Failing that, search among what SQL allows."""
        hits = source(min(4 * self._wanted, MOST_CANDIDATES), None)
        if self._has_enough(hits, 4 * self._wanted):
            return hits
        if self._has_enough(hits := source(MOST_CANDIDATES, None), MOST_CANDIDATES):
            return hits
        allowed, seen = self._allowed(), {id_ for id_, _ in hits}
        self._fates |= dict.fromkeys(allowed)
        return hits + [hit for hit in source(MOST_CANDIDATES, allowed) if hit[0] not in seen]

    def _has_enough(self, hits: Hits, limit: int) -> bool:
        """Asks SQL about no more of the hits than it takes."""
        checked = survivors = 0
        while survivors < self._wanted and checked < len(hits):
            batch = [id_ for id_, _ in hits[checked : max(3 * checked, 2 * self._wanted + _REMOVED_SHOWN)]]
            self._fates |= self._candidates.fates(id_ for id_ in batch if id_ not in self._fates)
            survivors += sum(self._fates.get(id_, Fate.FILTERED) is None for id_ in batch)
            checked += len(batch)
        return survivors >= self._wanted or len(hits) < min(limit, MOST_CANDIDATES)
