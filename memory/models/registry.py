"""Choosing the models of a workspace, and handing them out.

The model libraries take seconds to import, so each is imported only when its model is first needed.
"""

import threading
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from cachetools import cached

from memory.core.errors import InvalidInputError, ModelError
from memory.models.cache import CachedChat, CachedEmbedder, CachedReranker
from memory.models.identity import (
    ENGLISH_EMBEDDER,
    MULTILINGUAL_EMBEDDER,
    MULTILINGUAL_RERANKER,
    embedder_identity,
    reranker_identity,
)
from memory.models.interfaces import ChatModel, Embedder, Entailer, Reranker
from memory.models.loading import Loader, ModelState, ModelStatus, Report, load_in_background
from memory.models.outage import Outage
from memory.models.settings import ModelSettings

__all__ = ["PRESETS", "ModelChoice", "ModelState", "ModelStatus", "Models", "choose_models"]

M = TypeVar("M")


@dataclass(frozen=True, slots=True)
class ModelChoice:
    preset: str
    embedder: str
    reranker: str | None


_OFF = "The models were switched off."

PRESETS = {
    "local": ModelChoice("local", MULTILINGUAL_EMBEDDER, MULTILINGUAL_RERANKER),
    "light": ModelChoice("light", ENGLISH_EMBEDDER, None),
    "openai": ModelChoice("openai", "text-embedding-3-small", MULTILINGUAL_RERANKER),
}


def choose_models(preset: str, settings: ModelSettings, *, embedder: str | None = None) -> ModelChoice:
    """The preset's models, overridden by `embedder` (the one a workspace recorded), then by the settings."""
    if preset not in PRESETS:
        raise InvalidInputError(f"There is no model preset {preset!r}. Choose one of: {', '.join(PRESETS)}.")
    defaults = PRESETS[preset]
    return ModelChoice(
        preset, settings.embedder or embedder or defaults.embedder, settings.reranker or defaults.reranker
    )


class Models:
    """The models of one workspace. Constructing it loads nothing.

    With `wait`, asking for a model loads it. Without, only `start_loading` does, and asking for one that is
    not ready raises `ModelError` at once, so that the caller can carry on without it.
    """

    def __init__(self, choice: ModelChoice, settings: ModelSettings, *, wait: bool = True) -> None:
        self.choice = choice
        self.settings = self.chat_settings = settings
        self.waits = wait
        self._outage = Outage()
        self._embedder = (
            _remote_embedder(choice.embedder, settings, self._outage)
            if choice.preset == "openai"
            else _local_embedder(choice.embedder)
        )
        self._reranker = _local_reranker(choice.reranker) if choice.reranker else None
        self._entailer = (
            None if settings.citation_model == "off" else _local_entailer(settings.citation_model)
        )
        self._loaders = (self._embedder, self._reranker) if self._reranker else (self._embedder,)

    @staticmethod
    def off(choice: ModelChoice) -> "Models":
        """Models that refuse every request, for writing memories now and embedding them later."""
        return _SwitchedOff(choice, ModelSettings.model_construct())

    @property
    def identity(self) -> ModelChoice:
        """The choice, with each loaded model under the name that a preset has for it, if one does."""
        reranker = self._reranker.identity if self._reranker else None
        return replace(self.choice, embedder=self._embedder.identity, reranker=reranker)

    @cached_property
    def chat(self) -> ChatModel | None:
        if not self.settings.has_endpoint:
            return None
        from memory.models.remote.chat import RemoteChatModel

        return RemoteChatModel(self.settings)

    @cached_property
    def cached_chat(self) -> ChatModel | None:
        return self.chat and CachedChat(self.chat)

    def use_chat(self, chat: ChatModel, settings: ModelSettings) -> None:
        """In place of the one that the environment names, until the workspace is closed."""
        self.chat, self.cached_chat, self.chat_settings = chat, CachedChat(chat), settings

    def embedder(self) -> Embedder:
        return self._get(self._embedder)

    def reranker(self) -> Reranker | None:
        return self._get(self._reranker) if self._reranker else None

    def entailer(self) -> Entailer | None:
        """Only a check of a model's reply needs it, so nothing loads it before it is asked for."""
        if self._entailer and not (self.waits or self._entailer.is_resting):
            load_in_background([self._entailer])
        return self._get(self._entailer) if self._entailer else None

    def entailer_status(self) -> ModelStatus | None:
        """Apart from `status`, since no search depends on it."""
        return self._entailer.status if self._entailer else None

    def start_loading(self) -> None:
        """Load in the background whatever is not loaded, the embedder first, retrying what failed."""
        self._outage.end()
        load_in_background(self._loaders)

    def status(self) -> tuple[ModelStatus, ...]:
        embedder, *others = (loader.status for loader in self._loaders)
        if problem := self._outage.problem:
            embedder = replace(embedder, state=ModelState.FAILED, detail=problem)
        return embedder, *others

    def _get(self, loader: Loader[M]) -> M:
        return loader.load() if self.waits else loader.loaded()


class _SwitchedOff(Models):
    def start_loading(self) -> None:
        """There is nothing to load."""

    def status(self) -> tuple[ModelStatus, ...]:
        return tuple(
            ModelStatus(model.role, model.name, ModelState.IDLE, "Switched off") for model in super().status()
        )

    def reranker(self) -> Reranker | None:
        raise ModelError(_OFF)

    def entailer(self) -> Entailer | None:
        return None

    def embedder(self) -> Embedder:
        raise ModelError(_OFF)


# A local model takes hundreds of megabytes, so every workspace in the process gets the same loader.
@cached({}, lock=threading.Lock())
def _local_embedder(name: str) -> Loader[Embedder]:
    def build(report: Report) -> Embedder:
        from memory.models.local.embedder import LocalEmbedder

        model = LocalEmbedder(name, report)
        if name not in (MULTILINGUAL_EMBEDDER, ENGLISH_EMBEDDER):
            loader.identity = embedder_identity(model)
        return CachedEmbedder(model)

    loader = Loader("embedder", name, build)
    return loader


@cached({}, lock=threading.Lock())
def _local_reranker(name: str) -> Loader[Reranker]:
    def build(report: Report) -> Reranker:
        from memory.models.local.reranker import LocalReranker

        model = LocalReranker(name, report)
        if name != MULTILINGUAL_RERANKER:
            loader.identity = reranker_identity(model)
        return CachedReranker(model)

    loader = Loader("reranker", name, build)
    return loader


@cached({}, lock=threading.Lock())
def _local_entailer(name: str) -> Loader[Entailer]:
    def build(report: Report) -> Entailer:
        from memory.models.local.entailment import LocalEntailer

        return LocalEntailer(name, report)

    return Loader("citation model", name, build)


def _remote_embedder(name: str, settings: ModelSettings, outage: Outage) -> Loader[Embedder]:
    def build(_: Report) -> Embedder:
        from memory.models.remote.embedder import RemoteEmbedder

        return CachedEmbedder(RemoteEmbedder(name, settings, outage))

    return Loader("embedder", name, build)
