"""Opens a data folder and wires its parts together."""

import os
import weakref
from datetime import datetime
from pathlib import Path
from typing import Self

import platformdirs

from memory.analysis.review.queue import Review
from memory.analysis.review.similarity_scan import Scanner
from memory.analysis.why_not.diagnosis import Inquiry
from memory.answering.agent import Agent
from memory.answering.hooks import Hooks
from memory.answering.learner import Learner
from memory.answering.transcripts import TranscriptLearner
from memory.core.clock import Clock, SystemClock
from memory.core.errors import InvalidInputError, StoreError
from memory.core.import_report import ImportReport
from memory.core.mask_patterns import also_masking
from memory.core.plan import Plan, Receipt
from memory.core.scope import Scope
from memory.core.trace import Origin
from memory.exporting.exporter import Exporter
from memory.importing.importer import Importer
from memory.importing.sources import Upload
from memory.index.opening import deployment_of, open_index, open_store
from memory.lifecycle.cards.by_model import RETOLD_JOBS, retold
from memory.lifecycle.jobs import Planner
from memory.models.registry import ModelChoice, Models, choose_models
from memory.models.settings import ModelSettings, load_settings
from memory.retrieval.retriever import Retriever
from memory.store.database.deployment import LOCAL, Deployment
from memory.store.database.store import Store
from memory.store.settings.sandbox_clock import SandboxClock, clock_of
from memory.store.settings.workspace import Recorded
from memory.watching.span_export import SpanExport, wants_spans
from memory.writing.apply import Applier
from memory.writing.embedding import Embedding
from memory.writing.erase.eraser import Eraser, ErasureReport
from memory.writing.housekeeping import Housekeeper
from memory.writing.imports.progress import Progress
from memory.writing.validation import checked_time
from memory.writing.writer import Writer

DATA_DIR_VARIABLE = "MEMLOUPE_DATA_DIR"
_DEFAULT_PRESET = "local"


def data_folder(chosen: str | os.PathLike[str] | None = None) -> Path:
    folder = chosen or os.environ.get(DATA_DIR_VARIABLE) or platformdirs.user_data_path("memloupe", False)
    try:
        return Path(folder).expanduser().resolve()
    except (TypeError, ValueError, RuntimeError) as error:  # Not a path, a NUL in it, an unknown ~user.
        raise InvalidInputError(f"{folder!r} cannot be a data folder. Give the path of a folder.") from error


class Workspace:
    """Safe to share between threads. Any number of processes may open one folder."""

    def __init__(
        self, folder: Path, store: Store, models: Models, clock: Clock, deployment: Deployment = LOCAL
    ) -> None:
        self.folder = folder
        self.store = store
        self.models = models
        self.clock = clock
        self.index = open_index(store, folder, deployment)
        self.embedding = Embedding(store, models, clock)
        self.housekeeper = Housekeeper(store, self.index, clock)
        self.applier = Applier(store, self.embedding, self.housekeeper, clock)
        self._eraser = Eraser(folder, store, self.index, self.embedding, clock)
        self.writer = Writer(store, models, self.embedding, clock)
        self.retriever = Retriever(store, self.index, models, clock, self.embedding.keep_up)
        self.learner = Learner(store, models, self.retriever, self.writer, self.applier, clock)
        self.agent = Agent(store, models, self.retriever, self.learner, clock)
        self.transcripts = TranscriptLearner(store, self.learner, clock)
        self.hooks = Hooks(store, models, self.retriever, self.writer, self.applier, clock)
        scanner = Scanner(store, self.index, models, clock)
        self.review = Review(store, scanner, self.embedding, self.applier, clock)
        self.inquiry = Inquiry(store, self.index, models, self.retriever, self.embedding, clock)
        self.exporter = Exporter(store, clock)
        self.importer = Importer(store, self.embedding, clock)
        self._spans: SpanExport | None = None
        # An index that is never closed has to be rebuilt, so a script that just ends closes it too.
        self._close_index = weakref.finalize(self, self.index.close)

    @classmethod
    def open(
        cls,
        folder: Path,
        *,
        clock: Clock | None = None,
        preset: str | None = None,
        wait_for_models: bool = True,
        reembed: bool = False,
        deployment: Deployment | None = None,
    ) -> Self:
        """With `reembed`, a different embedder replaces the recorded one instead of being refused.

        With no `deployment`, it is the one that the environment names.
        """
        settings = load_settings()
        if preset is not None:
            choose_models(preset, settings)  # A misspelt name must not leave a new folder behind.
        deployment = deployment or deployment_of(folder)
        store = open_store(folder, deployment)
        try:
            choice = _settle_models(store, preset or settings.models, settings, reembed=reembed)
        except (InvalidInputError, StoreError):
            store.close()
            raise
        models = Models(choice, settings, wait=wait_for_models)
        opened = cls(folder, store, models, clock_of(store, clock or SystemClock()), deployment)
        if wants_spans() and not isinstance(opened.clock, SandboxClock):
            opened._spans = SpanExport()
            opened.retriever.on_logged = opened._spans.send
        return opened

    def close(self) -> None:
        if self._spans:
            self._spans.close()
        self._close_index()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def plan(self, planner: Planner, scope: Scope, at: datetime | None = None) -> Plan:
        at = self.moment(at)
        with self.store.read() as tx, also_masking(tx.policy.mask_patterns):
            plan = planner(tx, scope, at)
        # A plan for the future can never be applied, so it is not worth a model's time.
        if plan.job in RETOLD_JOBS and at <= self.clock.now() and self.models.chat:
            return retold(plan, self.models.chat)
        return plan

    def run(self, planner: Planner, scope: Scope, origin: Origin | None = None) -> Receipt:
        """Plan and apply at once, for a change that needs no preview."""
        return self.applier.apply(self.plan(planner, scope), scope, origin)

    def erase(self, memory_id: str | tuple[str, ...] | None, scope: Scope) -> ErasureReport:
        """Remove one memory or several for good, or with None everything of the scope's user."""
        return self._eraser.erase(memory_id, scope)

    def import_file(self, path: str | Path, scope: Scope, progress: Progress | None = None) -> ImportReport:
        return self.importer.run(path, scope, progress=progress)

    def import_upload(
        self, name: str, data: bytes, scope: Scope, progress: Progress | None = None
    ) -> ImportReport:
        return self.importer.run(Upload(name, data), scope, progress=progress)

    def moment(self, at: datetime | None) -> datetime:
        return checked_time("at", at) or self.clock.now()


def choice_for(recorded: Recorded, preset: str | None, settings: ModelSettings) -> ModelChoice:
    chosen = preset or recorded.preset or _DEFAULT_PRESET
    return choose_models(chosen, settings, embedder=recorded.embedder if chosen == recorded.preset else None)


def _settle_models(
    store: Store, preset: str | None, settings: ModelSettings, *, reembed: bool
) -> ModelChoice:
    with store.read() as tx:
        recorded = tx.settings.read()
    if recorded.embedder is None or reembed:
        with store.write() as tx:
            if tx.settings.read().embedder is None or reembed:  # Another process may have come first.
                choice = choice_for(recorded, preset, settings)
                tx.settings.set_models(choice.preset, choice.embedder)
            recorded = tx.settings.read()

    choice = choice_for(recorded, preset, settings)
    if choice.embedder != recorded.embedder:
        raise StoreError(
            f"{store.name} is embedded with {recorded.embedder}, and cannot be searched with "
            f"{choice.embedder}. Open it with the {recorded.preset!r} models, or change it with: "
            f"memloupe reembed --models {choice.preset}"
        )
    store.bind(choice.embedder)
    return choice
