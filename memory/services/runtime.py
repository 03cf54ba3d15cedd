"""The dashboard's process: its open workspaces, and the background thread that looks after them."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from memory.core.clock import Clock, SystemClock
from memory.core.text import Language
from memory.core.watching import Watchable
from memory.sandbox.copy import copy_to_sandbox, discard
from memory.sandbox.demo import open_demo
from memory.sandbox.demo_retriever import DemoRetriever
from memory.sandbox.story import demo_at
from memory.services import Services
from memory.services.upkeep import Upkeep
from memory.workspace import Workspace, data_folder

Place = Literal["own", "copy"] | Language  # The user's own workspace, a sandbox copy, or a demo.


class _Opened(NamedTuple):
    workspace: Workspace
    services: Services


class Runtime:
    def __init__(self, folder: Path, clock: Clock) -> None:
        self.folder = folder
        # Streamlit stops a script when a widget is touched. What runs here is finished all the same.
        self.workers = ThreadPoolExecutor(thread_name_prefix="memloupe-work")
        self.watched: Sequence[Watchable] = ()  # Set it before a workspace is opened. A demo has its own.
        self._clock = clock
        self._workspaces: dict[Place, _Opened] = {}
        self._opening = threading.Lock()
        self._in_use: dict[Place, threading.Lock] = defaultdict(threading.Lock)
        self._upkeep = Upkeep()

    def start(self) -> None:
        self._upkeep.start(self.tend)

    @property
    def stopping(self) -> bool:
        """Long work looks at this between its steps, since `close` waits for it."""
        return self._upkeep.stopping.is_set()

    def tend(self) -> None:
        """One round of background work. The user's own workspace gets it before any page has opened it."""
        with self._upkeep.surviving(f"Opening {self.folder}"):
            self._opened("own")
        for place in list(self._workspaces):
            with self._in_use[place]:
                if opened := self._workspaces.get(place):
                    self._upkeep.tend(opened.workspace, partial(self._take_up_new_embedder, place))

    def _take_up_new_embedder(self, place: Place) -> None:
        with self._opening:
            self._workspaces.pop(place).workspace.close()
            self._open(place).workspace.models.start_loading()

    def services(self, place: Place) -> Services:
        return self._opened(place).services

    def _opened(self, place: Place) -> _Opened:
        if opened := self._workspaces.get(place):
            return opened
        with self._opening:
            return self._workspaces.get(place) or self._open(place)

    def restart_demo(self, language: Language) -> None:
        with self._closed(language):
            self._open(language, afresh=True)

    @property
    def has_copy(self) -> bool:
        return self._copy_folder.exists()

    def copy_to_sandbox(self, source: Place, *, at: datetime) -> None:
        """Replace the sandbox copy with one of `source`, with its clock set to `at`."""
        store = self._opened(source).workspace.store
        with self._closed("copy"):
            copy_to_sandbox(store, self._copy_folder, ahead=max(at - self._clock.now(), timedelta(0)))

    def discard_copy(self) -> None:
        with self._closed("copy"):
            discard(self._copy_folder)

    @property
    def _copy_folder(self) -> Path:
        return self.folder / "sandboxes" / "copy"

    def close(self) -> None:
        self._upkeep.stopping.set()
        self.workers.shutdown()
        self._upkeep.stop()
        for opened in self._workspaces.values():
            opened.workspace.close()

    def _open(self, place: Place, *, afresh: bool = False) -> _Opened:
        if place == "own":
            workspace = Workspace.open(self.folder, clock=self._clock, wait_for_models=False)
        elif place == "copy":
            workspace = Workspace.open(
                self._copy_folder, clock=self._clock, wait_for_models=False, reembed=True
            )
        else:
            workspace = open_demo(
                place, self.folder / "sandboxes" / f"demo-{place}", self._clock, afresh=afresh
            )
        services, demo = Services(workspace), demo_at(place)
        for retriever in [DemoRetriever(demo.other_tool)] if demo else self.watched:
            services.watching.attach(retriever)
        opened = self._workspaces[place] = _Opened(workspace, services)
        return opened

    @contextmanager
    def _closed(self, place: Place) -> Iterator[None]:
        """Keep a sandbox shut, once the background thread has let go of it, while its folder is replaced."""
        with self._in_use[place], self._opening:
            if opened := self._workspaces.pop(place, None):
                opened.workspace.close()
            yield


@cache
def runtime() -> Runtime:
    return Runtime(data_folder(), SystemClock())
