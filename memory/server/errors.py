"""The one shape of an error over HTTP."""

from http import HTTPStatus
from typing import Literal

from pydantic import BaseModel, Field
from starlette.responses import Response

from memory.core.errors import (
    ForbiddenError,
    InvalidInputError,
    MemloupeError,
    NotFoundError,
    UnauthorizedError,
)

Code = Literal[
    "invalid_input",
    "unauthorized",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "too_large",
    "internal",
    "unavailable",
]

_CODES: dict[int, Code] = {
    HTTPStatus.UNAUTHORIZED: "unauthorized",
    HTTPStatus.FORBIDDEN: "forbidden",
    HTTPStatus.NOT_FOUND: "not_found",
    HTTPStatus.METHOD_NOT_ALLOWED: "method_not_allowed",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "too_large",
    HTTPStatus.INTERNAL_SERVER_ERROR: "internal",
    HTTPStatus.SERVICE_UNAVAILABLE: "unavailable",
}


class Problem(BaseModel):
    code: Code
    message: str = Field(description="The cause and the remedy, for a person.")


class Error(BaseModel):
    error: Problem


_STATUSES = {
    UnauthorizedError: HTTPStatus.UNAUTHORIZED,
    ForbiddenError: HTTPStatus.FORBIDDEN,
    NotFoundError: HTTPStatus.NOT_FOUND,
    InvalidInputError: HTTPStatus.UNPROCESSABLE_ENTITY,
}


def failure(status: int, message: str) -> Response:
    printable = message.encode(errors="backslashreplace").decode()  # It may quote half a surrogate pair.
    body = Error(error=Problem(code=_CODES.get(status, "invalid_input"), message=printable))
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
    return Response(body.model_dump_json(), status, headers, "application/json")


def failure_for(error: MemloupeError) -> Response:
    """What is not the caller's doing is the store's or a model's, and may pass."""
    statuses = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return failure(next(statuses, HTTPStatus.SERVICE_UNAVAILABLE), str(error))
