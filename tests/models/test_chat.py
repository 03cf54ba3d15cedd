import socket
import traceback
from collections.abc import Callable
from functools import reduce

import pytest
from pydantic import BaseModel
from pytest_httpserver import HTTPServer

from memory.core.errors import ModelError
from memory.core.message import Message
from memory.models.interfaces import continued
from memory.models.remote.chat import RemoteChatModel
from memory.models.remote.thinking import ThinkingFilter
from memory.models.settings import load_settings
from tests.endpoint import Endpoint

PROMPT = [Message("system", "Be brief."), Message("user", "Where do I live?")]

Ask = Callable[[], object]


class Home(BaseModel):
    city: str


def streamed() -> str:
    return "".join(RemoteChatModel(load_settings()).stream(PROMPT))


def as_json() -> Home:
    return RemoteChatModel(load_settings()).complete_json(PROMPT, Home)


both_ways = pytest.mark.parametrize("ask", [streamed, as_json])


def test_a_reply_arrives_in_pieces(endpoint: Endpoint) -> None:
    endpoint.reply("<think>Lisbon? No.</think>\n\nYou live in 포르투.")

    pieces = list(RemoteChatModel(load_settings()).stream(PROMPT))

    assert len(pieces) > 1
    assert "".join(pieces) == "You live in 포르투."
    assert set(endpoint.requests[0]) == {"model", "messages", "stream", "stream_options"}


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ("a<think>b</think>c<think></think>d", "acd"),
        ("1 < 2 <thin", "1 < 2 <thin"),
        ("a<think>never ends</", "a"),
        ("Lisbon? No.\n</think>\n\nPorto.", "Porto."),
        ("It ends with `</think>`.", "It ends with `</think>`."),
    ],
)
def test_thinking_is_removed_wherever_the_stream_is_split(text: str, visible: str) -> None:
    for size in range(1, len(text) + 1):
        pieces = [text[start : start + size] for start in range(0, len(text), size)]
        assert reduce(continued, ThinkingFilter("").visible(pieces), "") == visible


@pytest.mark.parametrize(
    "reply",
    [
        '{"city": "Porto"}',
        'Here:\n```json\n{"city": "Porto"}\n```',
        '<think>{"city": 1}</think>{"city": "Porto"}',
        'Perhaps {"city": "Lisbon"}? No.</think>{"city": "Porto"}',
        'In the form {city}, or {"city": ...}, it is {"city": "Porto"}. Any more {questions}?',
        '{"city": "Porto", "note": "</think>"}',
    ],
)
def test_json_is_found_in_its_wrapping(endpoint: Endpoint, reply: str) -> None:
    endpoint.reply(reply)

    assert as_json() == Home(city="Porto")


def test_a_server_that_rejects_response_format_is_not_sent_it_again(endpoint: Endpoint) -> None:
    chat = RemoteChatModel(load_settings())
    endpoint.fail(400, "Unsupported parameter")
    endpoint.reply('{"city": "Porto"}')
    endpoint.reply('{"city": "Busan"}')

    assert [chat.complete_json(PROMPT, Home).city for _ in range(2)] == ["Porto", "Busan"]

    assert ["response_format" in request for request in endpoint.requests] == [True, False, False]
    system, user = endpoint.prompts[1]
    assert (system["role"], user["role"]) == ("system", "user")
    assert system["content"].startswith("Be brief.")
    assert '"city"' in system["content"]


@pytest.mark.parametrize("reply", ["Porto", '{"city": ', '{"town": "Porto"}'])
def test_invalid_json_is_explained(endpoint: Endpoint, reply: str) -> None:
    endpoint.reply(reply)

    with pytest.raises(ModelError, match="the JSON that was asked for"):
        as_json()


@both_ways
@pytest.mark.parametrize(
    ("status", "message", "explanation"),
    [
        (401, "Incorrect API key", "rejected the API key.*OPENAI_API_KEY"),
        (403, "Not in your region", "denied access.*Not in your region"),
        (404, "Not found", "does not know the model.*MEMLOUPE_CHAT_MODEL"),
        (400, "The model `x` does not exist", "does not know the model"),
        (400, "The maximum context length is 8192 tokens", "too long for the context"),
        (429, "Quota exceeded", "rate limit or quota"),
        (503, "Out of memory", "HTTP 503.*Out of memory"),
    ],
)
def test_an_http_error_is_explained(
    endpoint: Endpoint, ask: Ask, status: int, message: str, explanation: str
) -> None:
    endpoint.fail(status, message)

    with pytest.raises(ModelError, match=explanation):
        ask()


@both_ways
@pytest.mark.parametrize(
    ("text", "finish_reason", "explanation"),
    [
        ("You live", "length", "length limit"),
        ("You live", "abort", "stopped.*before it finished"),
        ("You live", "error", "stopped.*before it finished"),
        ("Hmm.</think>", "stop", "empty reply"),
        ("", "content_filter", "refused"),
        (" ", "stop", "empty reply"),
        ("<think>Hmm.</think>", "stop", "empty reply"),
    ],
)
def test_an_unusable_reply_is_explained(
    endpoint: Endpoint, ask: Ask, text: str, finish_reason: str, explanation: str
) -> None:
    endpoint.reply(text, finish_reason=finish_reason)

    with pytest.raises(ModelError, match=explanation):
        ask()


@both_ways
def test_a_refusal_is_quoted(endpoint: Endpoint, ask: Ask) -> None:
    endpoint.refuse("I cannot help with that.")

    with pytest.raises(ModelError, match=r"refused.*I cannot help with that"):
        ask()


def test_a_cut_stream_fails_after_what_did_arrive(endpoint: Endpoint) -> None:
    endpoint.cut("You live in Porto.")
    pieces: list[str] = []

    with pytest.raises(ModelError, match="cut off"):
        pieces.extend(RemoteChatModel(load_settings()).stream(PROMPT))

    assert "".join(pieces) == "You live "


@pytest.mark.parametrize(
    ("ask", "body", "explanation"),
    [
        (as_json, "<html>Welcome</html>", "OpenAI-compatible"),
        (as_json, '{"choices": []}', "OpenAI-compatible"),
        (streamed, "data: {broken\n\n", "OpenAI-compatible"),
        (streamed, 'data: {"choices": 1}\n\n', "OpenAI-compatible"),
        (streamed, 'data: {"error": {"message": "GPU lost"}}\n\n', "GPU lost"),
    ],
)
def test_a_malformed_reply_is_explained(
    httpserver: HTTPServer, monkeypatch: pytest.MonkeyPatch, ask: Ask, body: str, explanation: str
) -> None:
    httpserver.expect_request("/chat/completions").respond_with_data(body)
    monkeypatch.setenv("OPENAI_BASE_URL", httpserver.url_for("/"))

    with pytest.raises(ModelError, match=explanation):
        ask()


@pytest.mark.parametrize(
    ("listening", "explanation"), [(False, "could not be reached"), (True, "MEMLOUPE_TIMEOUT")]
)
def test_a_dead_or_silent_server_is_explained(
    monkeypatch: pytest.MonkeyPatch, listening: bool, explanation: str
) -> None:
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
            monkeypatch.setenv("MEMLOUPE_TIMEOUT", "0.05")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.getsockname()[1]}/v1")

        with pytest.raises(ModelError, match=explanation):
            streamed()


@pytest.mark.parametrize("status", [400, 401, 403, 404, 429, 500])
def test_no_secret_reaches_a_message_or_a_traceback(
    endpoint: Endpoint, monkeypatch: pytest.MonkeyPatch, status: int
) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", "sk-topsecret")
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url.replace("//", "//mina:hunter%402@"))
    for _ in range(2):  # A rejected stream is tried once more, without asking for usage.
        endpoint.fail(status, "Got sk-topsecret from mina:hunter@2, as Basic bWluYTpodW50ZXJAMg==")

    with pytest.raises(ModelError) as raised:
        streamed()

    printed = "".join(traceback.format_exception(raised.value))
    assert endpoint.url in printed
    assert not [secret for secret in ("topsecret", "hunter", "bWluYT") if secret in printed]
