import asyncio
import socket
from dataclasses import replace
from datetime import timedelta

import pytest

from memory import AsyncClient, Client, MemloupeError, Scope
from memory.client import synchronous
from memory.core.errors import ForbiddenError, StoreError, UnauthorizedError
from memory.integrations.langgraph import MemloupeStore
from tests.conftest import START

HOME = "I live in Porto."
QUESTION = "Where do I live?"


@pytest.fixture
def client(http):
    with Client(str(http.base_url)) as opened:
        yield opened


def test_a_client_gets_what_the_engine_gives(client, engine, scope, monkeypatch):
    monkeypatch.setattr(synchronous, "_PAGE", 2)
    said = (START - timedelta(days=1)).replace(tzinfo=None)
    options = {"tags": "home", "metadata": {"floor": 3}, "ttl": timedelta(days=2), "occurred_at": said}
    memory_id = client.remember(HOME, scope=scope, key="home", **options).memory_id
    told = [{"role": "user", "content": f"My {pet} is called Momo."} for pet in ("cat", "dog", "hen")]
    assert [written.outcome for written in client.learn(told, scope=scope).written] == ["stored"] * 3

    assert client.get(memory_id, scope=scope) == engine.get(memory_id, scope=scope)
    assert client.stats(scope=scope) == engine.stats(scope=scope)
    for asked in (
        {},
        {"limit": 3, "offset": 1},
        {"limit": 0},
        {"where": {"floor": {"gt": 2}}, "key": "home", "tags": "home"},
    ):
        assert client.find(scope=scope, **asked) == engine.find(scope=scope, **asked)
    theirs, ours = (
        door.recall(QUESTION, scope=scope, until=START, kinds="fact") for door in (client, engine)
    )
    assert (theirs.gate, theirs.evidence) == (ours.gate, ours.evidence)
    assert theirs.evidence[0].memory.metadata == {"floor": 3}
    pieces = []
    assert [client.ask(QUESTION, scope=scope, on_text=pieces.append).text] == pieces

    assert client.update(memory_id, scope=scope, pinned=True).changed == 1
    receipt = client.forget(memory_id, scope=scope)
    assert client.why_not(QUESTION, memory_id, scope=scope).stage == "trashed"
    client.undo(receipt.id, scope=scope)
    assert engine.get(memory_id, scope=scope).status == "live"


def test_the_async_client_has_every_call_and_runs_the_hooks(http, scope):
    def calls(thing):
        return {name for name in dir(thing) if not name.startswith("_")}

    async def work():
        async with AsyncClient(str(http.base_url)) as client:
            with Client(str(http.base_url)) as other:
                assert (calls(client), calls(client.hooks)) == (calls(other), calls(other.hooks))
            hooks, task = client.hooks, replace(scope, task="login")
            await asyncio.gather(
                client.remember("I prefer short answers.", scope=scope),
                hooks.after_tool_call("cat", b"The auth service listens on port 7040.", scope=task),
            )
            briefing = await hooks.before_llm_call(
                "Which port does the auth service listen on?", scope=task, k=1
            )
            turn = await hooks.after_llm_call(briefing, "Which port?", "It listens on port 7040 [1].")
            return briefing, turn, await hooks.task_end("The login works.", "It uses port 7040.", scope=task)

    briefing, turn, ended = asyncio.run(work())

    assert [item.text for item in briefing.background] == ["I prefer short answers."]
    assert turn.citations[0].memory_id == briefing.evidence[0].memory_id
    assert [written.outcome for written in ended.written] == ["stored"] * 2


def test_it_fails_as_the_engine_does(client, engine):
    for call in (
        lambda door: door.get("nothing"),
        lambda door: door.recall(" "),
        lambda door: door.recall("x", where={"a": {"like": 1}}),
        lambda door: door.remember("x", ttl=3),
        lambda door: door.remember("x", metadata={"at": START}),
        lambda door: door.remember("x", scope="mina"),
        lambda door: door.find(limit=-1),
    ):
        with pytest.raises(MemloupeError) as ours:
            call(engine)
        with pytest.raises(type(ours.value)) as theirs:
            call(client)
        assert str(theirs.value) == str(ours.value)
    with pytest.raises(MemloupeError, match="cannot look ahead"):
        client.recall(QUESTION, at=START)


def test_a_key_settles_the_scope_and_sees_no_masking_pattern(serve, new_key, engine, scope, set_policy):
    set_policy(mask_patterns=["Nightjar"])
    url = str(serve("a secret for the tests").base_url)
    key = new_key("acme", user="mina")["authorization"].split()[1]
    with Client(url, key) as client, Client(url) as stranger:
        client.remember(HOME)
        assert "Nightjar" not in repr(client.ask(QUESTION))
        with pytest.raises(ForbiddenError):
            client.find(scope=Scope(user="omar"))
        with pytest.raises(UnauthorizedError):
            stranger.find()

    assert [memory.text for memory in engine.find(scope=scope)] == [HOME]


def test_a_wrong_address_is_named(http):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for url, message in (
            (f"http://127.0.0.1:{silent.getsockname()[1]}", "did not answer"),
            (str(http.base_url.join("/chat")), "dashboard's own address"),
        ):
            with Client(url) as client, pytest.raises(StoreError, match=message):
                client.stats()
    with pytest.raises(MemloupeError, match="must be the dashboard's address"):
        Client("localhost:8501")


def test_a_langgraph_store_works_on_a_client(client):
    store, value = MemloupeStore(client), {"content": "Likes tea", "cups": [1, 2.5, None]}
    store.put(("drinks",), "tea", value, ttl=5)

    assert [
        item.value for item in store.search(("drinks",), query="tea", filter={"cups": [1, 2.5, None]})
    ] == [value]
    assert store.list_namespaces() == [("drinks",)]
    store.delete(("drinks",), "tea")
    assert store.get(("drinks",), "tea") is None
