"""What holds for the plan of any job."""

from dataclasses import replace
from functools import partial
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory import Engine, MemloupeError, Scope
from memory.store.database.deployment import LOCAL
from memory.workspace import Workspace
from memory.writing.writer import renew
from tests.store.records import DAY, contents, texts

JOBS = ("gc", "summarize", "promote")
NOTES = ("Dana booked 12 rooms in Oslo.", "We decided to use Postgres.", "The hall has 90 seats.")
_users = count()


@pytest.fixture
def expired(engine, clock, scope):
    ids = [engine.remember(text, scope=scope, ttl=DAY, importance=0.1).memory_id for text in NOTES]
    clock.advance(DAY)
    return ids


notes = st.fixed_dictionaries(
    {
        "text": st.sampled_from(NOTES),
        "tier": st.sampled_from(["short", "work", "long"]),
        "importance": st.sampled_from([0.1, 0.9]),
        "speaker": st.sampled_from([None, "Omar"]),
        "tags": st.sampled_from([(), "a"]),
    }
)
steps = st.tuples(st.sampled_from(JOBS), st.sampled_from([0, 1, 4, 100]))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(notes, min_size=2, max_size=5), st.lists(steps, min_size=1, max_size=4))
def test_undoing_jobs_in_reverse_restores_every_row(engine, workspace, clock, notes, steps):
    scope = Scope(user=f"user {next(_users)}")
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(trash_kept=1000 * DAY))  # A purge is final.
    ids = [engine.remember(scope=scope, **note).memory_id for note in notes]
    for _ in range(3):
        with workspace.store.write() as tx:
            renew(tx, ids[:1], scope, clock.now())
    applied = []
    for job, days in steps:
        clock.advance(days * DAY)
        before = contents(workspace.store)
        plan = engine.plan(job, scope=scope)
        assert contents(workspace.store) == before
        applied.append((engine.apply(plan, scope=scope), before))

    for receipt, before in reversed(applied):
        if receipt.id:
            assert engine.undo(receipt.id, scope=scope).skipped == ()
        assert contents(workspace.store) == before


def test_a_second_try_at_an_undo_takes_up_only_what_the_first_had_to_leave(engine, scope, expired):
    collected = engine.apply(engine.plan("gc", scope=scope), scope=scope)
    restored = engine.apply(engine.plan("restore", scope=scope, memory_ids=expired[0]), scope=scope)
    assert engine.undo(collected.id, scope=scope).changed == 2
    engine.undo(restored.id, scope=scope)

    again = engine.undo(collected.id, scope=scope)

    assert (again.changed, again.skipped) == (1, ())


def test_a_group_that_changed_since_the_plan_is_skipped_and_reported(engine, scope, expired):
    plan = engine.plan("gc", scope=scope)
    engine.update(expired[0], scope=scope, pinned=True)

    receipt = engine.apply(plan, scope=scope)

    [skipped] = receipt.skipped
    assert (receipt.changed, skipped.memory_ids) == (2, (expired[0],))
    assert "Dana booked" in skipped.reason
    assert texts(engine.find(scope=scope)) == [NOTES[0]]


def test_a_plan_applies_once_and_is_undone_once(engine, scope, expired):
    plan = engine.plan("gc", scope=scope)
    receipt = engine.apply(plan, scope=scope)

    again = engine.apply(plan, scope=scope)
    assert (again.id, len(again.skipped)) == (None, 3)

    engine.undo(receipt.id, scope=scope)
    with pytest.raises(MemloupeError, match="undone already"):
        engine.undo(receipt.id, scope=scope)


def test_undo_skips_what_changed_since_and_finishes_once_that_is_undone(engine, scope, expired):
    collected = engine.apply(engine.plan("gc", scope=scope), scope=scope)
    edit = engine.update(expired[0], scope=scope, importance=0.2)
    undo = partial(engine.undo, scope=scope)

    first = undo(collected.id)
    assert (first.changed, len(first.skipped)) == (2, 1)

    undo(edit.id)
    assert undo(collected.id).changed == 1
    assert engine.stats(scope=scope).expired == 3


def test_a_plan_for_another_time_user_or_store_is_refused(engine, workspace, clock, scope, tmp_path, expired):
    before = contents(workspace.store)
    plan = engine.plan("gc", scope=scope)

    with pytest.raises(MemloupeError, match="future"):
        engine.apply(engine.plan("gc", scope=scope, at=clock.now() + 365 * DAY), scope=scope)
    for other in (replace(scope, user="omar"), replace(scope, tenant="globex")):
        with pytest.raises(MemloupeError, match="another tenant or user"):
            engine.apply(plan, scope=other)
    with (
        Engine(
            Workspace.open(tmp_path / "other", clock=clock, preset="light", deployment=LOCAL)
        ) as elsewhere,
        pytest.raises(MemloupeError, match="another workspace"),
    ):
        elsewhere.apply(plan, scope=scope)

    assert contents(workspace.store) == before


def test_an_empty_plan_writes_nothing(engine, workspace, scope):
    assert [engine.apply(engine.plan(job, scope=scope), scope=scope).id for job in JOBS] == [None] * 3
    with workspace.store.read() as tx:
        assert tx.settings.last_activity() is None
