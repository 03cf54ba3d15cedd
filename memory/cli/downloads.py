"""Says what a command is waiting for while a model is fetched, which can take minutes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from memory.cli.output import warn
from memory.models.registry import Models, ModelStatus

_POLL_SECONDS = 0.1
_REPORTS_PER_DOWNLOAD = 5
_FIRST_USE_STEPS = ("Contacting", "Downloading", "Converting")


@contextmanager
def announcing_downloads(models: Models) -> Iterator[None]:
    finished = threading.Event()
    watcher = threading.Thread(target=_watch, args=(models, finished), name="memloupe-downloads")
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _watch(models: Models, finished: threading.Event) -> None:
    announced = set()
    while not finished.wait(_POLL_SECONDS):
        for status in models.status():
            if status.detail.startswith(_FIRST_USE_STEPS) and (step := _step(status)) not in announced:
                announced.add(step)
                warn(f"Waiting for the {status.role} {status.name}. {status.detail}")


def _step(status: ModelStatus) -> tuple[str, str | int]:
    done = status.progress
    return status.name, status.detail if done is None else int(done * _REPORTS_PER_DOWNLOAD)
