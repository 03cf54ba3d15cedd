"""Opt-in: chat and summaries against a real server.

    MEMLOUPE_TEST_CHAT_URL=http://127.0.0.1:8080/v1 pytest -s tests/models/test_real_endpoint.py

MEMLOUPE_TEST_CHAT_MODEL and MEMLOUPE_TEST_CHAT_KEY are for a server that needs them. This tests the
protocol: a weak model may answer badly, but then nothing may be lost.
"""

import os

import pytest
from pydantic import BaseModel

from memory.core.errors import InputTooLongError
from memory.core.message import Message
from memory.models.usage import metered

URL = os.environ.get("MEMLOUPE_TEST_CHAT_URL")
MODEL = os.environ.get("MEMLOUPE_TEST_CHAT_MODEL", "")
KEY = os.environ.get("MEMLOUPE_TEST_CHAT_KEY", "")
NOTES = (
    "The launch is on 14 March in Lisbon.",
    "We decided to use PostgreSQL for billing.",
    "The budget for the launch is 4,000 euros.",
)

pytestmark = pytest.mark.skipif(not URL, reason="MEMLOUPE_TEST_CHAT_URL names no server.")


@pytest.fixture(autouse=True)
def _real_server(_no_model_settings, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("MEMLOUPE_CHAT_MODEL", MODEL)
    monkeypatch.setenv("MEMLOUPE_TIMEOUT", "600")


def test_chat_streams_the_models_own_answer(engine, scope):
    engine.remember("I live in Porto.", scope=scope)
    pieces = []

    turn = engine.ask("Where do I live?", scope=scope, on_text=pieces.append)

    print(turn.text)
    assert (turn.problem, turn.model is None) == (None, False)
    assert len(pieces) > 1
    assert "".join(pieces).strip() == turn.reply


def test_a_reply_comes_in_the_shape_that_was_asked_for(workspace):
    class Verdict(BaseModel):
        is_a_city: bool

    assert isinstance(workspace.models.chat.complete_json([Message("user", "Porto")], Verdict), Verdict)


def test_the_servers_token_counts_are_recorded(workspace):
    class Verdict(BaseModel):
        is_a_city: bool

    with metered() as calls:
        list(workspace.models.chat.stream([Message("user", "Name the capital of France.")]))
        workspace.models.chat.complete_json([Message("user", "Porto")], Verdict)

    assert [call.purpose for call in calls] == ["reply", "Verdict"]
    assert all(call.prompt_tokens and call.completion_tokens and not call.prompt_cut for call in calls)


def test_a_summary_is_grounded_or_else_nothing_expires(engine, scope):
    for note in NOTES:
        engine.remember(note, scope=scope, kind="note", tier="short")

    plan = engine.plan("summarize", scope=scope)
    engine.apply(plan, scope=scope)

    print([memory.card for memory in plan.created], plan.left_out)
    if plan.left_out:
        [left_out] = plan.left_out
        assert "quoted nothing" in left_out.reason or "length limit" in left_out.reason
        assert {memory.text for memory in engine.find(scope=scope)} == set(NOTES)
    else:
        [card] = (memory.card for memory in plan.created)
        assert card.generated
        assert all(any(item.quote in note for note in NOTES) for item in card.items)


def test_an_oversized_prompt_is_named_as_such(workspace):
    with pytest.raises(InputTooLongError):
        list(workspace.models.chat.stream([Message("user", "a b c d " * 300_000)]))
