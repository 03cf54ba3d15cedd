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
MEMORY = (
    "id text scope kind tier status factuality tags key pinned references occurred_at stored_at expires_at"
)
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
    names = "gc summarize promote demote merge supersede budget end_task restore purge"
    assert set(names.split()) <= set(JOBS)


def test_results_keep_their_attributes_and_are_frozen(engine, tmp_path):
    (tmp_path / "notes.txt").write_text("The printer is on the third floor.")
    written = engine.remember("We ship on 3 March.")
    trace, turn = engine.recall("When do we ship?"), engine.ask("When do we ship?")

    for result, names in [
        (written, "outcome memory_id reason"),
        (engine.import_file(tmp_path / "notes.txt"), "stored duplicates refused skipped receipt_id"),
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
