from datetime import timedelta
from functools import partial

import numpy as np
import pytest

from memory import MemloupeError, Scope
from memory.analysis.evidence_diff import compare
from memory.analysis.memory_map import map_around
from memory.analysis.replay import replay
from memory.writing.edits import plan_trash

QUERY = "When does the ferry to Jeju leave?"
BEST, SECOND, THIRD = "The ferry to Jeju leaves at 9:40.", "The ferry boards at pier 2.", "Jeju is windy."


@pytest.fixture
def replayed(workspace, clock, scope):
    def run(trace):
        with workspace.store.read() as tx:
            return replay(
                tx.traces(scope).by_id([trace.id])[trace.id], workspace.store, workspace.retriever.recall
            )

    return run


def test_a_citation_is_no_difference(engine, keep, scope, replayed):
    keep(BEST), keep(SECOND)

    result = replayed(engine.ask(QUERY, scope=scope).trace)

    assert (result.causes, result.today.verdict, result.verdict_by_policy) == ({}, "answer", False)


@pytest.mark.parametrize("collected", [False, True])
def test_what_expired_left_and_the_rest_moved_up(engine, keep, clock, scope, replayed, collected):
    best, second = keep(BEST, ttl=timedelta(days=1)), keep(SECOND)
    then = engine.recall(QUERY, scope=scope)
    clock.advance(timedelta(days=2))
    if collected:
        engine.apply(engine.plan("gc", scope=scope), scope=scope)

    result = replayed(then)

    assert result.causes == {best: "expired", second: "others"}
    assert [(d.shift, d.before, d.after) for d in compare(then, result.today)] == [
        ("left", 1, None),
        ("moved", 2, 1),
    ]


def test_what_is_new_edited_restored_or_replaced(workspace, engine, keep, clock, scope, replayed):
    edited, replaced, restored = keep(BEST), keep(SECOND, key="pier"), keep(THIRD)
    receipt = workspace.run(partial(plan_trash, memory_id=restored), scope)
    then = engine.recall(QUERY, scope=scope)
    clock.advance(timedelta(hours=1))
    engine.update(edited, text="My sister plays the cello.", scope=scope)
    new = keep("The ferry boards at pier 3.", key="pier")
    engine.undo(receipt.id, scope=scope)

    causes = replayed(then).causes

    assert causes == {edited: "edited", replaced: "superseded", new: "new", restored: "restored"}


def test_what_was_purged_is_gone(workspace, engine, keep, clock, scope, replayed):
    best = keep(BEST)
    then = engine.recall(QUERY, scope=scope)
    workspace.run(partial(plan_trash, memory_id=best), scope)
    clock.advance(timedelta(days=15))
    engine.apply(engine.plan("purge", scope=scope), scope=scope)

    assert replayed(then).causes == {best: "gone"}


def test_the_policy_is_blamed_only_for_what_it_did(engine, keep, scope, set_policy, replayed):
    keep(BEST), keep(SECOND)
    third = keep(THIRD)
    then, asked_for_three = engine.recall(QUERY, scope=scope), engine.recall(QUERY, scope=scope, k=3)
    set_policy(k=2, answer_support=1)

    result = replayed(then)

    assert (result.causes, result.verdict_by_policy) == ({third: "policy"}, True)
    assert replayed(asked_for_three).causes == {}


def test_time_alone_can_change_the_order(engine, keep, clock, scope, set_policy, replayed):
    set_policy(freshness_weight=1)
    fading = engine.remember(BEST, kind="plan", pinned=True, scope=scope).memory_id
    lasting = keep(SECOND)
    then = engine.recall(QUERY, scope=scope)
    clock.advance(timedelta(days=80))

    assert replayed(then).causes == {fading: "time", lasting: "time"}


def test_a_hash_or_a_statement_cannot_be_replayed(engine, scope, set_policy, replayed):
    with pytest.raises(MemloupeError, match="nothing to replay"):
        replayed(engine.ask("I like ferries.", scope=scope).trace)
    set_policy(hash_queries=True)
    with pytest.raises(MemloupeError, match="Only a hash"):
        replayed(engine.recall(QUERY, scope=scope))


def test_a_sampled_map_keeps_every_candidate_at_its_true_distance(workspace, engine, keep, scope, set_policy):
    for text in (BEST, SECOND, THIRD, *(f"Locker {number} holds a cello." for number in range(9))):
        keep(text)
    keep(BEST, scope=Scope(user="omar"))
    set_policy(candidates=2, k=2)
    trace = engine.recall(QUERY, scope=scope)

    whole, sampled = (
        map_around(trace, workspace.store, workspace.models.embedder(), limit) for limit in (12, 4)
    )

    assert (len(whole.spots), whole.sampled, sampled.total, sampled.sampled) == (12, False, 12, True)
    assert len(sampled.spots) <= 4 + len(trace.candidates)
    cosines = {spot.memory.id: spot.cosine for spot in sampled.spots}
    assert all(
        cosines[c.memory_id] == pytest.approx(c.dense.score, abs=1e-4) for c in trace.candidates if c.dense
    )
    lockers = [np.exp(1j * spot.angle) for spot in whole.spots if "Locker" in spot.memory.text]
    assert abs(np.mean(lockers)) > 0.5  # They lie in one direction.
