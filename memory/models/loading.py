"""Loading a model once, with a status that other threads can watch."""

import atexit
import concurrent.futures.thread  # noqa: F401 (the hub needs it, and it cannot be imported during an exit)
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from time import monotonic
from typing import Any, Generic, Literal, TypeVar

from memory.core.errors import ModelError

Role = Literal["embedder", "reranker", "citation model", "endpoint"]
Report = Callable[[str, float | None], None]
"""Takes what a load is doing now and, during a download, how far it has got."""

M = TypeVar("M")

# Without this pause, every query made offline would wait for the network to fail again.
RETRY_AFTER_SECONDS = 60.0
_EXIT_GRACE_SECONDS = 10.0

_exiting = threading.Event()


class ModelState(StrEnum):
    IDLE = "idle"
    LOADING = "loading"
    READY = "ready"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class ModelStatus:
    role: Role
    name: str
    state: ModelState
    detail: str
    progress: float | None = None


class Loader(Generic[M]):
    """Holds one model. `status` is replaced whole, so reading it never waits for a load."""

    def __init__(self, role: Role, name: str, build: Callable[[Report], M]) -> None:
        self.status = ModelStatus(role, name, ModelState.IDLE, "Not loaded")
        self.identity = name
        """Once it is loaded, the name that a preset has for the same model, if one does."""
        self._build = build
        self._model: M | None = None
        self._retry_at = 0.0
        self._lock = threading.Lock()

    def load(self) -> M:
        """The model, loading it or waiting for the thread that is."""
        if self._model is not None:
            return self._model
        with self._lock:
            if self._model is None:
                if self.is_resting:
                    raise ModelError(self.status.detail)
                self._model = self._attempt()
                self._set(ModelState.READY, "Ready")
            return self._model

    def loaded(self) -> M:
        """The model, only if it is ready now."""
        status = self.status
        if self._model is not None:
            return self._model
        subject = f"The {status.role} {status.name}"
        if status.state is ModelState.LOADING:
            raise ModelError(f"{subject} is still loading. Try again in a moment.")
        if status.state is ModelState.FAILED:
            raise ModelError(f"{subject} is not loaded. {status.detail}")
        raise ModelError(f"{subject} is not loaded. Start loading the models, then try again.")

    @property
    def is_resting(self) -> bool:
        """Whether it failed too recently to be tried again unasked."""
        return self.status.state is ModelState.FAILED and monotonic() < self._retry_at

    def enqueue(self) -> bool:
        """Show as loading and forget any failure. False if the model is ready or already on its way."""
        if not self._lock.acquire(blocking=False):
            return False
        try:
            needed = self.status.state in (ModelState.IDLE, ModelState.FAILED)
            if needed:
                self._set(ModelState.LOADING, "Waiting to load")
            return needed
        finally:
            self._lock.release()

    def _attempt(self) -> M:
        self._report("Loading", None)
        try:
            return self._build(self._report)
        except ModelError as error:
            self._fail(str(error))
            raise
        except Exception as error:
            # Native libraries fail in unlisted ways. Memloupe can run without the model, and must say why.
            self._fail(f"{self.status.name} could not be loaded ({error!r}). Try again, or choose another.")
            raise ModelError(self.status.detail) from error

    def _fail(self, message: str) -> None:
        self._retry_at = monotonic() + RETRY_AFTER_SECONDS
        self._set(ModelState.FAILED, message)

    def _report(self, detail: str, progress: float | None) -> None:
        if _exiting.is_set():
            raise ModelError("Loading was abandoned because the program is exiting.")
        self._set(ModelState.LOADING, detail, progress)

    def _set(self, state: ModelState, detail: str, progress: float | None = None) -> None:
        self.status = replace(self.status, state=state, detail=detail, progress=progress)


def load_in_background(loaders: Iterable[Loader[Any]]) -> None:
    """Load, in order, those that are neither ready nor on their way."""
    pending = [loader for loader in loaders if loader.enqueue()]

    def load_pending() -> None:
        for loader in pending:
            with suppress(ModelError):  # The loader keeps it, for its status and for the next caller.
                loader.load()

    if pending:
        thread = threading.Thread(target=load_pending, name="memloupe-models", daemon=True)
        thread.start()
        atexit.register(_stop_at_next_step, thread)


def _stop_at_next_step(thread: threading.Thread) -> None:
    # Python aborts if it shuts down while a daemon thread is inside ONNX Runtime.
    _exiting.set()
    thread.join(_EXIT_GRACE_SECONDS)
