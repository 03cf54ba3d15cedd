"""Compares every point of an index with the SQL store."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from memory.core.errors import StoreError
from memory.index.interface import Index
from memory.index.points import Point, points_of
from memory.store.database.store import Store

_TOLERANCE = 1e-3


@dataclass(frozen=True, slots=True)
class Audit:
    points: int
    missing: int  # Memories with no point.
    stray: int  # Points with no memory.
    wrong: int  # Points with another owner or other vectors.

    @property
    def agrees(self) -> bool:
        return not (self.missing or self.stray or self.wrong)


def audit(index: Index, store: Store) -> Audit:
    """The workspace may be in use: what is written meanwhile is left out of the comparison."""
    with store.read() as tx:
        start, missing = tx.feed.end(), set(tx.feed.all_ids())
    index.catch_up()
    count, stray, wrong = 0, set[str](), set[str]()
    for page in _pages(index):
        ids = [point.id for point in page]
        with store.read() as tx:
            expected = {point.id: point for point in points_of(tx.feed, ids)}
        count += len(page)
        missing.difference_update(ids)
        stray.update(set(ids) - set(expected))
        wrong.update(p.id for p in page if p.id in expected and not _same(p, expected[p.id]))
    with store.read() as tx:
        if not tx.feed.continues_from(start):
            raise StoreError("The index was started again while it was being checked. Check it once more.")
        since = set(tx.feed.changed_since(start))
    return Audit(count, len(missing - since), len(stray - since), len(wrong - since))


def _pages(index: Index) -> Iterator[list[Point]]:
    page, start = index.page(None)
    yield page
    while start is not None:
        page, start = index.page(start)
        yield page


def _same(found: Point, expected: Point) -> bool:
    return (
        found.owner == expected.owner
        and _close(found.dense or [], expected.dense or [])
        and found.keyword.keys() == expected.keyword.keys()
        and _close([found.keyword[term] for term in expected.keyword], list(expected.keyword.values()))
    )


def _close(found: ArrayLike, expected: ArrayLike) -> bool:
    return np.shape(found) == np.shape(expected) and bool(np.allclose(found, expected, atol=_TOLERANCE))
