"""Large workspaces, built once and kept. Embedding them would take longer than all the measuring."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from benchmarks.speed import corpus
from memory import Scope
from memory.core.draft import Draft
from memory.core.plan import Change, Group, Job
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Tier, new_id
from memory.models.interfaces import Embedder, Vectors
from memory.sandbox.copy import discard
from memory.store.memories.rows import in_batches
from memory.workspace import Workspace
from memory.writing.apply import commit
from memory.writing.compose import compose

EXPIRED = 1_000
_EMBEDDED = 200
_CONVERSATION = 40
_SPREAD = timedelta(days=60)


@dataclass(frozen=True, slots=True)
class Shape:
    """Besides its live memories, the first user has expired ones for GC to collect."""

    memories: int
    users: int = 1
    expired: int = EXPIRED

    def __str__(self) -> str:
        return f"{self.memories:,}" + (f" over {self.users:,} users" if self.users > 1 else "")

    def scope(self, number: int = 0) -> Scope:
        return Scope(user=f"user {number % self.users}") if number % self.users else Scope()


def vectors_for(count: int, embedder: Embedder) -> Vectors:
    """Scattered around the real vectors of a few messages."""
    real, chance = embedder.embed(corpus.messages(_EMBEDDED)), np.random.default_rng(0)
    noise = chance.standard_normal((count, real.shape[1]), dtype=np.float32) / real.shape[1] ** 0.5
    vectors: Vectors = real[chance.integers(_EMBEDDED, size=count)] + noise / 2
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def built(shape: Shape, root: Path) -> Path:
    folder = root / f"{shape.memories}-{shape.users}"
    if not (finished := folder / "finished").exists():
        discard(folder)
        with Workspace.open(folder, preset="local") as workspace:
            _fill(workspace, shape)
        finished.touch()
    return folder


def _fill(workspace: Workspace, shape: Shape) -> None:
    now = datetime.now(UTC)
    memories = list(_memories(shape, now))
    vectors = vectors_for(len(memories), workspace.models.embedder())
    by_text = {memory.search_text: vector for memory, vector in zip(memories, vectors, strict=True)}
    for batch in in_batches(memories):
        groups = [Group("Synthetic", (Change.create(memory),)) for memory in batch]
        with workspace.store.write() as tx:
            commit(tx, Job.IMPORT, groups, scope=Scope(), now=now, vectors=by_text)
    workspace.index.catch_up()


def _memories(shape: Shape, now: datetime) -> Iterator[MemoryRecord]:
    (template,) = compose(Draft(text=corpus.messages(1)[0], tier=Tier.LONG), Scope(), Policy(), now)
    for number, text in enumerate(corpus.messages(shape.memories + shape.expired)):
        expired, share = number >= shape.memories, number / shape.memories % 1
        yield replace(
            template,
            id=new_id(),
            text=text,
            scope=shape.scope(0 if expired else number * shape.users // shape.memories),
            tier=Tier.SHORT if expired else (Tier.WORK, Tier.LONG, Tier.LONG)[number % 3],
            conversation=f"conversation {number // _CONVERSATION}",
            position=number % _CONVERSATION,
            occurred_at=now - _SPREAD * (1 - share),
            stored_at=now - timedelta(days=1),
            expires_at=now - timedelta(hours=1) if expired else now + _SPREAD * (0.5 + share),
        )
