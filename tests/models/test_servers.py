"""The ways in which real servers depart from OpenAI's."""

import json
import os
import socket

import pytest
from pydantic import BaseModel
from werkzeug import Response

from memory.core.errors import InputTooLongError, ModelError
from memory.core.message import Message
from memory.models.registry import PRESETS, ModelChoice, Models, ModelState
from memory.models.remote.chat import RemoteChatModel
from memory.models.settings import load_settings

PROMPT = [Message("user", "Where do I live?")]
PORTO = '{"city": "Porto"}'
THOUGHT = "The user asks about home. Lisbon? No.\n</think>\n\nYou live in Porto [1]."

ERROR_SHAPES = {
    "LM Studio": lambda words: (400, {"error": words}),
    "Gemini": lambda words: (400, [{"error": {"code": 400, "message": words, "status": "INVALID_ARGUMENT"}}]),
    "LM Studio with 200": lambda words: (200, {"error": words}),
    "OpenRouter with 200": lambda words: (200, {"error": {"code": 400, "message": words}}),
}


class Home(BaseModel):
    city: str


def reply_of(status, body):
    return Response(json.dumps(body), status, content_type="application/json")


def chat():
    return RemoteChatModel(load_settings())


def remote_models():
    return Models(ModelChoice("openai", PRESETS["openai"].embedder, None), load_settings())


@pytest.mark.parametrize("shape", ERROR_SHAPES.values(), ids=ERROR_SHAPES)
def test_the_cause_is_read_from_any_shape_of_error(endpoint, shape):
    endpoint.respond(reply_of(*shape("The context length is only 4096 tokens.")))
    with pytest.raises(InputTooLongError, match="“The context length is only 4096 tokens"):
        list(chat().stream(PROMPT))

    endpoint.respond(reply_of(*shape("System role not supported")))
    endpoint.reply(PORTO)
    assert chat().complete_json(PROMPT, Home).city == "Porto"

    endpoint.respond(reply_of(*shape("No models loaded.")), to_embeddings=True)
    with pytest.raises(ModelError, match="No models loaded"):
        remote_models().embedder().embed(["Porto"])


def test_content_may_be_a_list_of_parts(endpoint):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Lisbon?"}]}
    words = {"content": [thinking, {"type": "text", "text": PORTO}]}
    chunk = json.dumps({"choices": [{"delta": words, "finish_reason": "stop"}]})
    endpoint.respond(Response(f"data: {chunk}\n\n", content_type="text/event-stream"))
    endpoint.respond(reply_of(200, {"choices": [{"message": words, "finish_reason": "stop"}]}))

    assert "".join(chat().stream(PROMPT)) == PORTO
    assert chat().complete_json(PROMPT, Home).city == "Porto"


@pytest.mark.parametrize(("model", "first_is_held"), [("local", False), ("Qwen3-4B", True)])
def test_reasoning_that_is_only_closed_is_never_the_reply(
    endpoint, monkeypatch, request, model, first_is_held
):
    monkeypatch.setenv("MEMLOUPE_CHAT_MODEL", model)
    engine = request.getfixturevalue("engine")
    engine.remember("I live in Porto.")

    for held in (first_is_held, True):
        endpoint.reply(THOUGHT)
        heard = []
        assert engine.ask("Where do I live?", on_text=heard.append).reply == "You live in Porto [1]."
        assert ("Lisbon" not in "".join(heard)) is held


@pytest.mark.parametrize("route", ["", "/chat/completions"])
def test_azures_address_keeps_its_api_version(endpoint, httpserver, monkeypatch, route):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{endpoint.url}{route}?api-version=2024-10-21")
    monkeypatch.setenv("OPENAI_API_KEY", "azure-key")
    endpoint.reply(PORTO)

    chat().complete_json(PROMPT, Home)
    remote_models().embedder().embed(["Porto"])

    assert [(request.full_path, request.headers["api-key"]) for request, _ in httpserver.log] == [
        ("/v1/chat/completions?api-version=2024-10-21", "azure-key"),
        ("/v1/embeddings?api-version=2024-10-21", "azure-key"),
    ]


@pytest.mark.parametrize(("scheme", "problem"), [("socks5", "could not be reached"), ("socks4", "ALL_PROXY")])
def test_a_socks_proxy_is_used_or_explained(endpoint, monkeypatch, scheme, problem):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    monkeypatch.setattr("time.sleep", lambda _: None)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
        model = chat()

        with pytest.raises(ModelError, match=problem):
            list(model.stream(PROMPT))
    assert endpoint.requests == []


@pytest.mark.parametrize(("status", "cause"), [(401, "rejected the API key"), (429, "rate limit")])
def test_a_failing_embedder_says_so_and_is_asked_less_and_less(endpoint, monkeypatch, status, cause):
    models, now = remote_models(), [0]
    monkeypatch.setattr("memory.models.outage.monotonic", lambda: now[0])
    for _ in range(20):
        endpoint.fail_embeddings(status, "No")

    for now[0] in range(600):
        with pytest.raises(ModelError, match=cause):
            models.embedder().embed(["Porto"])

    assert len(endpoint.embedded) < 20
    [embedder] = models.status()
    assert (embedder.state, cause in embedder.detail) == (ModelState.FAILED, True)


def test_an_embedder_that_works_again_is_ready_again(endpoint):
    models = remote_models()
    endpoint.fail_embeddings(401, "No")
    with pytest.raises(ModelError):
        models.embedder().embed(["Porto"])

    models.embedder().embed(["Porto"])

    assert models.status()[0].state is ModelState.READY


def test_a_text_that_the_server_cuts_silently_is_sent_again_in_windows(httpserver, monkeypatch):
    read = []

    def as_ollama_does(request):
        kept = [text.split()[:256] for text in request.get_json()["input"]]
        read.extend(word for words in kept for word in words)
        data = [{"index": index, "embedding": [1.0, 0.0]} for index in range(len(kept))]
        return reply_of(200, {"data": data, "usage": {"prompt_tokens": sum(map(len, kept))}})

    httpserver.expect_request("/v1/embeddings").respond_with_handler(as_ollama_does)
    monkeypatch.setenv("OPENAI_BASE_URL", httpserver.url_for("/v1"))
    words = [f"w{number}" for number in range(900)]

    remote_models().embedder().embed([" ".join(words)])

    assert set(read) == set(words)
