"""Which servers hold a workspace, if any do, read from the environment."""

from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from memory.core.errors import InvalidInputError

_PREFIX = "MEMLOUPE_"
_DRIVER = "postgresql+psycopg"


class Deployment(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_ignore_empty=True,
        str_strip_whitespace=True,
        hide_input_in_errors=True,
        frozen=True,
    )

    database_url: SecretStr | None = None
    qdrant_url: str | None = None
    qdrant_api_key: SecretStr | None = None
    qdrant_shards: int | None = Field(default=None, ge=1)  # With None, one.
    qdrant_replicas: int | None = Field(default=None, ge=1)  # With None, the server decides.

    @property
    def database(self) -> URL | None:
        url = self.database_url
        return make_url(url.get_secret_value()).set(drivername=_DRIVER) if url else None

    @field_validator("database_url")
    @classmethod
    def _is_postgresql(cls, url: SecretStr | None) -> SecretStr | None:
        try:
            parsed = url and make_url(url.get_secret_value())
        except (ArgumentError, ValueError):
            parsed = URL.create("unreadable")
        if parsed and parsed.drivername not in ("postgres", "postgresql", _DRIVER):
            raise ValueError("it should be an address such as postgresql://user:password@host/database")
        if parsed and "@" in (parsed.host or ""):  # The rest of the password, which errors would then show.
            raise ValueError("an @ in the password must be written as %40")
        return url

    @field_validator("qdrant_url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url:
            parts = urlsplit(url)
            if "@" in url or parts.query:
                raise ValueError(f"it should hold no credentials, which go in {_PREFIX}QDRANT_API_KEY")
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("it should be an address such as http://localhost:6333")
        return url

    @field_validator("qdrant_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
            raise ValueError("it holds a line break or a character that is not ASCII")
        return key


LOCAL = Deployment.model_construct()  # Everything in the data folder, whatever the environment says.


def load_deployment() -> Deployment:
    try:
        return Deployment()
    except ValidationError as error:
        problem = error.errors()[0]
        variable = _PREFIX + str(problem["loc"][0]).upper()
        reason = problem["msg"].removeprefix("Value error, ").replace("Input", "it")
        raise InvalidInputError(f"{variable} cannot be used: {reason}. Correct it, or unset it.") from None
