"""Changing a workspace's embedder, and embedding every memory that lacks a vector."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from memory.core.errors import ModelError
from memory.index.opening import deployment_of, open_store
from memory.models.registry import Models, ModelStatus, choose_models
from memory.models.settings import load_settings
from memory.workspace import Workspace, choice_for

_BATCHES_PER_STEP = 20


class Reembedding:
    """Call `try_embedder` before `run`, which starts by dropping another embedder's vectors."""

    def __init__(self, folder: Path, preset: str | None) -> None:
        settings = load_settings()
        if preset is not None:
            choose_models(preset, settings)  # A misspelt name must not leave a new folder behind.
        with closing(open_store(folder, deployment_of(folder))) as store, store.read() as tx:
            self.choice = choice_for(tx.settings.read(), preset or settings.models, settings)
        self._folder = folder
        self._models = Models(self.choice, settings)

    def status(self) -> tuple[ModelStatus, ...]:
        return self._models.status()

    def try_embedder(self) -> None:
        """Load it and ask it once, since a remote one proves itself only by answering."""
        self._models.embedder().embed(["Does this embedder work?"])

    def run(self) -> Iterator[int]:
        """Yields how many memories are left, after each step but the last."""
        with Workspace.open(self._folder, preset=self.choice.preset, reembed=True) as workspace:
            before = None
            while not workspace.embedding.catch_up(_BATCHES_PER_STEP):
                with workspace.store.read() as tx:
                    left = tx.feed.count_unembedded()
                if left == before:
                    raise ModelError(
                        f"{self.choice.embedder} stopped answering before every memory was embedded. "
                        "The rest are found by keyword until you run this command again."
                    )
                yield (before := left)
