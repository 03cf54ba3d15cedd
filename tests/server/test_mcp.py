import os
import sys
import threading
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from memory import Scope
from memory.client.connection import Connection
from memory.models.loading import Loader
from memory.scheduler import Scheduler
from memory.server.mcp_server import mcp_relay, mcp_server
from memory.services import Services
from tests.migrated import migrated
from tests.server.mcp_client import connected, over_http

HOME = "I live in Porto."
QUESTION = "Where do I live?"

# Released tools are kept for ever. None may ever take a tenant, user, agent or task.
TOOLS = {
    "remember": ["text", "kind", "basis", "source", "key", "ttl", "pinned", "about"],
    "brief": [],
    "list_memories": ["kind", "key", "limit", "offset"],
    "mark_done": ["memory_id", "done"],
    "recall": ["query", "k"],
    "forget": ["memory_id"],
    "why_not": ["query", "memory_id", "words"],
}


def use_every_tool(tools):
    assert {name: list(tool.input_schema["properties"]) for name, tool in tools.listed().items()} == TOOLS
    memory_id = tools("remember", text=HOME, user="someone-else")["memory_id"]
    recalled = tools("recall", query=QUESTION)
    assert (recalled["verdict"], recalled["degraded"]) == ("answer", [])
    assert recalled["evidence"][0]["memory_id"] == memory_id

    assert tools("forget", memory_id=memory_id)["changed"] == 1
    assert tools("recall", query=QUESTION)["evidence"] == []
    assert tools("why_not", query=QUESTION, words="Porto")["stage"] == "trashed"
    failed = tools.call("forget", memory_id="nothing")
    assert failed.is_error
    assert "No memory has the id" in failed.content[0].text
    return memory_id


def over_stdio(*arguments, **settings):
    command = str(Path(sys.executable).with_name("memloupe"))
    server = StdioServerParameters(command=command, args=["mcp", *arguments], env=os.environ | settings)
    return connected(Client(server))


def test_over_stdio_the_scope_is_the_commands_and_the_scheduler_runs(engine, workspace, folder):
    with over_stdio(f"--data-dir={folder}", "--tenant=acme", "--user=mina", "--agent=desk") as tools:
        memory_id = use_every_tool(tools)

    assert Scheduler(workspace).status()[0].last_at

    scope = Scope(tenant="acme", user="mina", agent="desk")
    assert engine.get(memory_id, scope=scope).scope == scope


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_over_http_the_scope_is_the_keys_and_the_addresss(http, engine, new_key, mode):
    with over_http(http.base_url.join("/mcp?user=mina"), new_key("acme", agent="bot"), mode) as tools:
        memory_id = use_every_tool(tools)

    scope = Scope(tenant="acme", user="mina", agent="bot")
    assert engine.get(memory_id, scope=scope).scope == scope


def test_what_a_model_keeps_lasts_and_its_own_inference_is_never_evidence(http, engine):
    with over_http(http.base_url.join("/mcp")) as tools:
        told = tools("remember", text="The office plant is a ficus.")
        guessed = tools("remember", text="The user lives in Porto.", kind="fact", basis="inference")
        evidence = tools("recall", query="Where does the user live?")["evidence"]

    assert engine.get(told["memory_id"]).tier == "long"
    assert engine.get(guessed["memory_id"]).kind == "note"
    assert guessed["memory_id"] not in [item["memory_id"] for item in evidence]


def test_a_misspelt_scope_is_refused_on_connecting(http):
    response = http.post("/mcp?usr=mina", json={})

    assert response.status_code == 422
    assert "'usr' in the address" in response.json()["error"]["message"]


def texts(listed):
    return [item["text"] for item in listed]


def test_a_session_is_picked_up_where_the_last_left_off(http, clock):
    note, plan = "Stopped halfway through moving the parser to Rust.", "Add tests for the parser."
    with over_http(http.base_url.join("/mcp")) as tools:
        tools("remember", text="Answer in British English.", pinned=True)
        tools("remember", text="The sandbox is open.", ttl="6h")
        tools("remember", text="The parser stays in one crate.", kind="decision", key="layout")
        tools("remember", text=note, basis="inference")
        plan_id = tools("remember", text=plan, kind="plan")["memory_id"]
        clock.advance(timedelta(days=14))

        brief = tools("brief")
        assert [texts(brief[name]) for name in ("instructions", "plans", "decisions", "latest")] == [
            ["Answer in British English."],
            [plan],
            ["The parser stays in one crate."],
            [note],
        ]
        recalled = tools("recall", query="How far did the Rust move get?")
        assert [(item["text"], item["basis"]) for item in recalled["inferences"]] == [(note, "inference")]
        assert note not in texts(recalled["evidence"] + recalled["background"])
        assert recalled["background"][0]["text"] == "Answer in British English."

        tools("mark_done", memory_id=plan_id)
        assert tools("brief")["plans"] == []
        assert texts(tools("list_memories", key="layout")["memories"]) == texts(brief["decisions"])
        assert "not a duration" in tools.call("remember", text=plan, ttl="soon").content[0].text


def test_a_project_keeps_its_own_ways_and_shares_the_person(http):
    with over_http(http.base_url.join("/mcp?task=project://one")) as tools:
        tools("remember", text="I prefer npm.", key="package manager")
        tools("remember", text="Use bun, not npm.", kind="preference", key="package manager")
        tools("remember", text="I prefer tabs.", about="project")
        tools("remember", text="Colour-blind: avoid red and green.", about="person")
        tools("remember", text=HOME)
        assert tools("list_memories")["total"] == 5
    with over_http(http.base_url.join("/mcp?task=project://two")) as tools:
        listed = texts(tools("list_memories")["memories"])
        assert "bun" not in str(tools("recall", query="Should I use bun or npm?")["evidence"]) + str(
            tools("brief")
        )

    assert listed == [HOME, "Colour-blind: avoid red and green.", "I prefer npm."]


def test_an_argument_with_no_value_is_absent_and_each_has_a_plain_type(http):
    with over_http(http.base_url.join("/mcp")) as tools:
        for number, nothing in enumerate(("null", "null", "None", "None", "", None)):
            absent = dict.fromkeys(("key", "kind", "basis", "source", "ttl", "pinned", "about"), nothing)
            tools("remember", text=f"Room {number} has a projector.", **absent)
        assert tools("list_memories", limit=None, kind="")["total"] == 6
        listed = tools.listed()

    arguments = [each for tool in listed.values() for each in tool.input_schema["properties"].values()]
    assert all(isinstance(each["type"], str) and None not in each.values() for each in arguments)
    assert listed["remember"].annotations.destructive_hint


def test_with_a_url_it_uses_the_dashboard_and_opens_no_workspace(serve, engine, new_key, tmp_path):
    url, key = serve("a secret for the tests").base_url, new_key("acme")["authorization"].split()[1]
    # A preset that does not exist would fail anything that opened a workspace or a model.
    settings = {"MEMLOUPE_API_KEY": key, "MEMLOUPE_MODELS": "none"}

    with over_stdio(f"--url={url}", f"--data-dir={tmp_path / 'unused'}", "--user=mina", **settings) as tools:
        memory_id = use_every_tool(tools)

    assert engine.get(memory_id, scope=Scope(tenant="acme", user="mina")).text == HOME
    assert not (tmp_path / "unused").exists()


def test_a_relay_says_why_the_dashboard_refused(serve):
    with (
        closing(Connection(str(serve("a secret for the tests").base_url), None)) as connection,
        connected(Client(mcp_relay(connection, Scope()))) as tools,
    ):
        assert "Send an API key" in tools.call("brief").content[0].text


def test_a_call_stops_waiting_for_a_download(folder, monkeypatch):
    monkeypatch.setenv("MEMLOUPE_MODELS", "light")
    monkeypatch.setattr("memory.services.models._PATIENCE_SECONDS", 0)
    finished = threading.Event()
    downloading = Loader("embedder", "slow", lambda _: finished.wait())
    monkeypatch.setattr("memory.models.registry._local_embedder", lambda _: downloading)
    with (
        closing(Services.open(migrated(folder), wait_for_models=False)) as services,
        connected(Client(mcp_server(services.with_models, lambda _: Scope()))) as tools,
    ):
        tools("remember", text=HOME)
        recalled = tools("recall", query="Porto")
    finished.set()

    assert texts(recalled["evidence"]) == [HOME]
    assert "still loading" in recalled["degraded"][0]
