"""Vectors for what is written. A write never waits on a failing embedder: its vectors come later."""

import itertools
import logging
import threading
from collections.abc import Iterable

from memory.core.clock import Clock
from memory.core.errors import ModelError
from memory.core.record import MemoryRecord
from memory.models.registry import Models
from memory.store.changes import Vector
from memory.store.store import Store

BATCH = 128
_BATCHES_WORTH_A_WAIT = 2

log = logging.getLogger(__name__)


class Embedding:
    def __init__(self, store: Store, models: Models, clock: Clock) -> None:
        self._store = store
        self._models = models
        self._clock = clock
        self._catching_up = threading.Lock()

    def vectors(self, memories: Iterable[MemoryRecord]) -> dict[str, Vector]:
        """By search text. Empty if the embedder cannot be had, which every recall then reports."""
        texts = list(dict.fromkeys(memory.search_text for memory in memories))
        try:
            return dict(zip(texts, self._models.embedder().embed(texts), strict=True)) if texts else {}
        except ModelError as error:
            log.info("Storing without vectors for now: %s", error)
            return {}

    def keep_up(self) -> bool:
        """`catch_up` for a caller that someone is waiting on.

        Where nothing waits for a model to load, a long backlog is left to the background too.
        """
        short = _BATCHES_WORTH_A_WAIT * BATCH
        with self._store.read() as tx:
            pending = tx.feed.count_unembedded(up_to=short + 1)
        if not pending:
            return True
        if self._models.waits:
            return self.catch_up()
        return pending <= short and self.catch_up(_BATCHES_WORTH_A_WAIT)

    def catch_up(self, most_batches: int | None = None) -> bool:
        """Embed what was stored without a vector. Returns whether none is left."""
        for batch in itertools.count():
            with self._catching_up:
                with self._store.read() as tx:
                    pending = tx.feed.unembedded(BATCH)
                if batch == most_batches or not (by_text := self.vectors(pending)):
                    break
                now = self._clock.now()
                with self._store.write() as tx:
                    tx.changes.add_vectors([(memory, by_text[memory.search_text]) for memory in pending], now)
        return not pending
