"""A merge of names spells both out, so it must go with the last memory that has one of them."""

from collections.abc import Iterable, Sequence, Set

from memory.core.names import name_key, names_in
from memory.core.plan import Change
from memory.core.record import MemoryRecord
from memory.store.memories.names import Names


def merges_to_erase(
    changes: Sequence[Change], erased: Set[str], earlier: Sequence[MemoryRecord], names: Names
) -> set[str]:
    """`earlier` is the user's past versions, which still hold a merge that was undone."""
    merges = [m for m in (*names.all_merges(), *earlier) if m.merged_names and m.id not in erased]
    if not merges:
        return set()
    going = [*(c.before for c in changes), *(past for past in earlier if past.id in erased)]
    merged = {name_key(name) for merge in merges for name in merge.merged_names}
    lost = merged & (_keys(going) - _keys(change.after for change in changes))
    lost -= names.named_elsewhere(lost, besides={change.memory.id for change in changes})
    return {merge.id for merge in merges if not lost.isdisjoint(map(name_key, merge.merged_names))}


def _keys(memories: Iterable[MemoryRecord | None]) -> set[str]:
    return {key for memory in memories if memory for key in names_in(memory)}
