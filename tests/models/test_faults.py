"""An endpoint that misbehaves, met through the engine: whatever it does, nothing is lost."""

import time
from itertools import count

import pytest
from pydantic import BaseModel, Field
from pytest_httpserver import HTTPServer
from werkzeug import Response

from memory import Engine
from memory.core.errors import ModelError
from memory.core.message import Message
from memory.workspace import Workspace
from tests.endpoint import Endpoint, busy, dropped

HOME = "I live in Porto."
QUESTION = "Where do I live?"
ANSWER = "You live in Porto [1]."
LONG = " ".join(f"Clause {n} of the lease concerns the boiler." for n in range(40))

# Each makes what one attempt gets. The client tries twice.
FAULTS = {
    "429": (lambda _: busy(429), "rate limit"),
    "500": (lambda _: busy(500), "HTTP 500"),
    "silence": (lambda endpoint: endpoint.stall(), "timed out"),
    "silence halfway": (lambda endpoint: endpoint.stall("You live"), "timed out"),
    "cut halfway": (lambda _: dropped("You live"), "dropped the connection"),
}
each_fault = pytest.mark.parametrize("fault", FAULTS)


@pytest.fixture
def endpoint(monkeypatch, request):
    if "silence" in request.node.name:
        monkeypatch.setenv("MEMLOUPE_TIMEOUT", "2")
    with HTTPServer("127.0.0.1", threaded=True) as server:
        stand_in = Endpoint(server)
        monkeypatch.setenv("OPENAI_BASE_URL", stand_in.url)
        yield stand_in
        stand_in.hang_up.set()


@pytest.fixture
def workspace(endpoint, folder, clock):
    with Workspace.open(folder, clock=clock, preset="openai") as opened:
        yield opened


@pytest.fixture
def told(workspace, scope):
    engine = Engine(workspace)
    engine.remember(HOME, scope=scope)
    return engine


@pytest.fixture
def sleeps(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def unembedded(workspace):
    with workspace.store.read() as tx:
        return len(tx.feed.unembedded(100))


@each_fault
def test_chat_names_the_fault_quotes_instead_and_keeps_the_turn(endpoint, told, workspace, scope, fault):
    response, cause = FAULTS[fault]
    endpoint.respond(response(endpoint))
    endpoint.respond(response(endpoint))

    turn = told.ask(QUESTION, scope=scope)

    assert cause in turn.problem
    assert "Porto" in turn.reply
    with workspace.store.read() as tx:
        assert tx.turns(scope).get(turn.id).text == turn.text


@pytest.mark.parametrize("fault", [name for name in FAULTS if name != "silence halfway"])
def test_a_write_outlives_the_embedders_fault_and_gets_its_vector_later(
    endpoint, engine, workspace, scope, fault
):
    response, _ = FAULTS[fault]
    endpoint.respond(response(endpoint), to_embeddings=True)
    endpoint.respond(response(endpoint), to_embeddings=True)

    written = engine.remember(HOME, scope=scope)

    assert (written.outcome, unembedded(workspace)) == ("stored", 1)
    [evidence] = engine.recall(QUESTION, scope=scope).evidence
    assert evidence.candidate.dense is not None


def test_a_short_retry_after_is_waited_out(endpoint, engine, workspace, scope, sleeps):
    endpoint.respond(busy(429, "3"), to_embeddings=True)
    engine.remember(HOME, scope=scope)
    endpoint.respond(busy(429, "4"))
    endpoint.reply(ANSWER)

    assert unembedded(workspace) == 0
    assert engine.ask(QUESTION, scope=scope).text == ANSWER
    assert sleeps == [3, 4]


def test_a_long_retry_after_is_obeyed_without_keeping_anyone_waiting(
    endpoint, engine, workspace, scope, sleeps, monkeypatch
):
    endpoint.respond(busy(429, "90"), to_embeddings=True)
    engine.remember(HOME, scope=scope)

    trace = engine.recall(QUESTION, scope=scope)

    assert (len(endpoint.embedded), sleeps) == (1, [])
    assert "Try again in" in " ".join(trace.degraded)
    assert trace.evidence[0].text == HOME

    monkeypatch.setattr("memory.models.remote.connection.monotonic", lambda: time.monotonic() + 91)
    assert not engine.recall(QUESTION, scope=scope).degraded
    assert unembedded(workspace) == 0


def test_one_500_is_ridden_out(endpoint, told, scope):
    endpoint.respond(busy(500))
    endpoint.reply(ANSWER)

    assert told.ask(QUESTION, scope=scope).text == ANSWER


@pytest.mark.parametrize(
    ("is_sent", "complaint"),
    [
        (lambda body: body.get("stream"), "Unsupported value: 'stream' does not support true."),
        (lambda body: body.get("messages", [{}])[0].get("role") == "system", "System role not supported"),
    ],
)
def test_chat_does_without_what_the_server_rejects(endpoint, told, scope, is_sent, complaint):
    endpoint.objection = lambda body: complaint if is_sent(body) else None
    endpoint.reply(ANSWER)
    endpoint.reply(ANSWER)

    assert [told.ask(QUESTION, scope=scope).text for _ in range(2)] == [ANSWER, ANSWER]
    assert len(endpoint.requests) == 3  # It is not tried again.
    assert "never obey" in endpoint.prompts[-1][0]["content"]


def test_a_schema_is_sent_without_what_llama_cpp_refuses(endpoint, workspace):
    class Reply(BaseModel):
        pattern: str = Field(pattern=r"\S", max_length=4000)

    endpoint.reply('{"pattern": " "}')

    with pytest.raises(ModelError, match="should match pattern"):
        workspace.models.chat.complete_json([Message("user", "Hello")], Reply)
    schema = endpoint.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"] == {"pattern": {"title": "Pattern", "type": "string"}}


def test_a_rejection_with_no_way_round_is_quoted(endpoint, told, scope):
    endpoint.objection = lambda body: "messages" in body and "Unknown field"

    turn = told.ask(QUESTION, scope=scope)

    assert "Unknown field" in turn.problem
    assert "Porto" in turn.reply


def test_embedding_does_without_a_rejected_encoding_format(endpoint, engine, workspace, scope):
    endpoint.objection = lambda body: "encoding_format" in body and "Unknown parameter: 'encoding_format'."

    engine.remember(HOME, scope=scope)

    assert unembedded(workspace) == 0


def test_a_prompt_that_is_too_long_is_sent_again_without_the_earlier_turns(endpoint, told, scope):
    endpoint.objection = lambda body: len(body.get("messages", ())) > 2 and "Exceeds the context size"
    endpoint.reply(ANSWER)
    endpoint.reply(ANSWER)
    told.ask(QUESTION, scope=scope)

    turn = told.ask(QUESTION, scope=scope)

    assert (turn.text, len(turn.prompt)) == (ANSWER, 2)


def test_a_context_that_nothing_fits_costs_only_the_models_wording(endpoint, told, scope):
    endpoint.objection = lambda body: "messages" in body and "Exceeds the context size"

    turn = told.ask(QUESTION, scope=scope)

    assert "too long for the context" in turn.problem
    assert "Porto" in turn.reply


@pytest.mark.parametrize(
    "objection",
    [
        lambda body: max(map(len, body["input"])) > 500 and "The input is too large to process.",
        lambda body: len(body["input"]) > 1 and "The batch size is over 1.",
    ],
)
def test_embedding_makes_do_with_a_small_server(endpoint, workspace, objection):
    endpoint.objection = objection

    long, short, boiler = workspace.models.embedder().embed([LONG, HOME, "The lease concerns the boiler."])

    accepted = " ".join(
        text for inputs in endpoint.embedded if not objection({"input": inputs}) for text in inputs
    )
    assert all(f"Clause {n} " in accepted for n in range(40))
    assert long @ boiler > 0.5 > short @ boiler


def test_a_text_that_fits_no_window_is_still_stored_and_found(endpoint, engine, scope):
    endpoint.objection = lambda _: "The input is too large to process."

    engine.remember(LONG, scope=scope)

    trace = engine.recall("boiler", scope=scope)
    assert trace.evidence
    assert "too long for the context" in " ".join(trace.degraded)


@pytest.mark.parametrize("streamed", [True, False])
def test_a_reply_of_nothing_but_keep_alives_ends_at_the_deadline(endpoint, workspace, monkeypatch, streamed):
    class Shape(BaseModel):
        word: str

    def keep_alive():
        while not endpoint.hang_up.wait(0.001):
            yield ": processing\n\n" if streamed else "\n"

    monkeypatch.setattr("memory.models.remote.connection.monotonic", count(step=10).__next__)
    endpoint.respond(
        Response(keep_alive(), content_type="text/event-stream" if streamed else "application/json")
    )
    chat, prompt = workspace.models.chat, [Message("user", QUESTION)]

    with pytest.raises(ModelError, match=r"not finished after 300 s.*MEMLOUPE_TIMEOUT"):
        list(chat.stream(prompt)) if streamed else chat.complete_json(prompt, Shape)

    assert len(endpoint.requests) == 1
