"""Bounds the requests that wait on a chat model, so that a slow model holds up no other request."""

import os
import threading
from http import HTTPStatus

from anyio import to_thread
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memory.core.errors import InvalidInputError, MemloupeError
from memory.core.waiting import admitted_by
from memory.server.errors import failure

LIMIT_VARIABLE = "MEMLOUPE_MAX_CHAT_REQUESTS"
_DEFAULT_LIMIT = 32
_RETRY_SECONDS = 5


class BusyError(MemloupeError):
    """Not a `ModelError`, for which an operation would carry on without the model."""


class ChatLimit:
    """A request takes a place when it first needs the model, and keeps it until it ends."""

    def __init__(self) -> None:
        given = os.environ.get(LIMIT_VARIABLE, "").strip() or str(_DEFAULT_LIMIT)
        if not (given.isdecimal() and int(given)):
            raise InvalidInputError(
                f"{LIMIT_VARIABLE} cannot be used: it should be a count from 1. Correct it, or unset it."
            )
        self._limit = int(given)
        self._places = threading.BoundedSemaphore(self._limit)
        self._refusal = (
            f"The chat model is busy: this server lets {self._limit:,} requests wait on it at once. "
            f"Try again in {_RETRY_SECONDS} s, or raise {LIMIT_VARIABLE}."
        )

    def add_threads(self) -> None:
        """One for each place, so that waiting requests take none from the others. Call it in the loop."""
        to_thread.current_default_thread_limiter().total_tokens += self._limit

    def around(self, app: ASGIApp) -> ASGIApp:
        async def limited(scope: Scope, receive: Receive, send: Send) -> None:
            placed = refused = ended = False

            def admit() -> None:
                nonlocal placed, refused
                placed = placed or (not ended and self._places.acquire(blocking=False))
                if refused := not placed:
                    raise BusyError(self._refusal)

            async def send_unless_refused(message: Message) -> None:
                if not refused:  # MCP would answer 200, with the refusal as the tool's result.
                    await send(message)

            try:
                with admitted_by(admit):
                    await app(scope, receive, send_unless_refused)
            finally:
                ended = True
                if placed:
                    self._places.release()
            if refused:
                response = failure(HTTPStatus.SERVICE_UNAVAILABLE, self._refusal)
                response.headers["retry-after"] = str(_RETRY_SECONDS)
                await response(scope, receive, send)

        return limited
