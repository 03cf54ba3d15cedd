"""Cuts a plan into batches, each of which is written in a transaction of its own."""

from collections.abc import Iterator, Sequence

from memory.core.plan import Group

CHANGES_AT_ONCE = 128  # Other writers wait for this many, and then have their turn.


def batches(groups: Sequence[Group]) -> Iterator[Sequence[Group]]:
    """Groups that share a memory stay together, or the first one's write would make the other look stale."""
    last_with = {id_: place for place, group in enumerate(groups) for id_ in _involved(group)}
    start = size = tied_until = 0
    for place, group in enumerate(groups):
        size += len(group.changes)
        tied_until = max([tied_until, place, *(last_with[id_] for id_ in _involved(group))])
        if place == len(groups) - 1 or (size >= CHANGES_AT_ONCE and tied_until == place):
            yield groups[start : place + 1]
            start, size = place + 1, 0


def _involved(group: Group) -> Iterator[str]:
    yield from (memory.id for memory in group.relies_on)
    for change in group.changes:
        yield change.memory.id
        if change.before is None:
            yield from change.memory.derived_from
