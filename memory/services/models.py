"""The models in use: their state, a test of each, and connecting a chat model."""

import re
import time
from dataclasses import replace
from urllib.parse import urlsplit

from pydantic import SecretStr, ValidationError

from memory.core.errors import InvalidInputError
from memory.health import Finding, State, try_chat, try_models
from memory.models.loading import RETRY_AFTER_SECONDS
from memory.models.registry import ModelChoice, ModelState, ModelStatus
from memory.models.settings import ModelSettings
from memory.services.base import Service

_PATIENCE_SECONDS = 30  # Enough to load a model from disk, but not to download one.
_POLL_SECONDS = 0.05
_FIELDS = {"OPENAI_BASE_URL": "the address", "OPENAI_API_KEY": "the key", "MEMLOUPE_CHAT_MODEL": "the model"}


class ModelService(Service):
    _patient_until: float | None = None
    _retry_at = 0.0

    @property
    def choice(self) -> ModelChoice:
        return self._workspace.models.choice

    @property
    def chat_name(self) -> str | None:
        """None if there is no chat model."""
        chat = self._workspace.models.chat
        return chat.name if chat else None

    @property
    def chat_status(self) -> ModelStatus | None:
        chat = self._workspace.models.chat
        return chat.status if chat else None

    @property
    def default_chat_name(self) -> str:
        return self._workspace.models.settings.chat_model

    def status(self) -> tuple[ModelStatus, ...]:
        """Of the embedder, and of the reranker if there is one."""
        return self._workspace.models.status()

    def status_of_all(self) -> tuple[ModelStatus, ...]:
        """With the citation model's too, which is loaded only when a reply is checked."""
        return (*self.status(), *filter(None, [self._workspace.models.entailer_status()]))

    def host_of(self, role: str) -> str | None:
        """Where the "endpoint", or the model with this role, sends text. None if it runs on this computer."""
        models = self._workspace.models
        if role in ("reranker", "citation model") or (
            role == "embedder" and models.choice.preset != "openai"
        ):
            return None
        settings = models.chat_settings if role == "endpoint" else models.settings
        # The host alone: the rest of an address can carry a password.
        return urlsplit(settings.openai_base_url or "").hostname or "OpenAI"

    def start_loading(self) -> None:
        """In the background. A model that failed to load is tried again."""
        self._workspace.models.start_loading()

    def wait_a_while(self) -> None:
        """Start loading the models, and wait for them until 30 seconds after the first such call."""
        if self._patient_until is None:
            self.start_loading()
            self._patient_until = time.monotonic() + _PATIENCE_SECONDS
        elif self.choice.preset != "openai" and time.monotonic() > self._retry_at:
            self.start_loading()  # A download that failed is tried again. An endpoint has its own pauses.
            self._retry_at = time.monotonic() + RETRY_AFTER_SECONDS
        while time.monotonic() < self._patient_until and any(
            status.state is ModelState.LOADING for status in self.status()
        ):
            time.sleep(_POLL_SECONDS)

    def try_each(self) -> list[Finding]:
        """Ask each model once. No memory is sent."""
        return try_models(self._workspace.models)

    def connect_chat(self, *, address: str, name: str, key: str) -> Finding:
        """Try a chat model. If it answers, use it until the workspace is closed."""
        from memory.models.remote.chat import RemoteChatModel  # Its library takes a second to import.

        settings = _chat_settings(address.strip(), name.strip() or self.default_chat_name, key.strip())
        finding = try_chat(chat := RemoteChatModel(settings))
        if finding.state is State.OK:
            self._workspace.models.use_chat(chat, settings)
            return finding
        # These settings did not come from the environment, so its variables are no remedy.
        return replace(finding, detail=re.sub("|".join(_FIELDS), lambda v: _FIELDS[v[0]], finding.detail))


def _chat_settings(address: str, name: str, key: str) -> ModelSettings:
    if not (address or key):
        raise InvalidInputError("Give a key for OpenAI, or the address of another server.")
    try:
        # Each is given even when empty, or the environment's key would be sent to a typed address.
        return ModelSettings(openai_base_url=address, openai_api_key=SecretStr(key), chat_model=name)
    except ValidationError as error:
        problem = error.errors()[0]
        field = _FIELDS[str(problem["loc"][0]).upper()].capitalize()
        reason = problem["msg"].removeprefix("Value error, ")
        raise InvalidInputError(f"{field} cannot be used: {reason}.") from None  # The cause quotes the key.
