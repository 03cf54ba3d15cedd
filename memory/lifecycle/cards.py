"""Builds extractive summary cards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memory.core.card import MOST_SUMMARY_LINES, Card, CardItem, Section
from memory.core.language.signals import entities, is_constraint
from memory.core.lifetime import expiry
from memory.core.policy import Policy
from memory.core.record import Factuality, Kind, MemoryRecord, Source, Tier, new_id
from memory.core.scope import Scope
from memory.lifecycle.picking import pick

_MOST_ENTITIES = 12


@dataclass(frozen=True, slots=True)
class Summary:
    card: MemoryRecord
    sources: tuple[MemoryRecord, ...]  # All that it stands for, quoted or not.


def summaries(memories: Iterable[MemoryRecord], policy: Policy, now: datetime) -> Iterator[Summary]:
    """Cards for memories that come oldest first. An episode with nothing worth quoting gets none."""
    for episode in _episodes(memories):
        quotes = pick(episode, policy)
        for sources in _card_loads(episode, quotes):
            items = [_item(memory, quote) for memory in sources for quote in quotes.get(memory.id, ())]
            yield Summary(_card(items, sources, policy, now), tuple(sources))


def _episodes(memories: Iterable[MemoryRecord]) -> Iterable[list[MemoryRecord]]:
    episodes: dict[tuple[Scope, str | None, str | None], list[MemoryRecord]] = {}
    for memory in memories:
        document = memory.source.uri if memory.source.chunk and not memory.conversation else None
        episodes.setdefault((memory.scope, memory.conversation, document), []).append(memory)
    return episodes.values()


def _card_loads(episode: Sequence[MemoryRecord], quotes: dict[str, list[str]]) -> list[list[MemoryRecord]]:
    """The episode in even parts, none with many more quotes than a card has lines."""
    total = sum(map(len, quotes.values()))
    cards = -(-total // MOST_SUMMARY_LINES)
    loads: dict[int, list[MemoryRecord]] = {}
    quoted = 0
    for memory in episode if total else ():
        # What is not quoted goes with the quote before it.
        first_quote = quoted if memory.id in quotes else max(quoted - 1, 0)
        loads.setdefault(first_quote * cards // total, []).append(memory)
        quoted += len(quotes.get(memory.id, ()))
    return list(loads.values())


def _item(memory: MemoryRecord, quote: str) -> CardItem:
    if memory.kind is Kind.DECISION:
        section = Section.DECISIONS
    elif memory.kind is Kind.PREFERENCE or is_constraint(quote):
        section = Section.CONSTRAINTS
    elif quote.endswith("?") or (memory.kind is Kind.PLAN and not memory.done):
        section = Section.OPEN_QUESTIONS
    else:
        section = Section.FACTS
    return CardItem(
        section=section,
        quote=quote,
        sources=(memory.id,),
        speaker=memory.source.speaker,
        occurred_at=memory.occurred_at,
    )


def _card(
    items: Sequence[CardItem], sources: Sequence[MemoryRecord], policy: Policy, now: datetime
) -> MemoryRecord:
    names = Counter(name for item in items for name in entities(item.quote))
    card = Card.extractive(items, [name for name, _ in names.most_common(_MOST_ENTITIES)])
    quoted_ids = {source for item in items for source in item.sources}
    quoted = [memory for memory in sources if memory.id in quoted_ids]
    origins = {Source(type=m.source.type, uri=m.source.uri, title=m.source.title) for m in sources}
    memory = MemoryRecord(
        id=new_id(),
        scope=sources[0].scope,
        text=card.text,
        kind=Kind.SUMMARY,
        tier=Tier.LONG,
        factuality=Factuality.QUOTED,
        source=origins.pop() if len(origins) == 1 else Source(),
        conversation=sources[0].conversation,
        card=card,
        occurred_at=max(item.occurred_at for item in items),
        stored_at=now,
        expires_at=None,
        importance=max(memory.importance for memory in quoted),
        confidence=min(memory.confidence for memory in quoted),
        quality=sum(memory.quality for memory in quoted) / len(quoted),
        tags=tuple(dict.fromkeys(tag for memory in quoted for tag in memory.tags)),
        derived_from=tuple(memory.id for memory in sources),
    )
    return replace(memory, expires_at=expiry(memory, policy, start=now))
