"""How fast the review queue is in a large store: `python -m benchmarks.review [memories]`.

The vectors are synthetic, in clusters, so that every memory has close neighbours for the rules to read.
"""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from memory import ManualClock, Scope
from memory.core.draft import Draft
from memory.core.plan import Change, Group, Job
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Tier, new_id
from memory.models.registry import PRESETS, Models
from memory.store.database.store import Store
from memory.store.memories.rows import in_batches
from memory.store.memories.writes import Vector
from memory.workspace import Workspace
from memory.writing.apply import commit
from memory.writing.compose import compose

START = datetime(2026, 3, 2, tzinfo=UTC)
DIMENSIONS = 384
CLUSTER = 20  # Of which two are duplicates and two differ in a number. One in 100 is poor, and one is cited.


def clusters(count: int) -> Iterator[tuple[MemoryRecord, Vector]]:
    letters, noise = random.Random(0), np.random.default_rng(0)
    (template,) = compose(Draft(text="The shelf holds the spares", tier=Tier.LONG), Scope(), Policy(), START)

    def word() -> str:
        return "".join(letters.choices("bcdfghklmnprtv", k=7))

    for cluster in range(count // CLUSTER):
        topic, centre = word(), noise.normal(size=DIMENSIONS)
        texts = [f"I prefer {topic}", f"I like {topic}", f"The {topic} costs 5", f"The {topic} costs 6"]
        texts += [f"The {topic} near the {word()} needs a {word()}" for _ in range(CLUSTER - len(texts))]
        memories = [replace(template, id=new_id(), text=text) for text in texts]
        if cluster % 5 == 0:
            memories[-1] = replace(memories[-1], quality=0.2)
            memories[-2] = replace(memories[-2], tier=Tier.WORK, references=3, quality=0.9)
        for position, memory in enumerate(memories):
            vector = centre + noise.normal(size=DIMENSIONS) * (0.3 if position < 4 else 0.8)
            yield memory, (vector / np.linalg.norm(vector)).astype(np.float32)


def seconds(work: Callable[[], object], *, runs: int = 1) -> str:
    """The median, by the clock on the wall and in processor time, which other programs disturb less."""
    wall, processor = [], []
    for _ in range(runs):
        started = time.perf_counter(), time.process_time()
        work()
        wall.append(time.perf_counter() - started[0])
        processor.append(time.process_time() - started[1])
    return f"{statistics.median(wall):.3f} s ({statistics.median(processor):.3f} s of processor time)"


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, clock = Path(name), ManualClock(START + timedelta(days=31))
        with Workspace(folder, Store.in_folder(folder), Models.off(PRESETS["light"]), clock) as workspace:
            for batch in in_batches(list(clusters(count))):
                groups = [Group("Synthetic", (Change.create(memory),)) for memory, _ in batch]
                vectors = {memory.search_text: vector for memory, vector in batch}
                with workspace.store.write() as tx:
                    commit(tx, Job.IMPORT, groups, scope=Scope(), now=START, vectors=vectors)
            workspace.index.catch_up()
            review = workspace.review
            print(f"Scanning {count:,} memories:", seconds(review.scan))
            print("A scan with nothing to do:", seconds(review.scan, runs=5))
            proposals = len(review.inbox(Scope()).proposals)
            print(f"An inbox of {proposals:,} proposals:", seconds(lambda: review.inbox(Scope()), runs=5))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000)
