"""What one dashboard process holds: its open workspaces, and the work that goes on behind the page."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Literal

from memory.core.clock import Clock, SystemClock
from memory.core.errors import MemloupeError
from memory.core.text import Language
from memory.sandbox.demo import open_demo
from memory.workspace import Workspace, data_folder

Place = Literal["own"] | Language  # The user's own workspace, or a demo.

_TICK_SECONDS = 1.0

log = logging.getLogger(__name__)


class Runtime:
    def __init__(self, folder: Path, clock: Clock) -> None:
        self.folder = folder
        # Streamlit stops a script when a widget is touched. What runs here is finished all the same.
        self.workers = ThreadPoolExecutor(thread_name_prefix="memloupe-work")
        self._clock = clock
        self._workspaces: dict[Place, Workspace] = {}
        self._opening = threading.Lock()
        self._stopping = threading.Event()
        self._background = threading.Thread(target=self._keep_up, name="memloupe-background", daemon=True)

    def start(self) -> None:
        self._background.start()

    def workspace(self, place: Place) -> Workspace:
        if workspace := self._workspaces.get(place):
            return workspace
        with self._opening:
            return self._workspaces.get(place) or self._open(place)

    def restart_demo(self, language: Language) -> None:
        with self._opening:
            if old := self._workspaces.pop(language, None):
                old.close()
            self._open(language, afresh=True)

    def close(self) -> None:
        self._stopping.set()
        self.workers.shutdown()
        if self._background.is_alive():
            self._background.join()
        for workspace in self._workspaces.values():
            workspace.close()

    def _open(self, place: Place, *, afresh: bool = False) -> Workspace:
        if place == "own":
            workspace = Workspace.open(self.folder, clock=self._clock, wait_for_models=False)
        else:
            workspace = open_demo(
                place, self.folder / "sandboxes" / f"demo-{place}", self._clock, afresh=afresh
            )
        self._workspaces[place] = workspace
        return workspace

    def _keep_up(self) -> None:
        while not self._stopping.wait(_TICK_SECONDS):
            for workspace in list(self._workspaces.values()):
                try:
                    workspace.embedding.catch_up(most_batches=4)
                except MemloupeError as error:
                    log.warning("Embedding in %s will be tried again: %s", workspace.folder, error)


@cache
def runtime() -> Runtime:
    return Runtime(data_folder(), SystemClock())
