"""Vectors for what is written. A write never waits on a failing embedder: its vectors come later."""

import itertools
import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext

from memory.core.clock import Clock
from memory.core.errors import ModelError
from memory.core.record import MemoryRecord
from memory.models.registry import Models
from memory.store.database.store import Store
from memory.store.memories.index_feed import Feed
from memory.store.memories.writes import Vector

BATCH = 128
_BATCHES_WORTH_A_WAIT = 2
_FEW = 32

log = logging.getLogger(__name__)


class Embedding:
    def __init__(self, store: Store, models: Models, clock: Clock) -> None:
        self._store = store
        self._models = models
        self._clock = clock
        self._catching_up = threading.Lock()

    def vectors(self, memories: Iterable[MemoryRecord]) -> dict[str, Vector]:
        """By search text and search key. Empty if the embedder cannot be had, which every recall reports."""
        texts = list(dict.fromkeys(text for m in memories for text in (m.search_text, *m.search_keys)))
        try:
            return dict(zip(texts, self._models.embedder().embed(texts), strict=True)) if texts else {}
        except ModelError as error:
            log.info("Storing without vectors for now: %s", error)
            return {}

    def keep_up(self) -> str | None:
        """`catch_up` for a caller that someone is waiting on. Returns what a search still lacks, if anything.

        Where nothing waits for a model to load, a long backlog is left to the background too.
        """
        short = _BATCHES_WORTH_A_WAIT * BATCH
        with self._store.read() as tx:
            if not tx.feed.has_pending():
                return None
            pending, lacks_keys = tx.feed.count_unembedded(up_to=short + 1), bool(tx.feed.without_keys(1))
        if pending and not ((self._models.waits or pending <= short) and self._fill(Feed.unembedded, BATCH)):
            return "Some memories are not embedded yet, so only their words can find them."
        # A program has no background thread, so each of its searches does a little of an upgrade's work.
        if lacks_keys and not self._fill(Feed.without_keys, _FEW, most_batches=int(self._models.waits)):
            return "Some older memories are still being indexed by sentence. Until then they are found whole."
        return None

    def catch_up(self, most_batches: int | None = None) -> bool:
        """Embed what was stored without its vectors. Returns whether none is left."""
        return self._fill(Feed.unembedded, BATCH, most_batches) and self._fill(
            Feed.without_keys, _FEW, most_batches
        )

    def _fill(
        self, lacking: Callable[[Feed, int], list[MemoryRecord]], size: int, most_batches: int | None = None
    ) -> bool:
        for batch in itertools.count():
            with self._catching_up if batch != most_batches else nullcontext():
                with self._store.read() as tx:
                    pending = lacking(tx.feed, size)
                if batch == most_batches or not (by_text := self.vectors(pending)):
                    break
                now = self._clock.now()
                with self._store.write() as tx:
                    tx.changes.add_vectors(pending, by_text, now)
        return not pending
