"""Builds extractive summary cards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memory.core.card import MOST_SUMMARY_LINES, Card, CardItem, Section
from memory.core.language.entities import entities
from memory.core.language.patterns import normalise
from memory.core.lifetime import expiry
from memory.core.policy import Policy
from memory.core.record import Factuality, Kind, MemoryRecord, Source, Tier, new_id
from memory.core.scope import Scope
from memory.lifecycle.cards.sentence_selection import pick
from memory.understanding.cues import CONSTRAINT
from memory.understanding.small_talk import gist

MOST_ENTITIES = 12


@dataclass(frozen=True, slots=True)
class Summary:
    card: MemoryRecord
    sources: tuple[MemoryRecord, ...]  # All that it stands for, quoted or not.


def summaries(memories: Iterable[MemoryRecord], policy: Policy, now: datetime) -> Iterator[Summary]:
    """Cards for memories that come oldest first. An episode with nothing worth quoting gets none."""
    for episode in _episodes(memories):
        picked = pick(episode, policy)
        for sources in _card_loads(episode, picked.quotes):
            items = [
                _item(memory, quote, essential=picked.is_essential(memory.id, quote))
                for memory in sources
                for quote in picked.quotes.get(memory.id, ())
            ]
            yield Summary(_card(items, sources, policy, now), tuple(sources))


def with_card(memory: MemoryRecord, card: Card, sources: Sequence[MemoryRecord]) -> MemoryRecord:
    """The summary holding this card, and rated by the sources that the card quotes."""
    quoted_ids = {source for item in card.items for source in item.sources}
    quoted = [source for source in sources if source.id in quoted_ids]
    return replace(
        memory,
        card=card,
        text=card.text,
        occurred_at=max(item.occurred_at for item in card.items),
        importance=max(source.importance for source in quoted),
        confidence=min(source.confidence for source in quoted),
        quality=sum(source.quality for source in quoted) / len(quoted),
        tags=tuple(dict.fromkeys(tag for source in quoted for tag in source.tags)),
        metadata={  # What all of them agree on.
            name: value
            for name, value in quoted[0].metadata.items()
            if all(name in source.metadata and source.metadata[name] == value for source in quoted)
        },
    )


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


def _item(memory: MemoryRecord, quote: str, *, essential: bool) -> CardItem:
    if memory.kind is Kind.DECISION:
        section = Section.DECISIONS
    elif memory.kind is Kind.PREFERENCE or CONSTRAINT.found_in(gist(normalise(quote))):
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
        essential=essential,
        slot=memory.slot,
    )


def _card(
    items: Sequence[CardItem], sources: Sequence[MemoryRecord], policy: Policy, now: datetime
) -> MemoryRecord:
    names = Counter(name for item in items for name in entities(item.quote))
    card = Card.extractive(items, [name for name, _ in names.most_common(MOST_ENTITIES)])
    origins = {Source(type=m.source.type, uri=m.source.uri, title=m.source.title) for m in sources}
    blank = MemoryRecord(
        id=new_id(),
        scope=sources[0].scope,
        text="",
        kind=Kind.SUMMARY,
        tier=Tier.LONG,
        factuality=Factuality.QUOTED,
        source=origins.pop() if len(origins) == 1 else Source(),
        conversation=sources[0].conversation,
        occurred_at=now,
        stored_at=now,
        expires_at=None,
        importance=0,
        confidence=0,
        quality=0,
        derived_from=tuple(memory.id for memory in sources),
    )
    memory = with_card(blank, card, sources)
    return replace(memory, expires_at=expiry(memory, policy, start=now))
