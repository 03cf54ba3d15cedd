"""Which models to use and how to reach them, read from the environment."""

from pathlib import Path
from typing import Literal

from pydantic import Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from memory.core.errors import InvalidInputError

_PREFIX = "MEMLOUPE_"


class ModelSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_ignore_empty=True,
        str_strip_whitespace=True,
        hide_input_in_errors=True,
        frozen=True,
    )

    models: Literal["local", "light", "openai"] | None = None
    embedder: str | None = None
    reranker: str | None = None
    citation_model: str = "cross-encoder/nli-MiniLM2-L6-H768"  # Or "off".
    chat_model: str = "gpt-5.4-mini"
    timeout: float = Field(default=60, gt=0, le=86_400, description="Seconds of silence from the endpoint.")
    openai_api_key: SecretStr | None = Field(default=None, validation_alias="openai_api_key")
    # Kept out of the repr because a URL can carry a password.
    openai_base_url: str | None = Field(default=None, validation_alias="openai_base_url", repr=False)

    @property
    def has_endpoint(self) -> bool:
        """OpenAI needs only a key, and a local server only an address."""
        return bool(self.openai_api_key or self.openai_base_url)

    @field_validator("embedder", "reranker")
    @classmethod
    def _absolute_if_folder(cls, name: str | None) -> str | None:
        # A workspace records the name, and may next be opened from another directory.
        return str(Path(name).resolve()) if name and Path(name).is_dir() else name

    @field_validator("openai_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
            raise ValueError("it holds a line break or a character that is not ASCII")
        return key

    @field_validator("openai_base_url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        try:
            return str(HttpUrl(url)) if url else None
        except ValidationError:
            raise ValueError("it should be an address such as http://localhost:11434/v1") from None


def load_settings() -> ModelSettings:
    try:
        return ModelSettings()
    except ValidationError as error:
        problem = error.errors()[0]
        field = str(problem["loc"][0]).upper()
        variable = field if field.startswith("OPENAI_") else _PREFIX + field
        reason = problem["msg"].removeprefix("Value error, ").replace("Input", "it")
        raise InvalidInputError(f"{variable} cannot be used: {reason}. Correct it, or unset it.") from None
