"""Choosing the models of a workspace, and handing them out.

The model libraries take seconds to import, so each is imported only when its model is first needed.
"""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from cachetools import cached

from memory.core.errors import InvalidInputError, ModelError
from memory.models.caching import CachedChat, CachedEmbedder, CachedReranker
from memory.models.interfaces import ChatModel, Embedder, Reranker
from memory.models.loading import Loader, ModelState, ModelStatus, Report, load_in_background
from memory.models.settings import ModelSettings

__all__ = ["PRESETS", "ModelChoice", "ModelState", "ModelStatus", "Models", "choose_models"]

M = TypeVar("M")


@dataclass(frozen=True, slots=True)
class ModelChoice:
    preset: str
    embedder: str
    reranker: str | None


_MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
_OFF = "The models were switched off."

PRESETS = {
    "local": ModelChoice("local", _MULTILINGUAL_EMBEDDER, _MULTILINGUAL_RERANKER),
    "light": ModelChoice("light", "Xenova/all-MiniLM-L6-v2", None),
    "openai": ModelChoice("openai", "text-embedding-3-small", _MULTILINGUAL_RERANKER),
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
        self._embedder = (
            _remote_embedder(choice.embedder, settings)
            if choice.preset == "openai"
            else _local_embedder(choice.embedder)
        )
        self._reranker = _local_reranker(choice.reranker) if choice.reranker else None
        self._loaders = (self._embedder, self._reranker) if self._reranker else (self._embedder,)

    @staticmethod
    def off(choice: ModelChoice) -> "Models":
        """Models that refuse every request, for writing memories now and embedding them later."""
        return _SwitchedOff(choice, ModelSettings.model_construct())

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

    def start_loading(self) -> None:
        """Load in the background whatever is not loaded, the embedder first, retrying what failed."""
        load_in_background(self._loaders)

    def status(self) -> tuple[ModelStatus, ...]:
        return tuple(loader.status for loader in self._loaders)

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

    def embedder(self) -> Embedder:
        raise ModelError(_OFF)


# A local model takes hundreds of megabytes, so every workspace in the process gets the same loader.
@cached({}, lock=threading.Lock())
def _local_embedder(name: str) -> Loader[Embedder]:
    def build(report: Report) -> Embedder:
        from memory.models.local.embedder import LocalEmbedder

        return CachedEmbedder(LocalEmbedder(name, report))

    return Loader("embedder", name, build)


@cached({}, lock=threading.Lock())
def _local_reranker(name: str) -> Loader[Reranker]:
    def build(report: Report) -> Reranker:
        from memory.models.local.reranker import LocalReranker

        return CachedReranker(LocalReranker(name, report))

    return Loader("reranker", name, build)


def _remote_embedder(name: str, settings: ModelSettings) -> Loader[Embedder]:
    def build(_: Report) -> Embedder:
        from memory.models.remote.embedder import RemoteEmbedder

        return CachedEmbedder(RemoteEmbedder(name, settings))

    return Loader("embedder", name, build)
