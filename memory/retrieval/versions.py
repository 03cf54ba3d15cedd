"""Finds the finalists that give different values for one fact.

A write records what it may update, but an import does not, and a card's item has lost that link. There the
words are compared.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from memory.core.language.attributes import contradicts
from memory.core.pair import pair_ids
from memory.core.record import MemoryRecord, SourceType
from memory.core.text import Span
from memory.retrieval.contender import Contender, best_first

KeptBoth = Collection[tuple[str, str]]  # Pairs of memories that a person has said are both true.


@dataclass(frozen=True, slots=True)
class _Statement:
    said: MemoryRecord
    sources: tuple[str, ...]
    linked: bool  # Whether its writing recorded what it disagrees with.
    item: Span | None = None


def may_disagree(leaders: Sequence[Contender], rest: Sequence[Contender]) -> list[Contender]:
    """Those of the rest that may update a leader, or be updated by it."""
    leading = [statement for leader in leaders for statement in _leading(leader)]
    ids = {leader.memory.id for leader in leaders}
    disputed = {memory_id for leader in leaders for memory_id in leader.memory.conflicts_with}
    return [
        other
        for other in rest
        if other.memory.id in disputed
        or not ids.isdisjoint(other.memory.conflicts_with)
        or (leading and _against(leading, other, ()))
    ]


def find_rivals(finalists: Sequence[Contender], kept_both: KeptBoth) -> None:
    """From `score`, set `rivals`, and lead a card's `excerpt` with the latest version that it holds."""
    ranked = best_first(finalists, lambda contender: contender.total)
    turned: set[Contender] = set()
    for position, contender in enumerate(ranked):
        contender.rivals += [c.memory.id for c in ranked if contender.memory.disagrees_with(c.memory)]
        if not (leading := _leading(contender)):
            continue
        if contender.memory.card and (own := _against(leading, contender, kept_both)):
            _lead_with(contender, [*leading, *own])
        # A card may be turned to another of its items only for a better match than its own, and only once.
        for other in ranked[position + 1 :]:
            among = _leading(other) if other in turned else None
            if found := _against(leading, other, kept_both, among=among):
                contender.rivals.append(other.memory.id)
                other.rivals.append(contender.memory.id)
                if other.memory.card and other not in turned:
                    _lead_with(other, found)
                    turned.add(other)


def _against(
    leading: Sequence[_Statement],
    other: Contender,
    kept_both: KeptBoth,
    among: Sequence[_Statement] | None = None,
) -> list[_Statement]:
    statements = _statements(other, list(other.items)) if among is None else among
    return [s for s in statements if any(_differ(s, lead, kept_both) for lead in leading)]


def _differ(one: _Statement, other: _Statement, kept_both: KeptBoth) -> bool:
    return (
        not (one.linked and other.linked)
        and one.said.source.speaker == other.said.source.speaker
        and not set(one.said.attributes).isdisjoint(other.said.attributes)
        and not any(pair_ids(*pair) in kept_both for pair in product(one.sources, other.sources))
        and contradicts(one.said.text, other.said.text)
    )


def _leading(contender: Contender) -> list[_Statement]:
    return list(_statements(contender, contender.excerpt[:1]))


def _statements(contender: Contender, items: Sequence[Span]) -> Iterator[_Statement]:
    """What it says about its speaker: for a card, in these items."""
    memory = contender.memory
    if memory.card is None:
        if memory.attributes:
            yield _Statement(memory, (memory.id,), linked=not memory.imported_message)
    elif memory.source.type is SourceType.CHAT:
        for span in items:
            if (said := replace(contender, excerpt=(span,)).passage).attributes:
                item = memory.card.items[memory.text.count("\n", 0, span[0])]
                yield _Statement(said, item.sources, linked=False, item=span)


def _lead_with(card: Contender, versions: Sequence[_Statement]) -> None:
    latest_first = sorted(((s.said.occurred_at, s.item) for s in versions if s.item), reverse=True)
    spans = [span for _, span in latest_first]
    card.excerpt = tuple(dict.fromkeys((*spans, *card.excerpt)))
    card.items |= dict.fromkeys(spans, 1.0)  # Whatever their words, they answer the same question.
