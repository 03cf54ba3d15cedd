"""The public surface. Adding to it passes; removing or renaming any of it breaks callers, and fails."""

import inspect

import pytest
from typer.main import get_command

import memory
from memory import Engine, ManualClock, Scope
from memory.answering.hooks import Hooks
from memory.cli.main import app
from memory.lifecycle.jobs import JOBS

# Before the star, what may be passed by position, in order.
PARAMETERS = {
    Engine.open: "data_dir * clock models",
    Engine.close: "self *",
    Engine.remember: "self text * scope kind tier ttl pinned factuality sensitivity importance confidence "
    "occurred_at source_type uri title speaker rationale tags key supersedes goal",
    Engine.update: "self memory_id * scope text tier ttl pinned importance tags",
    Engine.import_file: "self path * scope dry_run columns date_order encoding collection api_key "
    "from_user saved",
    Engine.export: "self path * scope format statuses kinds tiers tags",
    Engine.why_not: "self query memory_id * scope words k at",
    Hooks.before_llm_call: "self goal subtask constraints * scope conversation has_tools k token_budget "
    "all_tasks",
    Hooks.after_tool_call: "self tool output * scope source goal summary key",
    Hooks.after_llm_call: "self briefing prompt answer * scope model used_ids decisions",
    Hooks.task_end: "self outcome key_facts * scope",
    Engine.get: "self memory_id * scope at",
    Engine.find: "self * scope statuses kinds tiers tags limit offset at",
    Engine.stats: "self * scope at",
    Engine.recall: "self query * scope k token_budget rerank kinds tiers factualities tags "
    "max_age all_tasks at",
    Engine.ask: "self message * scope conversation goal subtask constraints on_text",
    Engine.plan: "self job * scope at memory_ids",
    Engine.apply: "self plan * scope",
    Engine.undo: "self receipt_id * scope",
    Engine.erase: "self memory_id * scope everything",
    Scope: "* tenant user agent task",
    ManualClock: "start *",
    ManualClock.advance: "self by *",
}
MEMORY = (
    "id text scope kind tier status factuality tags key pinned references occurred_at stored_at expires_at"
)
VALUES = {
    "Kind": "fact decision preference plan tool_result note summary",
    "Tier": "short work long",
    "Status": "live expired superseded archived trashed",
    "Factuality": "observed quoted generated",
    "Verdict": "answer search_more ask_user use_tool",
}
USER = "--data-dir --json --tenant --user"
SCOPE = f"{USER} --task"
# The number of arguments, then the flags. The routes and tools are pinned beside the server's tests.
COMMANDS = {
    "": (0, "--port --host --data-dir"),
    "remember": (1, f"--kind --tier --ttl --tag --key --pin {SCOPE}"),
    "recall": (1, f"-k --k --kind --tier --tag --max-age --no-rerank --all-tasks {SCOPE}"),
    "ask": (1, f"--conversation {SCOPE}"),
    "learn": (1, f"--conversation {SCOPE}"),
    "why-not": (2, f"-k --k --apply {SCOPE}"),
    "check": (1, SCOPE),
    "import": (
        1,
        "--dry-run --column --date-order --encoding --collection --from-user --keep-users --saved "
        f"--distil --list {SCOPE}",
    ),
    "export": (1, f"--format --status --kind --tier --tag {SCOPE}"),
    "gc": (0, f"--dry-run --all-users {SCOPE}"),
    "summarize": (0, f"--keep-messages --dry-run --all-users {SCOPE}"),
    "undo": (1, USER),
    "erase": (1, f"--everything --yes {USER}"),
    "stats": (0, SCOPE),
    "reembed": (0, "--models --data-dir --json"),
    "doctor": (0, "--rebuild --data-dir --json"),
    "backup": (1, "--data-dir --json"),
    "restore": (1, "--data-dir --json"),
    "keys": (2, f"--agent {USER}"),
    "mcp": (0, f"--agent {SCOPE}"),
}


def test_the_package_exports_its_names():
    assert {"AsyncClient", "Client", "Engine", "ManualClock", "MemloupeError", "Scope", *VALUES} <= set(
        memory.__all__
    )
    assert all(hasattr(memory, name) for name in memory.__all__)


@pytest.mark.parametrize("function", PARAMETERS, ids=lambda function: function.__qualname__)
def test_a_call_keeps_its_parameters(function):
    positional, by_name = map(str.split, PARAMETERS[function].split("*"))
    signature = inspect.signature(function)

    bound = signature.bind(*positional, **{name: name for name in by_name})

    assert bound.arguments == {name: name for name in positional + by_name}


@pytest.mark.parametrize("name", VALUES)
def test_an_enumeration_keeps_its_values(name):
    values = VALUES[name].split()
    assert [getattr(memory, name)[value.upper()] for value in values] == values


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_keeps_its_arguments_and_flags(name):
    command = get_command(app).commands[name] if name else get_command(app)
    spellings = [spelling for parameter in command.params for spelling in parameter.opts]
    arguments, flags = COMMANDS[name]

    assert set(flags.split()) <= set(spellings)
    assert sum(not spelling.startswith("-") for spelling in spellings) >= arguments


def test_the_jobs_keep_their_names():
    names = "gc summarize promote demote merge supersede budget end_task restore purge distil"
    assert set(names.split()) <= set(JOBS)


def test_results_keep_their_attributes_and_are_frozen(engine, tmp_path):
    (tmp_path / "notes.txt").write_text("The printer is on the third floor.")
    written = engine.remember("We ship on 3 March.")
    trace, turn = engine.recall("When do we ship?"), engine.ask("When do we ship?")

    for result, names in [
        (written, "outcome memory_id reason"),
        (
            engine.import_file(tmp_path / "notes.txt"),
            "stored duplicates refused skipped receipt_id format refusals skips notes",
        ),
        (engine.why_not("When do we ship?", written.memory_id), "stage explanation fix advice memory_id"),
        (trace, "gate verdict evidence degraded"),
        (trace.evidence[0], "memory memory_id text score"),
        (turn, "verdict text citations trace problem"),
        (turn.citations[0], "number memory_id supported"),
        (engine.get(written.memory_id), MEMORY),
        (engine.stats(), "trashed live expired tokens"),
        (engine.plan("gc"), "job created changed"),
        (engine.apply(engine.plan("gc")), "id created changed removed skipped"),
        (engine.erase(written.memory_id), "memories pending"),
    ]:
        assert [name for name in names.split() if not hasattr(result, name)] == []
        with pytest.raises(AttributeError):
            setattr(result, names.split()[0], None)
