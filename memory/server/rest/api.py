"""Puts the routes together, and gives every failure the one shape."""

from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memory.core.errors import MemloupeError
from memory.core.text import shorten
from memory.server import otlp
from memory.server.errors import Error, failure, failure_for
from memory.server.guard import API_PATH
from memory.server.rest import hooks, memories, plans, recall, status, users
from memory.server.rest.dependencies import LARGEST_BODY
from memory.services import Services

_MOST_PROBLEMS = 3
_TOO_LARGE = f"The body is over {LARGEST_BODY // 2**20} MiB. Send less, or import it as a file."
_NO_ROUTE = f"The API has no such route. {API_PATH}/openapi.json lists them."


def rest_api(services: Callable[[], Services], ready: Callable[[], Services]) -> FastAPI:
    """`ready` may wait for the models, and `services` does not."""
    api = FastAPI(
        title="Memloupe",
        summary="A memory for AI agents that you can watch, question and correct.",
        version=version("memloupe"),
        docs_url=None,  # Both pages would load scripts from another site.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Error}, "5XX": {"model": Error}},
        **_common_rules(),
    )
    api.state.services, api.state.ready, api.state.plans = services, ready, plans.KeptPlans()
    for routes in (memories, recall, hooks, plans, users, status):
        api.include_router(routes.router)
    return api


def otlp_api(services: Callable[[], Services]) -> FastAPI:
    """Apart from the API, since OTLP fixes its path."""
    api = FastAPI(openapi_url=None, redirect_slashes=False, **_common_rules())
    api.state.services = services
    api.include_router(otlp.router)
    return api


def _common_rules() -> dict[str, Any]:
    handlers = {
        MemloupeError: _expected,
        RequestValidationError: _invalid,
        HTTPException: _refused,
        Exception: _unexpected,
    }
    return {"middleware": [Middleware(_BodyLimit)], "exception_handlers": handlers}


class _BodyLimit:
    """Starlette's own limit answers in plain text, past every handler."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared, received = int(Request(scope).headers.get("content-length", 0)), 0

        async def counting() -> Message:
            nonlocal received
            if declared <= LARGEST_BODY:
                message = await receive()
                if (received := received + len(message.get("body", b""))) <= LARGEST_BODY:
                    return message
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _TOO_LARGE)

        await self._app(scope, counting, send)


async def _expected(_: Request, error: MemloupeError) -> Response:
    return failure_for(error)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    # The values are left out: one may be a secret, or megabytes long.
    problems = [
        f"{shorten('.'.join(map(str, problem['loc'])), 80)}: {shorten(problem['msg'], 200).rstrip('.')}."
        for problem in error.errors()[:_MOST_PROBLEMS]
    ]
    if isinstance(error.body, bytes):
        problems.append("Send JSON, with Content-Type: application/json.")
    return failure(HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(problems))


async def _refused(_: Request, error: HTTPException) -> Response:
    unrouted = error.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)
    response = failure(error.status_code, _NO_ROUTE if unrouted else error.detail)
    response.headers.update(error.headers or {})
    return response


async def _unexpected(_: Request, __: Exception) -> Response:
    # Starlette raises it again afterwards, which logs the traceback.
    return failure(HTTPStatus.INTERNAL_SERVER_ERROR, "Memloupe failed unexpectedly. Its log has the cause.")
