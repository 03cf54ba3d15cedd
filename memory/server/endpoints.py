"""Adds REST, MCP, OTLP and the guard to the dashboard's web server."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import ValidationError
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Send
from starlette.types import Scope as AsgiScope

from memory.core.errors import InvalidInputError, MemloupeError
from memory.core.scope import Scope
from memory.server.caller import Named, caller_of
from memory.server.chat_limit import ChatLimit
from memory.server.errors import failure, failure_for
from memory.server.guard import API_PATH, MCP_PATH, OTLP_PATH, Guard
from memory.server.mcp_server import mcp_server
from memory.server.rest.api import otlp_api, rest_api
from memory.server.rest.dependencies import LARGEST_BODY
from memory.server.secret import check_address, configured_secret
from memory.services import Services


class Endpoints:
    def __init__(self, services: Callable[[], Services]) -> None:
        self._services = services
        self._secret = configured_secret()
        self._chat_limit = ChatLimit()
        self._mcp = mcp_server(self._ready, lambda call: _scope_of(call.request_context.request))
        # With no sessions, any replica can answer. The guard has checked Host and Origin.
        self._mcp.streamable_http_app(
            stateless_http=True,
            json_response=True,
            max_request_body_size=LARGEST_BODY,
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        mcp = _ScopeChecked(self._chat_limit.around(StreamableHTTPASGIApp(self._mcp.session_manager)))
        self.routes = [
            Mount(API_PATH, self._chat_limit.around(rest_api(services, self._ready))),
            Mount("/api", failure(HTTPStatus.NOT_FOUND, f"The API's routes are under {API_PATH}.")),
            Mount(OTLP_PATH, otlp_api(services)),
            Route(MCP_PATH, mcp),
            Route(f"{MCP_PATH}/", mcp),
        ]
        self.middleware = [Middleware(Guard, secret=self._secret, services=services)]

    @asynccontextmanager
    async def running(self, address: str | None) -> AsyncIterator[None]:
        """No address means every address."""
        check_address(address or "", self._secret)
        self._chat_limit.add_threads()
        async with self._mcp.session_manager.run():
            yield

    def _ready(self) -> Services:
        return self._services().with_models()


class _ScopeChecked:
    """Refuses a wrong address as a client connects, and not at its first call of a tool."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: AsgiScope, receive: Receive, send: Send) -> None:
        try:
            _scope_of(HTTPConnection(scope))
        except MemloupeError as error:
            await failure_for(error)(scope, receive, send)
            return
        if scope["method"] == "POST":
            await self._app(scope, receive, send)
            return
        # A GET would open a stream that nothing is ever sent on, and that holds up a shutdown.
        refusal = failure(HTTPStatus.METHOD_NOT_ALLOWED, "This is the MCP endpoint. A client sends it POST.")
        refusal.headers["allow"] = "POST"
        await refusal(scope, receive, send)


def _scope_of(connection: object) -> Scope:
    assert isinstance(connection, HTTPConnection)
    try:
        named = Named.model_validate(dict(connection.query_params))
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidInputError(
            f"{problem['loc'][0]!r} in the address: {problem['msg']}. It takes tenant, user, agent and task."
        ) from None
    return caller_of(connection).scope(named)
