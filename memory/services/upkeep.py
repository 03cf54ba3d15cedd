"""The background thread that embeds, indexes and runs the scheduler."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from memory.core.errors import MemloupeError
from memory.scheduler import Scheduler
from memory.store.database.store import ReembeddedError
from memory.workspace import Workspace

_TICK_SECONDS = 1.0

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._failing: set[str] = set()
        self._thread: threading.Thread | None = None

    def start(self, one_round: Callable[[], None], *, at_once: bool = False) -> None:
        """With `at_once`, even a process that stops straight away gets one round."""

        def keep_up() -> None:
            if at_once:
                one_round()
            while not self.stopping.wait(_TICK_SECONDS):
                one_round()

        self._thread = threading.Thread(target=keep_up, name="memloupe-background", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Waits for the round that is under way."""
        self.stopping.set()
        if self._thread:
            self._thread.join()

    def tend(self, workspace: Workspace, reopen: Callable[[], None] | None = None) -> None:
        """`reopen` is called if another process has changed the embedder."""
        with self.surviving(f"Embedding in {workspace.folder}"):
            try:
                workspace.embedding.catch_up(most_batches=4)
            except ReembeddedError:
                if reopen is None:
                    raise
                reopen()
                return
        # So that no recall has a long import, re-embedding or outage to take in first.
        with self.surviving(f"Indexing in {workspace.folder}"):
            workspace.index.catch_up()
        with self.surviving(f"Scheduling in {workspace.folder}"):
            Scheduler(workspace).run_due()

    @contextmanager
    def surviving(self, work: str) -> Iterator[None]:
        """The thread outlives any failure, and logs each once for as long as it lasts."""
        try:
            yield
        except Exception as error:
            if work not in self._failing:
                log.error(
                    "%s will be tried again: %s", work, error, exc_info=not isinstance(error, MemloupeError)
                )
            self._failing.add(work)
        else:
            self._failing.discard(work)
