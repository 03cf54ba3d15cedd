import pytest
from pydantic import BaseModel

from memory.core.errors import ModelError
from memory.core.message import Message
from memory.core.usage import Usage
from memory.models.cache import CachedChat
from memory.models.remote.chat import RemoteChatModel
from memory.models.settings import load_settings
from memory.models.usage import metered

PROMPT = [Message("user", "Where do I live?")]
PORTO = '{"city": "Porto"}'


class _Home(BaseModel):
    city: str


@pytest.fixture
def chat(endpoint):
    return RemoteChatModel(load_settings())


def test_every_call_inside_the_block_is_counted_once(endpoint, chat):
    cached = CachedChat(chat)
    for usage in [(11, 2), (40, 7), (5, 5)]:
        endpoint.reply(PORTO, usage=usage)

    with metered() as outer:
        list(cached.stream(PROMPT))
        with metered() as inner:
            cached.complete_json(PROMPT, _Home)
            cached.complete_json(PROMPT, _Home)
    list(cached.stream(PROMPT))

    assert inner == [Usage(40, 7, "Home")]
    assert outer == [Usage(11, 2, "reply"), *inner]


@pytest.mark.parametrize("usage", [None, (0, 0), (None, None), ("many", 3), (-1, -1)])
def test_a_count_that_was_not_reported_is_not_invented(endpoint, chat, usage):
    endpoint.reply(PORTO, usage=usage)
    endpoint.reply(PORTO, usage=usage)

    with metered() as calls:
        assert "".join(chat.stream(PROMPT)) == PORTO
        chat.complete_json(PROMPT, _Home)

    assert calls == [Usage(None, None, "reply"), Usage(None, None, "Home")]


@pytest.mark.parametrize("complaint", ["Unknown parameter: 'stream_options'.", "Invalid input"])
def test_a_server_that_rejects_the_request_for_usage_still_streams(endpoint, chat, complaint):
    endpoint.objection = lambda body: "stream_options" in body and complaint
    endpoint.reply(PORTO)
    endpoint.reply(PORTO)

    with metered() as calls:
        assert ["".join(chat.stream(PROMPT)) for _ in range(2)] == [PORTO, PORTO]

    assert [request["stream"] for request in endpoint.requests] == [True] * 3
    assert calls == [Usage(None, None)] * 2


def test_another_rejection_does_not_end_the_counting(endpoint, chat):
    endpoint.fail(400, "Flagged")
    endpoint.fail(400, "Flagged")
    endpoint.reply(PORTO, usage=(11, 2))

    with metered() as calls:
        with pytest.raises(ModelError, match="Flagged"):
            list(chat.stream(PROMPT))
        list(chat.stream(PROMPT))

    assert calls == [Usage(11, 2)]


def test_an_unusable_reply_is_still_counted(endpoint, chat):
    endpoint.reply("{", finish_reason="length", usage=(11, 1))
    endpoint.cut(PORTO)

    with metered() as calls:
        with pytest.raises(ModelError, match="length limit"):
            chat.complete_json(PROMPT, _Home)
        with pytest.raises(ModelError, match="cut off"):
            list(chat.stream(PROMPT))

    assert calls == [Usage(11, 1, "Home"), Usage(None, None)]


@pytest.mark.parametrize(
    ("text", "counted", "cut"),
    [
        ("word " * 3000, 2048, True),
        ("我住在北京。" * 3000, 2048, True),
        ("word " * 3000, 3010, False),
        ("word " * 3000, 1, False),
        ("-" * 9000, 200, False),
    ],
    ids=["cut", "cut Chinese", "whole", "placeholder", "long tokens"],
)
def test_a_count_that_is_too_low_shows_that_the_prompt_was_cut(endpoint, chat, text, counted, cut):
    endpoint.reply(PORTO, usage=(counted, 2))

    with metered() as calls:
        list(chat.stream([Message("user", text)]))

    assert calls[0].prompt_cut is cut
