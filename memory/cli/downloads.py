"""Reports a model's download, which can keep a command waiting for minutes."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from memory.cli.output import warn
from memory.services.values import ModelStatus

Statuses = Callable[[], Iterable[ModelStatus]]

_POLL_SECONDS = 0.1
_REPORTS_PER_DOWNLOAD = 5
_FIRST_USE_STEPS = ("Contacting", "Downloading", "Converting")


@contextmanager
def announcing_downloads(statuses: Statuses) -> Iterator[None]:
    finished = threading.Event()
    watcher = threading.Thread(target=_watch, args=(statuses, finished), name="memloupe-downloads")
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _watch(statuses: Statuses, finished: threading.Event) -> None:
    announced = set()
    while not finished.wait(_POLL_SECONDS):
        for status in statuses():
            if status.detail.startswith(_FIRST_USE_STEPS) and (step := _step(status)) not in announced:
                announced.add(step)
                warn(f"Waiting for the {status.role} {status.name}. {status.detail}")


def _step(status: ModelStatus) -> tuple[str, str | int]:
    done = status.progress
    return status.name, status.detail if done is None else int(done * _REPORTS_PER_DOWNLOAD)
