"""A stand-in for an OpenAI-compatible server, on loopback.

    endpoint = Endpoint(httpserver)
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    endpoint.reply("You live in Porto [1].")

Each chat request takes the next queued outcome. With none queued, it fails with HTTP 500.
Requests to read a message have a queue of their own, and by default get a reading that changes nothing.
"""

import json
import re
import threading
import zlib
from collections import deque
from collections.abc import Callable
from typing import Any

from pytest_httpserver import HTTPServer
from werkzeug import Request, Response

Body = dict[str, Any]

DIMENSIONS = 256
_PIECE_LENGTH = 5  # Short enough to split words, citations and tags across chunks.


class Endpoint:
    def __init__(self, httpserver: HTTPServer) -> None:
        self.url = httpserver.url_for("/v1")
        self.requests: list[Body] = []
        """The body of every chat request."""
        self.embedded: list[list[str]] = []
        """The inputs of every embeddings request."""
        self._outcomes: deque[Callable[[Body], Response]] = deque()
        self._embedding_failures: deque[Response] = deque()
        self._readings: deque[Callable[[Body], Response]] = deque()
        self.read: list[Body] = []
        """What every request to read a message gave the model."""
        self.objection: Callable[[Body], str | None] = lambda _: None
        """What the server has against a request of either kind, which it then refuses with HTTP 400."""
        self.hang_up = threading.Event()
        """Set it to end every stall."""
        httpserver.expect_request("/v1/chat/completions", method="POST").respond_with_handler(self._chat)
        httpserver.expect_request("/v1/embeddings", method="POST").respond_with_handler(self._embeddings)

    @property
    def prompts(self) -> list[list[dict[str, str]]]:
        """The messages of every chat request, each as {"role": ..., "content": ...}."""
        return [body["messages"] for body in self.requests]

    def reply(self, text: str, *, finish_reason: str = "stop", usage: tuple[Any, Any] | None = None) -> None:
        """`usage` is the prompt's tokens and the reply's. A stream reports it only if asked to."""
        self._outcomes.append(lambda body: _answer(body, "content", text, finish_reason, usage))

    def reading(self, *entries: Body, usage: tuple[Any, Any] | None = None) -> None:
        """How the next message is read. An entry may leave out all but what matters."""
        usual = {"act": "tells", "kind": "fact", "needs_context": False, "facts": []}
        text = json.dumps(
            {"sentences": [{"number": n, **usual, **e} for n, e in enumerate(entries, start=1)]}
        )
        self._readings.append(lambda body: _answer(body, "content", text, "stop", usage))

    def fail_reading(self, status: int, message: str) -> None:
        self._readings.append(lambda _: _error(status, message))

    def refuse(self, reason: str) -> None:
        self._outcomes.append(lambda body: _answer(body, "refusal", reason, "stop"))

    def cut(self, text: str) -> None:
        """Send the first half of the text, then stop without a finish reason."""
        self._outcomes.append(lambda body: _answer(body, "content", text[: len(text) // 2], None))

    def fail(self, status: int, message: str) -> None:
        """Fail one chat request. The client is told not to retry it."""
        self._outcomes.append(lambda _: _error(status, message))

    def fail_embeddings(self, status: int, message: str) -> None:
        self._embedding_failures.append(_error(status, message))

    def call_tool(self, name: str, /, **arguments: Any) -> None:
        call = {
            "id": f"call-{len(self._outcomes)}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
        reply = {"choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}]}
        self._outcomes.append(lambda _: _json(reply))

    def respond(self, response: Response, *, to_embeddings: bool = False) -> None:
        if to_embeddings:
            self._embedding_failures.append(response)
        else:
            self._outcomes.append(lambda _: response)

    def stall(self, after: str = "") -> Response:
        """A response that falls silent. It needs a threaded server."""

        def body():
            yield f"data: {_chunk({'content': after}, None)}\n\n" if after else ""
            self.hang_up.wait()

        return Response(body(), content_type="text/event-stream")

    def _chat(self, request: Request) -> Response:
        body = request.get_json()
        if body["messages"][0]["content"].startswith("You read messages"):
            self.read.append(json.loads(body["messages"][-1]["content"]))
            if not self._readings:
                self.reading()
            return self._readings.popleft()(body)
        self.requests.append(body)
        if objection := self.objection(body):
            return _error(400, objection)
        return self._outcomes.popleft()(body) if self._outcomes else _error(500, "No reply is queued.")

    def _embeddings(self, request: Request) -> Response:
        texts = request.get_json()["input"]
        self.embedded.append(texts)
        if objection := self.objection(request.get_json()):
            return _error(400, objection)
        if self._embedding_failures:
            return self._embedding_failures.popleft()
        if not all(texts):
            return _error(400, "An input is empty.")
        data = [{"index": index, "embedding": _bag_of_words(text)} for index, text in enumerate(texts)]
        return _json({"data": data[::-1]})  # The protocol promises indexes, not an order.


def busy(status: int, retry_after: str | None = None) -> Response:
    """A failure that the client may retry."""
    response = _json({"error": {"message": "Busy"}}, status)
    response.headers.update({"retry-after": retry_after} if retry_after else {"retry-after-ms": "1"})
    return response


def dropped(after: str) -> Response:
    """The connection closes with half of the promised body sent."""
    sent = f"data: {_chunk({'content': after}, None)}\n\n".encode()
    return Response(
        iter([sent]), headers={"content-length": str(2 * len(sent))}, content_type="text/event-stream"
    )


def _bag_of_words(text: str) -> list[float]:
    """Texts are as alike as the words that they have in common."""
    vector = [0.0] * DIMENSIONS
    for word in re.findall(r"\w+", text.casefold()) or [text]:
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    return vector


def _answer(
    body: Body, field: str, text: str, finish_reason: str | None, usage: tuple[Any, Any] | None = None
) -> Response:
    counts = {"usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}} if usage else {}
    if not body.get("stream"):
        message = {"role": "assistant", field: text}
        return _json(
            {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], **counts}
        )
    pieces = [text[start : start + _PIECE_LENGTH] for start in range(0, len(text), _PIECE_LENGTH)]
    events = [_chunk({field: piece}, None) for piece in pieces]
    if finish_reason:
        events.append(_chunk({}, finish_reason))
        if usage and body.get("stream_options", {}).get("include_usage"):
            events.append(json.dumps({"choices": [], **counts}))
        events.append("[DONE]")
    return Response([f"data: {event}\n\n" for event in events], content_type="text/event-stream")


def _chunk(delta: dict[str, str], finish_reason: str | None) -> str:
    return json.dumps({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})


def _error(status: int, message: str) -> Response:
    response = _json({"error": {"message": message}}, status)
    response.headers["x-should-retry"] = "false"
    return response


def _json(body: Body, status: int = 200) -> Response:
    return Response(json.dumps(body), status, content_type="application/json")
