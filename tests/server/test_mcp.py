import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from memory import Scope
from tests.server.mcp_client import connected, over_http

HOME = "I live in Porto."
QUESTION = "Where do I live?"

# Released tools are kept for ever. None may ever take a tenant, user, agent or task.
TOOLS = {
    "remember": ["text", "kind", "basis", "source", "key"],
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


def test_over_stdio_the_scope_is_the_commands(engine, folder):
    command = str(Path(sys.executable).with_name("memloupe"))
    arguments = ["mcp", f"--data-dir={folder}", "--tenant=acme", "--user=mina", "--agent=desk"]

    with connected(
        Client(StdioServerParameters(command=command, args=arguments, env=dict(os.environ)))
    ) as tools:
        memory_id = use_every_tool(tools)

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
