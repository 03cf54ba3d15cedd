"""The client for an endpoint, and its failures as messages that name a remedy and hold no secret."""

import base64
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from time import monotonic
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2
import openai
from pydantic import ValidationError

from memory.core.errors import InputTooLongError, ModelError
from memory.core.text import shorten
from memory.models.settings import ModelSettings

_OPENAI_URL = "https://api.openai.com/v1"
_LONGEST_WAIT_SECONDS = 10  # Someone is waiting for the answer, and there is a fallback.
_LONGEST_REST_SECONDS = 15 * 60
_TIMEOUTS_IN_A_DEADLINE = 5
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|too (long|large)|too many (tokens|inputs)|batch size", re.IGNORECASE
)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid) model|model\b.*(not found|does not exist)", re.IGNORECASE
)


class RequestRejectedError(ModelError):
    """The server refused the form of a request, so a plainer one may succeed."""

    def __init__(self, message: str, complaint: str) -> None:
        super().__init__(message)
        self._complaint = complaint

    def mentions(self, word: str) -> bool:
        return re.search(rf"(?<![a-z]){word}", self._complaint, re.IGNORECASE) is not None


class _OverdueError(openai.OpenAIError):
    """Of the client's own kind, which it passes on without a retry."""


class _UntilDeadline(httpx2.SyncByteStream):
    """The client's timeout is for silence, so keep-alive comments would hold a call open for ever."""

    def __init__(self, body: httpx2.SyncByteStream, seconds: float) -> None:
        self._body = body
        self._deadline = monotonic() + seconds

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._body:
            if monotonic() > self._deadline:
                raise _OverdueError
            yield chunk

    def close(self) -> None:
        self._body.close()


class Connection:
    """One model at the endpoint. `variable` is the setting that names the model."""

    def __init__(self, settings: ModelSettings, model: str, variable: str) -> None:
        key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else ""
        url = settings.openai_base_url or _OPENAI_URL
        parts = urlsplit(url)
        # Azure's portal gives the address of the chat route itself, with the API version as its query.
        path = re.sub(r"/(chat/completions|embeddings)/?$", "", parts.path)
        self._base_url = parts._replace(path=path, query="", fragment="").geturl()
        self._query = dict(parse_qsl(parts.query))
        self._key = key
        self._address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
        self._secrets = sorted({key, *_credentials_in(url)} - {""}, key=len, reverse=True)
        self._timeout = settings.timeout
        self._longest_reply = _TIMEOUTS_IN_A_DEADLINE * settings.timeout
        self._model = model
        self._variable = variable
        self._resting_until = 0.0

    @cached_property
    def client(self) -> openai.OpenAI:
        try:
            http = openai.DefaultHttpxClient(
                event_hooks={"response": [self._with_a_deadline, _with_its_true_status, _without_a_long_wait]}
            )
        except (ValueError, httpx2.InvalidURL):
            raise ModelError(
                "ALL_PROXY, HTTPS_PROXY, HTTP_PROXY or NO_PROXY cannot be used. "
                "A proxy's address must start with http://, https:// or socks5://."
            ) from None
        # The client insists on a key, which local servers ignore. One retry rides out a hiccup.
        return openai.OpenAI(
            api_key=self._key or "none",
            base_url=self._base_url,
            default_query=self._query,
            default_headers={"api-key": self._key} if self._key and "api-version" in self._query else None,
            timeout=self._timeout,
            max_retries=1,
            http_client=http,
        )

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        if (left := self._resting_until - monotonic()) > 0:
            raise ModelError(
                f"{self._address} is busy or hit a rate limit, and asked for a pause. "
                f"Try again in {math.ceil(left)} s."
            )
        # `from None` throughout: the original may quote the key, and a traceback would print it.
        try:
            yield
        except _OverdueError:
            raise ModelError(
                f"The reply from {self._address} had not finished after {self._longest_reply:g} s. "
                "Try again, or raise MEMLOUPE_TIMEOUT."
            ) from None
        except openai.APITimeoutError:
            raise ModelError(
                f"The request to {self._address} timed out after {self._timeout:g} s. "
                "Try again, or raise MEMLOUPE_TIMEOUT."
            ) from None
        except openai.APIConnectionError:
            raise ModelError(
                f"{self._address} could not be reached, or dropped the connection. "
                "Check that the server is running, the network or proxy, and OPENAI_BASE_URL."
            ) from None
        except openai.APIError as error:
            if isinstance(error, openai.APIStatusError):
                self._resting_until = monotonic() + _pause_asked_for(error.response)
            raise self._explain(error) from None
        except (json.JSONDecodeError, UnicodeDecodeError, ValidationError):
            raise self.unexpected_reply() from None

    def unexpected_reply(self) -> ModelError:
        return ModelError(
            f"{self._address} did not reply as an OpenAI-compatible server does. "
            "Check OPENAI_BASE_URL, which usually ends in /v1."
        )

    def quote(self, text: str) -> str:
        """The server's words, made safe to show."""
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return f"“{shorten(text, 300)}”"

    def _with_a_deadline(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _UntilDeadline(response.stream, self._longest_reply)

    def _explain(self, error: openai.APIError) -> ModelError:
        # An error in the middle of a stream has no status.
        status = error.status_code if isinstance(error, openai.APIStatusError) else None
        words = _complaint_in(error.body) or error.message
        said = self.quote(words)
        if status == 401:
            # Not quoted: servers echo part of a wrong key, which no redaction would recognise.
            return ModelError(f"{self._address} rejected the API key (HTTP 401). Check OPENAI_API_KEY.")
        if status == 403:
            return ModelError(f"{self._address} denied access: {said} Check what OPENAI_API_KEY may use.")
        if status == 429:
            return ModelError(f"{self._address} hit a rate limit or quota: {said} Wait, or check your plan.")
        if status == 404 or _NO_SUCH_MODEL.search(f"{error.code} {words}"):
            return ModelError(
                f"{self._address} does not know the model {self._model}: {said} "
                f"Set {self._variable} to one that it serves, and check OPENAI_BASE_URL."
            )
        if status == 413 or _TOO_LONG.search(f"{error.code} {words}"):
            return InputTooLongError(
                f"The input is too long for the context of {self._model}: {said} "
                f"Send less, or set {self._variable} to a model with a longer context."
            )
        # A server that cannot apply its own chat template calls that its own failure.
        if status in (400, 422) or re.search("response_format|system role", words, re.IGNORECASE):
            return RequestRejectedError(
                f"{self._address} rejected the request: {said} "
                f"Check that {self._variable} suits this server.",
                f"{error.param or ''} {words}",
            )
        return ModelError(
            f"{self._address} failed{f' (HTTP {status})' if status else ''}: {said} "
            "Try again, or look at the server's log."
        )


def _complaint_in(body: object) -> str:
    """OpenAI's error is an object, LM Studio's a string, and Gemini's a list of objects."""
    if isinstance(body, list):
        return " ".join(map(_complaint_in, body))
    if isinstance(body, dict) and (inner := body.get("message") or body.get("error") or body.get("detail")):
        return _complaint_in(inner)
    return str(body or "")


def _with_its_true_status(response: httpx2.Response) -> None:
    """LM Studio and OpenRouter may report a failure with HTTP 200, even in place of a stream."""
    is_json = response.headers.get("content-type", "").startswith("application/json")
    if response.status_code == 200 and is_json and b'"error"' in response.read():
        with suppress(ValueError):  # What is not JSON after all is reported where it is parsed.
            if isinstance(body := response.json(), dict) and (error := body.get("error")):
                code = error.get("code") if isinstance(error, dict) else None
                response.status_code = int(str(code)) if re.fullmatch(r"[45][0-9][0-9]", str(code)) else 400


def _pause_asked_for(response: httpx2.Response) -> float:
    seconds = response.headers.get("retry-after", "")
    if response.status_code in (429, 503) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", seconds):
        return min(float(seconds), _LONGEST_REST_SECONDS)
    return 0.0


def _without_a_long_wait(response: httpx2.Response) -> None:
    """The client would sleep for up to two minutes before its retry."""
    if _pause_asked_for(response) > _LONGEST_WAIT_SECONDS:
        response.headers["x-should-retry"] = "false"


def _credentials_in(url: str) -> set[str]:
    """Every form in which a server might echo what the URL carries."""
    parts = urlsplit(url)
    user, password = parts.username or "", parts.password or ""
    found = {user, password, unquote(user), unquote(password), *dict(parse_qsl(parts.query)).values()}
    if user or password:
        found.add(base64.b64encode(unquote(f"{user}:{password}").encode()).decode())
    return found
