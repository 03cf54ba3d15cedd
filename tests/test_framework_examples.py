"""The three short agents, in one process. In CI their Memloupe is the wheel's."""

import json
import os
import subprocess
import sys
from pathlib import Path

from memory import Scope
from memory.store.logs.activity import Act, Activity
from memory.workspace import Workspace
from tests.migrated import migrated

ROOT = Path(__file__).parents[1]
NAMES = ("openai_chat", "openai_agents_agent", "langgraph_agent")
TOLD, ASKED, ANSWER = "I am allergic to peanuts.", "Suggest a snack for me.", "Have an apple."
RUN_EACH = f"""
import os, runpy, sys
for name in {NAMES}:
    os.environ["MEMLOUPE_DATA_DIR"] = name
    for message in {(TOLD, ASKED)}:
        sys.argv = [name, message]
        runpy.run_path(os.path.join({str(ROOT / "examples")!r}, name + ".py"), run_name="__main__")
"""


def test_each_agent_uses_in_one_conversation_what_it_was_told_in_another(endpoint, tmp_path):
    for _ in NAMES[:2]:
        endpoint.reply("Noted.")
        endpoint.reply(ANSWER)
    endpoint.call_tool("manage_memory", content=TOLD)
    endpoint.reply("Noted.")
    endpoint.call_tool("search_memory", query="allergies")
    endpoint.reply(ANSWER)
    for name in NAMES:
        migrated(tmp_path / name)
    wheel = os.environ.get("MEMLOUPE_TEST_COMMAND")
    package = next(Path(wheel).parents[1].glob("lib/*/site-packages/memory")) if wheel else ROOT / "memory"
    (tmp_path / "memory").symlink_to(package)
    settings = {"MEMLOUPE_MODELS": "light", "OPENAI_API_KEY": "none", "OPENAI_AGENTS_DISABLE_TRACING": "1"}

    ran = subprocess.run(
        [sys.executable, "-c", RUN_EACH],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )

    assert ran.stdout == f"Noted.\n{ANSWER}\n" * 3, ran.stderr
    last_prompts = [json.dumps(endpoint.prompts[place]) for place in (1, 3, 7)]
    assert all(ASKED in prompt and TOLD in prompt for prompt in last_prompts)
    assert TOLD not in json.dumps(endpoint.prompts[6])
    for name in NAMES:
        with Workspace.open(tmp_path / name) as workspace, workspace.store.read() as tx:
            events = Activity(tx.connection, Scope(user="mina")).events(list(Act), limit=20)
        assert (Act.WRITE, TOLD) in [(event.act, event.text) for event in events], name
        assert Act.RECALL in [event.act for event in events], name
