"""The cache of query results. Counting and sorting grow with the store, and a page reruns on every click."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar, cast

from cachetools import LRUCache

from memory.core.scope import Scope
from memory.store.database.store import Transaction
from memory.store.memories.browsing import Browsing
from memory.store.memories.index_feed import Cursor

T = TypeVar("T")

_MOST_RESULTS = 128


class QueryCache:
    """A result is kept until any memory is written, or one in its scope expires."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_change: Cursor | None = None
        self._results: LRUCache[str, object] = LRUCache(_MOST_RESULTS)

    def get(
        self, key: object, tx: Transaction, scope: Scope, at: datetime, query: Callable[[Transaction], T]
    ) -> T:
        """The `repr` of `key` names the query and its arguments, other than the scope and the time."""
        last_change = tx.feed.end()
        name = repr((key, scope, Browsing(tx.connection, scope, at).next_expiry()))
        with self._lock:
            if last_change != self._last_change:
                self._last_change, self._results = last_change, LRUCache(_MOST_RESULTS)
            results = self._results  # If a write overtakes this query, its result is dropped with these.
            if name in results:
                return cast(T, results[name])
        result = query(tx)
        with self._lock:
            results[name] = result
        return result


def coarse(moment: datetime) -> datetime:
    """Round down to ten minutes, so that a query about a period is the same from one rerun to the next."""
    return moment.replace(minute=moment.minute // 10 * 10, second=0, microsecond=0)
