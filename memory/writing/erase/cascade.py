"""Works out what else an erasure must change: chunks, versions, merges, cards and neighbouring messages."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from datetime import datetime

from memory.core.errors import NotFoundError
from memory.core.metadata import strings_in
from memory.core.plan import Change
from memory.core.record import MemoryRecord, Status
from memory.core.scope import Scope
from memory.core.text import fingerprint
from memory.core.text_matching import Wording
from memory.store.database.store import Transaction
from memory.store.erasure import Erasure, Outline
from memory.store.memories.chunks import Chunks
from memory.store.memories.names import Names
from memory.store.memories.reads import Memories
from memory.store.memories.rows import could_be_id
from memory.writing.card_quotes import summary_without
from memory.writing.erase.name_merges import merges_to_erase

_Said = tuple[str, str]  # A memory's id, and words that it has had.


@dataclass(frozen=True, slots=True)
class Reach:
    wording: Wording
    memory_ids: frozenset[str]  # It, its other chunks, its earlier values, and a merge's sources or copies.
    changes: tuple[Change, ...]
    histories: frozenset[str]  # The memories whose earlier versions must go.
    repeated_in: tuple[str, ...]  # Separate memories that have the same words. They are not erased.


def reach_of(asked: tuple[str, ...], tx: Transaction, scope: Scope, now: datetime) -> Reach:
    """Raises `NotFoundError` only if none of the memories asked for is known."""
    erasure = Erasure(tx.connection, scope, now)
    outlines, memories = erasure.outlines(), tx.memories(scope, now)
    own = _own(set(filter(could_be_id, asked)), outlines, memories, Chunks(tx.connection, scope, now))
    present, earlier = memories.by_id(own), list(erasure.past_versions())
    versions = [*present.values(), *(past for past in earlier if past.id in own)]
    said = [(version.id, text) for version in versions for text in _texts(version)]
    said += _card_quotes(own - present.keys(), outlines, memories) + erasure.quoted_in_checks(own)
    if not said:  # Purged and on no card, so its words are no longer known.
        raise NotFoundError("memory", asked[0])
    wording = Wording.of([*(text for _, text in said), *(version.rationale or "" for version in versions)])

    quoting = {id_ for id_, outline in outlines.items() if _quotes(outline, wording)}
    kin = _with_copies(own, said, memories.by_id(quoting | own))
    cards = {id_ for id_, o in outlines.items() if o.is_card and not kin.isdisjoint(o.derived_from)}
    cards |= {past.id for past in earlier if past.card and not kin.isdisjoint(past.derived_from)}
    neighbours = {id_ for id_, o in outlines.items() if _leans_on(o, wording)}
    changes = []
    for memory in memories.by_id(kin | cards | neighbours).values():
        if memory.id in kin:
            changes.append(Change(memory, None))
        elif memory.id in cards:
            changes.append(Change(memory, summary_without(memory, kin, memories)))
        else:
            changes.append(Change(memory, replace(memory, context=None, wordings=())))

    if merges := merges_to_erase(changes, kin, earlier, Names(tx.connection, scope, now)):
        return reach_of((*asked, *merges), tx, scope, now)

    touched = {change.memory.id for change in changes}
    repeated = (quoting - touched) | {c.after.id for c in changes if c.after and _quotes(c.after, wording)}
    histories = {past.id for past in earlier if _quotes(past, wording) or _leans_on(past, wording)} - repeated
    kept = [outline.text for id_, outline in outlines.items() if id_ not in touched]
    kept += [change.after.text for change in changes if change.after]
    return Reach(
        wording=wording.apart_from(kept),
        memory_ids=frozenset(kin),
        changes=tuple(changes),
        histories=frozenset(own | cards | touched | histories),
        repeated_in=tuple(sorted(repeated)),
    )


def _own(ids: Set[str], outlines: Mapping[str, Outline], memories: Memories, chunks: Chunks) -> set[str]:
    asked = memories.by_id(ids).values()
    whole = {*ids, *(chunk.id for memory in asked for chunk in chunks.of_the_same_text(memory))}
    return _linked(whole, lambda id_: (*_earlier_values(id_, outlines), *_sources(id_, outlines)))


def _texts(memory: MemoryRecord) -> list[str]:
    return [item.quote for item in memory.card.items] if memory.card else [memory.text]


def _card_quotes(purged: Set[str], outlines: Mapping[str, Outline], memories: Memories) -> list[_Said]:
    """The quotes of purged memories on cards, which are all that is left of their words."""
    cards = memories.by_id(id_ for id_, o in outlines.items() if not purged.isdisjoint(o.derived_from))
    items = (item for memory in cards.values() if memory.card for item in memory.card.items)
    return [(source, item.quote) for item in items for source in item.sources if source in purged]


def _quotes(memory: MemoryRecord | Outline, wording: Wording) -> bool:
    return wording.is_quoted_in(
        "\n".join((memory.text, memory.rationale or "", *strings_in(memory.metadata)))
    )


def _leans_on(memory: MemoryRecord | Outline, wording: Wording) -> bool:
    """Whether its context quotes it, or a model's wording of it has borrowed from it."""
    borrowed = (wording.apart_from([memory.text]).redacted(text) != text for text in memory.wordings)
    return wording.is_quoted_in(memory.context or "") or any(borrowed)


def _earlier_values(memory_id: str, outlines: Mapping[str, Outline]) -> Iterator[str]:
    """The memories that it replaced under its key. Only those count as its earlier versions."""
    if (memory := outlines.get(memory_id)) and memory.key:
        yield from (id_ for id_ in memory.supersedes if id_ in outlines and outlines[id_].key == memory.key)


def _sources(memory_id: str, outlines: Mapping[str, Outline]) -> Iterator[str]:
    """The wordings that were merged into it, purged ones too. Chunks are never merged."""
    if (merge := outlines.get(memory_id)) and len(merge.supersedes) > 1 and merge.source_chunk is None:
        yield from (
            i for i in merge.supersedes if i not in outlines or outlines[i].state == Status.SUPERSEDED
        )


def _with_copies(own: Set[str], said: Iterable[_Said], found: Mapping[str, MemoryRecord]) -> set[str]:
    """Add the merges and merged sources that have the same text. Other successors are separate statements."""
    now = {id_: {memory.text_hash} for id_, memory in found.items()}
    ever = {id_: set(hashes) for id_, hashes in now.items()}
    for id_, text in said:
        ever.setdefault(id_, set()).add(fingerprint(text))
    links: dict[str, set[str]] = {}
    for merge in found.values():
        # A new version of a chunked text also replaces several memories, but chunks are never merged.
        if len(merge.supersedes) > 1 and merge.source.chunk is None:
            for source in merge.supersedes:
                if ever[merge.id] & (now.get(source) or ever.get(source, set())):
                    links.setdefault(merge.id, set()).add(source)
                    links.setdefault(source, set()).add(merge.id)
    return _linked(own, lambda id_: links.get(id_, ()))


def _linked(starts: Set[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = set(starts), list(starts)
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found
