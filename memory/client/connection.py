"""HTTP to a running dashboard. Its failures are raised as the errors that the engine raised there."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import httpx2
from pydantic_core import to_jsonable_python

from memory.core.errors import (
    ForbiddenError,
    InvalidInputError,
    MemloupeError,
    NotFoundError,
    StoreError,
    UnauthorizedError,
)
from memory.core.scope import Scope

_TIMEOUT = httpx2.Timeout(300, connect=10)  # `ask` and `learn` may wait for a chat model several times.
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_ERRORS: dict[str, type[MemloupeError]] = {
    "invalid_input": InvalidInputError,
    "too_large": InvalidInputError,
    "unauthorized": UnauthorizedError,
    "forbidden": ForbiddenError,
    "not_found": NotFoundError,
}


class Connection:
    """Safe to share between threads."""

    def __init__(self, url: str, key: str | None) -> None:
        address = _checked_address(url)
        if key and not (isinstance(key, str) and key.isascii() and key.isprintable() and key == key.strip()):
            raise InvalidInputError("The key has a space or a character that no key has. Copy it again.")
        self._name = f"{address.scheme}://{address.netloc.decode()}"  # Without any password.
        self._http = httpx2.Client(
            base_url=address,
            headers={"authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT,
            trust_env=address.host not in _LOOPBACK,  # A proxy's loopback is not this machine's.
        )

    def close(self) -> None:
        self._http.close()

    def send(
        self,
        route: str,
        scope: Scope,
        *,
        accept: str,
        query: Mapping[str, Any] | None = None,
        body: Mapping[str, Any] | None = None,
    ) -> bytes:
        """`route` is a method and a path. A scope's defaults are left for the key to settle."""
        if self._http.is_closed:
            raise StoreError("This client has been closed. Make a new one.")
        method, path = route.split(" ", 1)
        named = {name: value for name, value in asdict(scope).items() if value != getattr(Scope(), name)}
        try:
            content = None if body is None else json.dumps(body, default=to_jsonable_python, allow_nan=False)
            response = self._http.request(
                method,
                path,
                params={**named, **(query or {})},
                content=content,
                headers={"accept": accept, "content-type": "application/json"},
            )
        except (TypeError, ValueError, httpx2.InvalidURL) as error:
            raise InvalidInputError(f"An argument cannot be sent: {error}") from error
        except httpx2.RequestError as error:
            raise StoreError(
                f"Memloupe at {self._name} did not answer ({type(error).__name__}). "
                "Check the address, and that `memloupe` is running there."
            ) from error
        media_type = response.headers.get("content-type", "").partition(";")[0]
        if response.is_success and media_type in accept.split(", "):
            return response.content
        raise self._failure(response)

    def _failure(self, response: httpx2.Response) -> MemloupeError:
        try:
            problem = response.json()["error"]
            kind, message = _ERRORS.get(problem["code"], StoreError), problem["message"]
        except (ValueError, LookupError, TypeError):
            return StoreError(
                f"{self._name} gave an answer (HTTP {response.status_code}) that this version of Memloupe "
                "would not. Give the dashboard's own address, and run the same version on both sides."
            )
        return kind.__new__(kind, message)  # Its `__init__` might word the message again.


def _checked_address(url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL, TypeError):
        if (address := httpx2.URL(url)).scheme in ("http", "https") and address.host:
            return address
    raise InvalidInputError("The url must be the dashboard's address, such as http://127.0.0.1:8501.")
