"""What an agent should know before it acts, whether or not any memory answers the request.

"Order me the satay" asks nothing, so the gate has no evidence to pass, yet the peanut allergy matters.
"""

import re
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from memory.core.record import MemoryRecord
from memory.core.text import Span, count_tokens
from memory.core.trace import Background, BackgroundItem, Filters, Trace
from memory.index.preview import Searchable
from memory.index.sparse import query_vector
from memory.retrieval.model_calls import ModelCalls
from memory.store.database.store import Store
from memory.store.memories.candidates import CandidateRow, Candidates
from memory.store.memories.standing import Standing
from memory.store.memories.writes import Vector

BACKGROUND_BUDGET = 300  # Tokens.

_LINE_TOKENS = 9  # What the JSON around one item costs in a prompt.
_LONGEST_ITEM = 80  # Tokens. Of a longer text, only the nearest sentence is given.
_MOST_SEARCHED = 2_000
_MOST_READ = 30
_ALWAYS = 2  # "Answer in Korean" is near no request, so the most important go in regardless.
_ITEMS_OF_A_CARD = 2


@dataclass(frozen=True, slots=True)
class BackgroundSearch:
    store: Store
    index: Searchable
    models: ModelCalls

    def add_to(self, trace: Trace, *, known: Collection[str], budget: int) -> Trace:
        """What is pinned, in up to half the budget, then the user's lasting statements. None is `known`."""
        scope, filters = trace.scope, Filters(all_tasks=trace.filters.all_tasks)
        with self.store.read() as tx:
            standing = Standing(tx.connection, scope, trace.at)
            pinned, stated = (
                standing.pinned(filters, _MOST_SEARCHED),
                standing.stated(filters, _MOST_SEARCHED),
            )
        if not (budget and (pinned or stated)):
            return trace
        vector = next(iter(self.models.embed_parts([trace.query])), None)
        self.index.catch_up()
        pinned = self._nearest_first(pinned, trace, vector)
        stated = list(dict.fromkeys((*stated[:_ALWAYS], *self._nearest_first(stated, trace, vector))))

        with self.store.read() as tx:
            candidates = Candidates(tx.connection, scope, filters, trace.at)
            rows = candidates.by_id({*pinned, *stated}.difference(known))
            linked = [row.memory for row in candidates.linked_to(rows.values()).values()]
            quoted = (id_ for row in rows.values() if row.is_card for id_ in row.memory.derived_from)
            live = {id_ for id_, fate in candidates.fates(quoted).items() if fate is None}

        def items(ids: Sequence[str]) -> Iterator[Background]:
            for row in (rows[id_] for id_ in ids if id_ in rows):
                if not any(o.disagrees_with(row.memory) and o.recency > row.memory.recency for o in linked):
                    yield from (Background(row.memory, span) for span in self._spans(row, vector, live))

        chosen = _fitting(chain(_fitting(items(pinned), budget // 2), items(stated), items(pinned)), budget)
        memories = {item.memory_id: item.memory for item in chosen}
        return replace(
            trace,
            background_items=tuple(
                BackgroundItem(item.memory_id, item.memory.version, len(item.memory.text), item.span)
                for item in chosen
            ),
            memories=ChainMap(memories, trace.memories),  # type: ignore[arg-type]  # It is only read.
        )

    def _nearest_first(self, ids: Sequence[str], trace: Trace, vector: Vector | None) -> list[str]:
        """With no embedder it goes by keyword, and then by importance."""
        query = query_vector(trace.query) if vector is None else vector
        hits = self.index.nearest(trace.scope, query, limit=_MOST_READ, among=ids) if ids else []
        return list(dict.fromkeys((*(id_ for id_, _ in hits), *ids)))[:_MOST_READ]

    def _spans(self, row: CandidateRow, vector: Vector | None, live: set[str]) -> Sequence[Span | None]:
        memory, stored = row.memory, row.vectors
        if memory.card:
            spans = list(_left_only_on(memory, live))
            parts = [] if vector is None else self.models.embed_parts([memory.text[a:b] for a, b in spans])
            return _by_cosine(spans, parts, vector)[:_ITEMS_OF_A_CARD]
        if memory.tokens <= _LONGEST_ITEM or not memory.key_spans:
            return [None]
        return _by_cosine(memory.key_spans, [] if stored is None else list(stored[1:]), vector)[:1]


def _left_only_on(memory: MemoryRecord, live: set[str]) -> Iterator[Span]:
    """The lines of a card that the user said, and whose originals are gone."""
    items = memory.card.items if memory.card else ()
    for line, item in zip(re.finditer(r"[^\n]+", memory.text), items, strict=True):
        if item.speaker is None and live.isdisjoint(item.sources):
            yield line.span()


def _by_cosine(spans: Sequence[Span], vectors: Sequence[Vector], query: Vector | None) -> list[Span]:
    cosines = {} if query is None else {s: float(v @ query) for s, v in zip(spans, vectors, strict=False)}
    return sorted(spans, key=lambda span: -cosines.get(span, 0.0))


def _cost(item: Background) -> int:
    return sum(count_tokens(text) + _LINE_TOKENS for text in (item.text, item.memory.context) if text)


def _fitting(items: Iterable[Background], budget: int) -> list[Background]:
    chosen: dict[str, Background] = {}
    for item in items:
        if item.text not in chosen and (cost := _cost(item)) <= budget:
            chosen[item.text], budget = item, budget - cost
        if budget < 2 * _LINE_TOKENS:
            break
    return list(chosen.values())
