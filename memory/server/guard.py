"""Access control for the dashboard, the API and MCP."""

import hmac
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from memory.core.errors import ForbiddenError, MemloupeError, UnauthorizedError
from memory.server.caller import CALLER, Caller
from memory.server.errors import failure_for
from memory.server.secret import SECRET_VARIABLE, is_loopback
from memory.server.sign_in import SIGN_IN_PATH, SignIn
from memory.services import Services

API_PATH = "/api/v1"
MCP_PATH = "/mcp"
OTLP_PATH = "/v1"

_OPEN_PATHS = ("/_stcore/health", f"{API_PATH}/health")  # A probe has no credentials.
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host")
_POLICY_VIOLATION = 1008


class Guard:
    def __init__(self, app: ASGIApp, *, secret: str | None, services: Callable[[], Services]) -> None:
        self._app = app
        self._secret = secret
        self._sign_in = SignIn(secret) if secret else None
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        try:
            app = await self._admitted(HTTPConnection(scope), receive)
        except MemloupeError as error:
            app = WebSocketClose(_POLICY_VIOLATION) if scope["type"] == "websocket" else failure_for(error)
        await app(scope, receive, partial(_unframeable, send))

    async def _admitted(self, connection: HTTPConnection, receive: Receive) -> ASGIApp:
        path, is_http = connection.scope["path"], connection.scope["type"] == "http"
        for_programs = path.startswith(("/api/", f"{OTLP_PATH}/")) or path.rstrip("/") == MCP_PATH
        if not self._secret:
            _check_local(connection)
        _check_origin(connection, for_programs=for_programs)

        caller = await self._caller(connection, keys_count=for_programs)
        if self._sign_in and is_http and path == SIGN_IN_PATH:
            return await self._sign_in.submitted(Request(connection.scope, receive))
        if caller:
            connection.scope[CALLER] = caller
        elif self._sign_in and is_http and not for_programs and path not in _OPEN_PATHS:
            return self._sign_in.form_for(connection)
        elif path not in _OPEN_PATHS:
            raise UnauthorizedError("Send an API key or the secret, as: Authorization: Bearer KEY")
        return self._app

    async def _caller(self, connection: HTTPConnection, *, keys_count: bool) -> Caller | None:
        """A key opens one tenant, so it never opens the dashboard, which shows them all."""
        header = connection.headers.get("authorization", "")
        scheme, _, token = header.partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        if self._secret and hmac.compare_digest(token.encode(), self._secret.encode()):
            return Caller()
        if header and keys_count:  # A bad key fails even where none is needed, or revoking would widen it.
            return await run_in_threadpool(self._holder_of, token)
        return Caller() if self._sign_in is None or self._sign_in.remembers(connection) else None

    def _holder_of(self, token: str) -> Caller:
        if key := self._services().keys.authenticate(token):
            return Caller(key)
        raise UnauthorizedError(
            "The bearer key is unknown or has been revoked. Make one with: memloupe keys create NAME"
        )


def _check_local(connection: HTTPConnection) -> None:
    """A page can point a name of its own at 127.0.0.1, but its requests still carry that name."""
    try:
        host = urlsplit(f"//{connection.headers.get('host', '')}").hostname or ""
    except ValueError:
        host = ""
    listening_on, _ = connection.scope.get("server") or ("", None)
    proxied = any(header in connection.headers for header in _PROXY_HEADERS)
    if proxied or not (is_loopback(host) and is_loopback(listening_on)):
        raise ForbiddenError(
            "Without a secret, Memloupe answers only at localhost, and not through a proxy. "
            f"Use http://127.0.0.1, or start it with {SECRET_VARIABLE} set."
        )


def _check_origin(connection: HTTPConnection, *, for_programs: bool) -> None:
    """Given a foreign origin, Streamlit would ask an outside service for this machine's address."""
    headers = connection.headers
    own = [f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")]
    # An <img> or a <script> sends no Origin. A link from another site may still open the dashboard.
    embedded = for_programs and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if embedded or any(origin not in own for origin in headers.getlist("origin")):
        raise ForbiddenError(
            "A page on another site may not use Memloupe. Call it from a program, and have any proxy "
            "pass the Host header on unchanged."
        )


async def _unframeable(send: Send, message: Message) -> None:
    if message["type"] == "http.response.start":
        MutableHeaders(scope=message).setdefault("x-frame-options", "SAMEORIGIN")
    await send(message)
