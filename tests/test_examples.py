import json
import runpy
import sys
from pathlib import Path

import pytest

from memory import Engine

EXAMPLES = Path(__file__).parents[1] / "examples"
KEPT = "Backups are kept for 35 days, in Frankfurt."


@pytest.fixture
def run(endpoint, folder, monkeypatch, capsys):
    """Each run opens the workspace anew, as the command does."""
    monkeypatch.setenv("MEMLOUPE_MODELS", "light")

    def ask(question):
        script = str(EXAMPLES / "research_agent.py")
        monkeypatch.setattr(
            sys, "argv", [script, str(EXAMPLES / "documents"), question, f"--data-dir={folder}"]
        )
        runpy.run_path(script, run_name="__main__")
        return capsys.readouterr()

    return ask


def test_the_second_run_remembers_what_the_first_read(run, endpoint, folder):
    facts = [
        {"file": "operations.md", "quote": quote} for quote in (KEPT, "Backups are kept for ever on Mars.")
    ]
    endpoint.call_tool("ReadFile", name="operations.md")
    endpoint.call_tool("Finish", answer="Every night.", facts=facts)
    first = run("How does Lanternfish back up its database?")

    assert first.out == "Every night.\n"
    assert first.err.startswith("Memory: use_tool")
    assert KEPT not in json.dumps(endpoint.prompts[0])

    endpoint.requests.clear()
    endpoint.reply("Backups are kept for 35 days [1].")
    second = run("How long are backups kept?")

    assert second.err.startswith("Memory: answer")
    assert KEPT in endpoint.prompts[0][0]["content"]
    with Engine.open(folder) as engine:
        live = {memory.text: memory for memory in engine.find() if memory.kind != "summary"}
    assert (live[KEPT].source.uri, live[KEPT].references) == ("operations.md", 1)
    assert not [memory for memory in live.values() if "Mars" in memory.text or memory.kind == "tool_result"]


def test_what_the_user_tells_in_one_run_is_known_in_the_next(run, endpoint, set_policy):
    set_policy(model_reading=False)
    endpoint.reply("Every night.")
    endpoint.reply("In Oslo [1].")
    run("My servers are in Oslo. How often are they backed up?")

    run("Where are my servers?")

    assert "My servers are in Oslo." in endpoint.prompts[-1][0]["content"]


def test_the_model_can_read_only_the_listed_files(run, endpoint):
    endpoint.call_tool("ReadFile", name="../research_agent.py")
    endpoint.reply("I could not read it.")

    run("What does the script do?")

    assert endpoint.prompts[1][-1]["content"].startswith("That call cannot be made")
