"""The similarity scan. It looks up each new or reworded memory once, to find duplicates and updates."""

import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from memory.analysis.review.pair_labels import label_by_model, label_by_rule
from memory.core.clock import Clock
from memory.core.errors import ModelError
from memory.core.pair import Basis, Label, Pair, pair_ids
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.index.interface import Index
from memory.index.points import Hits
from memory.models.interfaces import ChatModel
from memory.models.registry import Models
from memory.store.database.store import Store
from memory.store.memories.index_feed import Cursor
from memory.store.memories.rows import in_batches
from memory.store.memories.similar_pairs import Neighbour, voice_of

_BATCH = 64
_HITS = 60  # Other speakers and past versions take up some of them.
_CURRENT_NEIGHBOURS, _RETIRED_NEIGHBOURS = 10, 4  # A retired memory may be restored.
# Cosines. They decide what is looked at, never what it is.
_WORTH_READING, _WORTH_ASKING = 0.3, 0.7
_DOUBTS_PER_MEMORY = 2
_PAIRS_PER_CALL, _CALLS_PER_SCAN = 10, 3
_PAUSE_AFTER_FAILURE = timedelta(minutes=10)

log = logging.getLogger(__name__)


class Scanner:
    def __init__(self, store: Store, index: Index, models: Models, clock: Clock) -> None:
        self._store = store
        self._index = index
        self._models = models
        self._clock = clock
        self._scanning = threading.Lock()
        self._level_with: Cursor | None = None
        self._paused_until: datetime | None = None
        self._failures: dict[Scope, str] = {}

    def scan(self, most: int | None = None) -> bool:
        """Look up at most that many memories, then ask about a few doubts. Returns whether none is left."""
        with self._scanning:
            with self._store.read() as tx:
                end, may_ask = tx.feed.end(), tx.policy.model_labels
                waiting = [] if end == self._level_with else tx.pairs.unscanned(most)
            for batch in in_batches(waiting, _BATCH):
                self._look_up(batch)
            if end != self._level_with:
                with self._store.read() as tx:
                    self._level_with = None if tx.pairs.any_unscanned() else end
            chat = self._models.chat if may_ask else None
            return (chat is None or self._settle_doubts(chat)) and end == self._level_with

    def failure(self, scope: Scope) -> str | None:
        """Why the chat model last failed this user, if it did so in this process."""
        return self._failures.get(scope.owner)

    def resume(self) -> None:
        self._paused_until = None

    def _look_up(self, ids: Sequence[str]) -> None:
        with self._store.read() as tx:
            entries, standalone = tx.feed.entries(ids), tx.pairs.neighbours(ids)
        self._index.catch_up()
        hits = {
            memory.id: self._index.nearest(memory.scope, vector, limit=_HITS)
            for memory, vector in entries
            if memory.id in standalone and vector is not None
        }
        hits = {
            id_: [hit for hit in near if hit[0] != id_ and hit[1] >= _WORTH_READING]
            for id_, near in hits.items()
        }
        read = {memory.id: memory for memory, _ in entries}
        with self._store.read() as tx:
            neighbours = tx.pairs.neighbours({id_ for near in hits.values() for id_, _ in near})
            hits = {id_: _comparable(read[id_], near, neighbours) for id_, near in hits.items()}
            wanted = {id_ for near in hits.values() for id_, _ in near} - read.keys()
            read |= {memory.id: memory for memory, _ in tx.feed.entries(list(wanted))}
        found = [pair for id_, near in hits.items() for pair in _pairs(read[id_], near, read)]
        # One that has lost its vector since, to another embedder, waits for the next.
        looked_up = [memory.id for memory, vector in entries if vector is not None]
        with self._store.write() as tx:
            tx.pairs.record(looked_up, found, read)

    def _settle_doubts(self, chat: ChatModel) -> bool:
        for _ in range(_CALLS_PER_SCAN):
            now = self._clock.now()
            if self._paused_until and now < self._paused_until:
                return True  # The rules' labels stand meanwhile.
            with self._store.read() as tx:
                doubts = tx.pairs.in_doubt(now, _PAIRS_PER_CALL)
                ids = list({id_ for pair in doubts for id_ in pair.ids})
                read = {memory.id: memory for memory, _ in tx.feed.entries(ids)}
            if not doubts:
                return True
            labelled = [
                replace(pair, label=label or pair.label, basis=Basis.MODEL if label else Basis.MODEL_FAILED)
                for pair, label in zip(doubts, self._ask(chat, doubts, read), strict=True)
            ]
            with self._store.write() as tx:
                tx.pairs.relabel(labelled, read)
        return False

    def _ask(
        self, chat: ChatModel, doubts: Sequence[Pair], read: Mapping[str, MemoryRecord]
    ) -> Sequence[Label | None]:
        couples = [(read[pair.ids[0]], read[pair.ids[1]]) for pair in doubts]
        try:
            return label_by_model(chat, couples)
        except ModelError as error:
            log.warning("Close pairs are labelled by rule alone for now: %s", error)
            self._failures[couples[0][0].scope.owner] = str(error)
            self._paused_until = self._clock.now() + _PAUSE_AFTER_FAILURE
            return [None] * len(doubts)


def _comparable(memory: MemoryRecord, hits: Hits, neighbours: Mapping[str, Neighbour]) -> Hits:
    voice = voice_of(memory)
    alike = [hit for hit in hits if hit[0] in neighbours and neighbours[hit[0]].voice == voice]
    current = [hit for hit in alike if neighbours[hit[0]].is_current]
    retired = [hit for hit in alike if not neighbours[hit[0]].is_current]
    return current[:_CURRENT_NEIGHBOURS] + retired[:_RETIRED_NEIGHBOURS]


def _pairs(memory: MemoryRecord, hits: Hits, read: Mapping[str, MemoryRecord]) -> Iterator[Pair]:
    for rank, (id_, cosine) in enumerate(hits):
        label, basis = label_by_rule(memory, read[id_], cosine)
        if label is not Label.UNRELATED or (cosine >= _WORTH_ASKING and rank < _DOUBTS_PER_MEMORY):
            yield Pair(pair_ids(memory.id, id_), cosine, label, basis)
