"""How far erasing one memory reaches among the others: its versions, merges, cards and neighbours."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from memory.core.card import Card
from memory.core.errors import NotFoundError
from memory.core.plan import Change
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.text import sentences
from memory.core.wording import Wording
from memory.store.erasure import Erasure, Outline
from memory.store.rows import could_be_id
from memory.store.store import Transaction


@dataclass(frozen=True, slots=True)
class Reach:
    wording: Wording
    memory_ids: frozenset[str]  # It, and the memories that hold its words as its versions or by a merge.
    changes: tuple[Change, ...]
    histories: frozenset[str]  # The memories whose earlier versions must go.
    repeated_in: tuple[str, ...]  # Memories in their own right that say the same. They stay.


def reach_of(memory_id: str, tx: Transaction, scope: Scope, now: datetime) -> Reach:
    erasure = Erasure(tx.connection, scope, now)
    if not could_be_id(memory_id) or not erasure.holds(memory_id):
        raise NotFoundError("memory", memory_id)
    outlines, memories = erasure.outlines(), tx.memories(scope, now)
    own = _linked(memory_id, lambda id_: _earlier_values(id_, outlines))
    versions = [*memories.by_id(own).values(), *erasure.past_versions(list(own))]
    if not versions:  # Purged, so its words are no longer known.
        raise NotFoundError("memory", memory_id)
    wording = Wording.of(text for version in versions for text in _texts(version))

    quoting = {id_ for id_, outline in outlines.items() if _quotes(outline, wording)}
    kin = own | (quoting & _merged_with(own, outlines))
    cards = {id_ for id_, o in outlines.items() if o.is_card and not kin.isdisjoint(o.derived_from)}
    earlier = list(erasure.past_versions())
    cards |= {past.id for past in earlier if past.card and not kin.isdisjoint(past.derived_from)}
    neighbours = {id_ for id_, o in outlines.items() if o.context and wording.is_quoted_in(o.context)}
    changes = []
    for memory in memories.by_id(kin | cards | neighbours).values():
        left = replace(memory, context=None) if memory.id in neighbours else memory
        if memory.id in own:
            changes.append(Change(memory, None))
        elif memory.id in kin or memory.id in cards:
            changes.append(Change(memory, _without(left, wording, own)))
        else:
            changes.append(Change(memory, left))

    touched = {change.memory.id for change in changes}
    repeated = quoting - kin - cards
    histories = {past.id for past in earlier if _quotes(past, wording) or _asks(past, wording)} - repeated
    kept = [outline.text for id_, outline in outlines.items() if id_ not in touched]
    kept += [change.after.text for change in changes if change.after]
    return Reach(
        wording=wording.apart_from(kept),
        memory_ids=frozenset(kin),
        changes=tuple(changes),
        histories=frozenset(own | cards | touched | histories),
        repeated_in=tuple(sorted(repeated)),
    )


def _texts(memory: MemoryRecord) -> list[str]:
    quotes = [item.quote for item in memory.card.items] if memory.card else [memory.text]
    return [*quotes, memory.rationale or ""]


def _quotes(memory: MemoryRecord | Outline, wording: Wording) -> bool:
    return wording.is_quoted_in(f"{memory.text}\n{memory.rationale or ''}")


def _asks(memory: MemoryRecord, wording: Wording) -> bool:
    return memory.context is not None and wording.is_quoted_in(memory.context)


def _earlier_values(memory_id: str, outlines: Mapping[str, Outline]) -> Iterator[str]:
    """What it replaced under its key: those are versions of it, where another it replaced is not."""
    if (memory := outlines.get(memory_id)) and memory.key:
        yield from (id_ for id_ in memory.supersedes if id_ in outlines and outlines[id_].key == memory.key)


def _merged_with(memory_ids: Collection[str], outlines: Mapping[str, Outline]) -> set[str]:
    links: dict[str, set[str]] = {}
    for memory in outlines.values():
        # A card only quotes its sources. They are not erased with it.
        for other in (*memory.supersedes, *(() if memory.is_card else memory.derived_from)):
            links.setdefault(memory.id, set()).add(other)
            links.setdefault(other, set()).add(memory.id)
    return {id_ for start in memory_ids for id_ in _linked(start, lambda id_: links.get(id_, ()))}


def _linked(start: str, neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = {start}, [start]
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def _without(memory: MemoryRecord, wording: Wording, erased: set[str]) -> MemoryRecord | None:
    """What is left of a card or a merged memory, if anything is."""
    sources = tuple(source for source in memory.derived_from if source not in erased)
    if memory.card:
        card = _card_without(memory.card, wording, erased)
        return replace(memory, card=card, text=card.text, derived_from=sources) if card.items else None
    text = " ".join(sentence for sentence in sentences(memory.text) if not wording.is_quoted_in(sentence))
    if not text or wording.is_quoted_in(text):
        return None
    rationale = None if wording.is_quoted_in(memory.rationale or "") else memory.rationale
    return replace(memory, text=text, rationale=rationale, derived_from=sources)


def _card_without(card: Card, wording: Wording, erased: set[str]) -> Card:
    """Always extractive: a model's summary may retell even a source that no item quotes."""
    items = [
        item
        for item in card.items
        if erased.isdisjoint(item.sources) and not wording.is_quoted_in(item.quote)
    ]
    lines = "\n".join(item.line for item in items)
    return Card.extractive(items, [name for name in card.entities if name in lines])
