"""The public surface. Adding to it passes; removing or renaming any of it breaks callers, and fails."""

import inspect

import pytest

import memory
from memory import Engine, ManualClock, Scope
from memory.lifecycle.jobs import JOBS

# Before the star, what may be passed by position, in order.
PARAMETERS = {
    Engine.open: "data_dir * clock models",
    Engine.close: "self *",
    Engine.remember: "self text * scope kind tier ttl pinned factuality sensitivity importance confidence "
    "occurred_at source_type uri title speaker rationale tags key supersedes goal",
    Engine.update: "self memory_id * scope text tier ttl pinned importance tags",
    Engine.import_file: "self path * scope",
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
VALUES = {
    "Kind": "fact decision preference plan tool_result note summary",
    "Tier": "short work long",
    "Status": "live expired superseded archived trashed",
    "Factuality": "observed quoted generated",
    "Verdict": "answer search_more ask_user",
}


def test_the_package_exports_its_names():
    assert {"Engine", "ManualClock", "MemloupeError", "Scope", *VALUES} <= set(memory.__all__)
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


def test_the_jobs_keep_their_names():
    assert {"gc", "summarize", "promote", "budget", "end_task", "restore", "purge"} <= set(JOBS)


def test_results_keep_their_attributes_and_are_frozen(engine, tmp_path):
    (tmp_path / "notes.txt").write_text("The printer is on the third floor.")
    written = engine.remember("We ship on 3 March.")
    trace = engine.recall("When do we ship?")

    for result, names in [
        (written, "outcome memory_id reason"),
        (engine.import_file(tmp_path / "notes.txt"), "stored duplicates refused skipped receipt_id"),
        (trace, "gate verdict evidence"),
        (trace.evidence[0], "memory memory_id text score"),
        (engine.ask("When do we ship?"), "verdict text citations trace"),
        (engine.get(written.memory_id), "text tier status occurred_at expires_at"),
        (engine.stats(), "trashed live expired tokens"),
        (engine.apply(engine.plan("gc")), "id created changed removed skipped"),
        (engine.erase(written.memory_id), "memories rewritten turns traces refusals pending"),
    ]:
        assert [name for name in names.split() if not hasattr(result, name)] == []
        with pytest.raises(AttributeError):
            setattr(result, names.split()[0], None)
