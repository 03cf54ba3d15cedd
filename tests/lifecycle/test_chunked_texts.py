"""The chunks of one text are forgotten, replaced, erased and restored together."""

import json
from functools import partial

import pytest

from memory import Status
from memory.lifecycle.manual.bulk_actions import plan_trash_chosen
from memory.writing.edits import plan_trash
from tests.store.records import DAY, pending


def contract(party, parts=range(3)):
    return "\n\n".join(
        f"## Part {part}\n\n"
        + " ".join(f"Clause {n} says {party}{part} pays {n} euros." for n in range(20))
        + "\n\n"
        + " ".join(f"Then {party}{part} signs page {n}." for n in range(3))
        for part in parts
    )


def ids(engine, scope, statuses=tuple(Status)):
    return {memory.id for memory in engine.find(scope=scope, statuses=statuses)}


@pytest.mark.parametrize("key", [None, "contract"])
@pytest.mark.parametrize("days_between", [0, 1])
def test_erasing_a_chunk_erases_its_text_and_no_other(engine, clock, scope, key, days_between):
    first = engine.remember(contract("zebra"), scope=scope, key=key)
    clock.advance(days_between * DAY)
    second = engine.remember(contract("okapi"), scope=scope, key=key)

    report = engine.erase(first.memory_ids[1], scope=scope)

    assert (report.memories, pending(report)) == (3, [])
    assert ids(engine, scope) == set(second.memory_ids)


def test_erasing_an_old_version_leaves_the_chunks_that_the_new_one_kept(engine, scope):
    old = engine.remember(contract("zebra"), scope=scope, key="contract")
    new = engine.remember(
        f"{contract('zebra', [0])}\n\n{contract('okapi', [1, 2])}", scope=scope, key="contract"
    )
    assert old.memory_id == new.memory_id

    engine.erase(old.memory_ids[1], scope=scope)

    assert ids(engine, scope) == set(new.memory_ids)


@pytest.mark.parametrize(
    ("name", "content", "left"),
    [
        ("chat.jsonl", json.dumps({"role": "user", "content": contract("zebra")}), 0),
        ("contract.md", contract("zebra"), 2),
    ],
    ids=["message", "document"],
)
def test_an_imported_message_goes_whole_and_a_document_by_the_chunk(
    engine, scope, tmp_path, name, content, left
):
    (tmp_path / name).write_text(content)
    engine.import_file(tmp_path / name, scope=scope)
    first, _, _ = sorted(ids(engine, scope))

    engine.erase(first, scope=scope)

    assert len(ids(engine, scope)) == left


@pytest.mark.parametrize("asked", [1, 3])
def test_the_chunks_of_a_keyed_text_come_back_together(engine, clock, scope, asked):
    written = engine.remember(contract("zebra"), scope=scope, key="contract", ttl=DAY, importance=0.1)
    clock.advance(DAY)
    engine.apply(engine.plan("gc", scope=scope), scope=scope)

    plan = engine.plan("restore", scope=scope, memory_ids=written.memory_ids[:asked])

    assert engine.apply(plan, scope=scope).skipped == ()
    assert ids(engine, scope, "live") == set(written.memory_ids)


def test_a_chunk_comes_back_beside_its_live_siblings_and_one_forgotten_earlier_does_not(
    engine, workspace, clock, scope
):
    first, second, third = engine.remember(contract("zebra"), scope=scope, key="contract").memory_ids
    for memory_id in (first, second):
        workspace.run(partial(plan_trash_chosen, memory_ids=[memory_id]), scope)
        clock.advance(DAY)

    engine.apply(engine.plan("restore", scope=scope, memory_ids=second), scope=scope)

    assert ids(engine, scope, "live") == {second, third}


@pytest.mark.parametrize("days_between", [0, 1])
def test_forgetting_a_chunk_forgets_its_text_and_no_other(engine, workspace, clock, scope, days_between):
    first = engine.remember(contract("zebra"), scope=scope)
    clock.advance(days_between * DAY)
    second = engine.remember(contract("okapi"), scope=scope)

    workspace.run(partial(plan_trash, memory_id=first.memory_id), scope)

    assert ids(engine, scope, "trashed") == set(first.memory_ids)
    assert ids(engine, scope, "live") == set(second.memory_ids)


def test_superseding_a_chunk_replaces_its_whole_text(engine, scope):
    old = engine.remember(contract("zebra"), scope=scope)

    new = engine.remember("The contract was cancelled.", scope=scope, supersedes=old.memory_id)

    assert ids(engine, scope, "live") == {new.memory_id}
    assert set(engine.get(new.memory_id, scope=scope).supersedes) == set(old.memory_ids)
