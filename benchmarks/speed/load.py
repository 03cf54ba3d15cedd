"""Whether one user's work holds up another's. Each measure builds a workspace of its own."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import numpy as np
from sqlalchemy import insert, select

from benchmarks.speed import corpus
from benchmarks.speed.stores import Shape, built
from benchmarks.speed.timing import milliseconds, report
from memory import Engine, ManualClock, Scope
from memory.services.runtime import Runtime
from memory.store.database.integrity import Inspection
from memory.store.database.schema import scanned, vectors
from memory.store.database.store import Store
from memory.workspace import Workspace
from tests.browser.dashboard import Server

_CLIENTS, _USERS, _MEMORIES_EACH, _SERVED_SECONDS = 16, 60, 50, 15
_IDLE_USERS, _IDLE_SECONDS = 2_000, 600  # Long enough for every job but the daily one.
_LARGE = 10_000
_WRITERS, _WRITERS_PAUSE = 4, 0.02
_IMPORT = """
import pathlib, sys
from memory import Scope
from memory.workspace import Workspace
with Workspace.open(pathlib.Path(sys.argv[1])) as workspace:
    workspace.import_file(sys.argv[2], Scope(user="importer"), lambda done, _: print(done, flush=True))
"""


def measure(scale: float = 1) -> None:
    """`scale` multiplies every size, and how long the server is asked for."""
    for part in (_serving, _idling, _erasing, _collecting):
        with TemporaryDirectory() as root:
            part(Path(root), lambda size: max(1, round(size * scale)))


def _serving(root: Path, scaled: Callable[[int], int]) -> None:
    shape = Shape(_USERS * scaled(_MEMORIES_EACH), _USERS, expired=0)
    print(f"{_CLIENTS} REST clients on {shape}, beside an import, without rerank", flush=True)
    folder, questions, numbers = built(shape, root), corpus.questions(5_000, seed=9), count()
    _mark_scanned(folder)
    server = Server(folder, root / "server.log")
    server.start()
    try:
        with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as http:

            def recall() -> None:
                number = next(numbers)
                search = {"query": questions[number % len(questions)], "rerank": False}
                http.post(
                    "/api/v1/recall", params={"user": shape.scope(number).user}, json=search
                ).raise_for_status()

            for _ in range(_CLIENTS):  # Waits for the models, and warms up.
                recall()
            with _importing(folder, root / "messages.jsonl"), _repeating([recall] * _CLIENTS) as took:
                time.sleep(seconds := scaled(_SERVED_SECONDS))
                finished = len(took)
    finally:
        server.stop()
    report("Recalls", finished / seconds, "a second")
    report("p50", float(np.percentile(took, 50)))
    report("p99", float(np.percentile(took, 99)))


def _idling(root: Path, scaled: Callable[[int], int]) -> None:
    """The dashboard's background rounds, one for each second of a clock that is moved by hand."""
    users, seconds = scaled(_IDLE_USERS), scaled(_IDLE_SECONDS)
    print(f"An idle dashboard with {users:,} users", flush=True)
    folder = built(Shape(2 * users, users, expired=0), root)
    _mark_scanned(folder)
    clock = ManualClock(datetime.now(UTC) + timedelta(hours=1))
    with closing(Runtime(folder, clock)) as runtime:
        runtime.tend()  # The first round ever visits everyone.
        began = time.process_time()
        for _ in range(seconds):
            clock.advance(timedelta(seconds=1))
            runtime.tend()
        report("Background work", (time.process_time() - began) / seconds * 100, "% of a core")


def _erasing(root: Path, scaled: Callable[[int], int]) -> None:
    shape = Shape(scaled(_LARGE), expired=0)
    print(f"One tenant's erase beside another's {shape} memories, in one process", flush=True)
    questions, numbers, leaving = corpus.questions(5_000, seed=10), count(), Scope(tenant="leaving")
    with Workspace.open(built(shape, root)) as workspace:
        engine = Engine(workspace)
        memory_id = engine.remember("My locker code is 4711.", scope=leaving).memory_id

        def recall() -> None:
            engine.recall(questions[next(numbers) % len(questions)], rerank=False)

        recall()
        before = [milliseconds(recall) for _ in range(scaled(100))]
        with (
            _repeating([recall]) as recalls,
            _repeating([partial(_write, workspace.store)], _WRITERS_PAUSE) as writes,
        ):
            erasing = milliseconds(lambda: engine.erase(memory_id, scope=leaving))
    report("The erase", erasing)
    report("Worst recall before it, without rerank", max(before))
    report("Worst recall during it", max(recalls))
    report("A writer's worst wait during it", max(writes))


def _collecting(root: Path, scaled: Callable[[int], int]) -> None:
    shape = Shape(scaled(100), expired=scaled(_LARGE))
    print(f"A GC of {shape.expired:,} memories beside {_WRITERS} writers", flush=True)
    folder = built(shape, root)
    # A second `Store` queues as another process would.
    with Workspace.open(folder) as workspace, closing(Store.in_folder(folder)) as other:
        engine = Engine(workspace)
        plan = engine.plan("gc")
        writers = [partial(_write, store) for store in (workspace.store, other)] * (_WRITERS // 2)
        with _repeating(writers, _WRITERS_PAUSE) as waits:
            applying = milliseconds(lambda: engine.apply(plan))
    report("Applying it", applying)
    report("A writer's median wait", float(np.median(waits)))
    report("A writer's worst wait", max(waits))


def _write(store: Store) -> None:
    with store.write() as tx:
        Inspection(tx.connection).touch()


def _mark_scanned(folder: Path) -> None:
    """As in a workspace that has been in use. The similarity scan of a new one would take minutes."""
    with closing(Store.in_folder(folder)) as store, store.write() as tx:
        tx.connection.execute(insert(scanned).from_select(["memory_id"], select(vectors.c.memory_id)))


@contextmanager
def _repeating(calls: Sequence[Callable[[], object]], pause: float = 0) -> Iterator[list[float]]:
    """Makes each call again and again in a thread of its own, and lists the milliseconds that they took."""
    took: list[float] = []
    stop = threading.Event()

    def repeat(call: Callable[[], object]) -> None:
        took.append(milliseconds(call))
        while not stop.wait(pause):
            took.append(milliseconds(call))

    with ThreadPoolExecutor(len(calls)) as pool:
        running = pool.map(repeat, calls)
        try:
            yield took
        finally:
            stop.set()
        list(running)


@contextmanager
def _importing(folder: Path, file: Path) -> Iterator[None]:
    """In another process, from its first batch on. The file is too long to be finished meanwhile."""
    messages = corpus.messages(_LARGE, seed=11)
    file.write_text("\n".join(json.dumps({"role": "user", "content": text}) for text in messages))
    with subprocess.Popen([sys.executable, "-c", _IMPORT, folder, file], stdout=subprocess.PIPE) as importer:
        try:
            assert importer.stdout is not None
            assert importer.stdout.readline(), "The import did not begin."
            yield
            assert importer.poll() is None, "The import ended before the measuring did."
        finally:
            importer.kill()
