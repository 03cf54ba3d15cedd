"""What a recall may return, and how much of it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from memory import MemloupeError
from memory.core.policy import MOST_CANDIDATES

QUESTION = "Where is the toolbox?"
KEPT, REMOVED = "The toolbox was seen in the shed", "The toolbox is in the garage"


def fates(trace):
    return {trace.memories[candidate.memory_id].text: candidate.fate for candidate in trace.candidates}


@pytest.mark.parametrize(
    ("kept", "removed", "filters"),
    [
        ({"kind": "fact"}, {"kind": "note"}, {"kinds": "fact"}),
        ({"tier": "long"}, {"tier": "short"}, {"tiers": ["long", "work"]}),
        ({}, {"factuality": "generated"}, {}),
        ({"factuality": "quoted"}, {"factuality": "observed"}, {"factualities": "quoted"}),
        ({"tags": ["home", "tools"]}, {"tags": "home"}, {"tags": ["home", "tools"]}),
    ],
)
def test_a_filter_removes_a_memory_and_the_trace_shows_it(engine, scope, kept, removed, filters):
    engine.remember(KEPT, scope=scope, **kept)
    engine.remember(REMOVED, scope=scope, **removed)

    assert fates(engine.recall(QUESTION, scope=scope, **filters)) == {KEPT: "evidence", REMOVED: "filtered"}


def test_maximum_age_counts_from_when_it_was_said(engine, clock, scope):
    engine.remember(KEPT, scope=scope, occurred_at=clock.now() - timedelta(days=6))
    engine.remember(REMOVED, scope=scope, occurred_at=clock.now() - timedelta(days=8))

    trace = engine.recall(QUESTION, scope=scope, max_age=timedelta(days=7))

    assert fates(trace) == {KEPT: "evidence", REMOVED: "filtered"}


def test_an_expired_memory_is_traced_but_not_recalled(engine, clock, scope):
    engine.remember(KEPT, scope=scope, ttl=timedelta(days=3))
    engine.remember(REMOVED, scope=scope, ttl=timedelta(days=1))
    expected = {KEPT: "evidence", REMOVED: "expired"}

    assert fates(engine.recall(QUESTION, scope=scope, at=clock.now() + timedelta(days=2))) == expected
    assert fates(engine.recall(QUESTION, scope=scope))[REMOVED] == "evidence"
    clock.advance(timedelta(days=2))
    assert fates(engine.recall(QUESTION, scope=scope)) == expected


@pytest.mark.parametrize("other", [{"user": "mina2"}, {"user": "MINA"}, {"tenant": "other"}])
def test_another_owners_memory_is_not_even_traced(engine, scope, other):
    engine.remember(KEPT, scope=scope)
    engine.remember(REMOVED, scope=replace(scope, **other))

    assert fates(engine.recall(QUESTION, scope=scope)) == {KEPT: "evidence"}


@pytest.mark.parametrize("part", ["task", "agent"])
def test_a_task_or_agent_sees_its_own_memories_and_the_common_ones(engine, scope, part):
    own = replace(scope, **{part: "mine"})
    engine.remember(KEPT, scope=scope)
    engine.remember("The toolbox is red", scope=own)
    engine.remember(REMOVED, scope=replace(scope, **{part: "theirs"}))

    expected = {KEPT: "evidence", "The toolbox is red": "evidence", REMOVED: f"other_{part}"}
    assert fates(engine.recall(QUESTION, scope=own)) == expected


def test_all_tasks_opens_the_other_tasks(engine, scope):
    engine.remember(REMOVED, scope=replace(scope, task="theirs"))

    assert engine.recall(QUESTION, scope=replace(scope, task="mine"), all_tasks=True).verdict == "answer"


@pytest.mark.parametrize(("setup", "stage"), [("light", "dense"), ("keywords", "keyword")])
def test_a_memory_is_found_behind_a_full_page_of_filtered_hits(open_engine, scope, import_chat, setup, stage):
    engine = open_engine(setup)
    import_chat(engine, [(None, f"The toolbox is in bay {n}") for n in range(MOST_CANDIDATES + 20)])
    wanted = "After the flood we carried the paint, both ladders and an old toolbox up to the loft"
    engine.remember(wanted, scope=scope, tags="flood")

    (evidence,) = engine.recall(QUESTION, scope=scope, tags="flood").evidence

    assert evidence.text == wanted
    assert getattr(evidence.candidate, stage).rank > MOST_CANDIDATES


def test_k_limits_the_evidence_and_may_exceed_the_rerank_depth(engine, scope, import_chat):
    import_chat(engine, [(None, f"The toolbox is in bay {n}") for n in range(30)])

    assert len(engine.recall(QUESTION, scope=scope).evidence) == 5
    assert len(engine.recall(QUESTION, scope=scope, k=25).evidence) == 25
    two = [candidate.fate for candidate in engine.recall(QUESTION, scope=scope, k=2).candidates]
    assert two[:12] + two[15:] == ["evidence"] * 2 + ["cut_by_k"] * 10 + ["not_reranked"] * 15


def test_a_memory_over_the_token_budget_makes_room_for_one_that_fits(engine, scope):
    long = f"{REMOVED}, {'next to the paint and ' * 8}the ladder"
    engine.remember(long, scope=scope)
    engine.remember(KEPT, scope=scope)

    assert fates(engine.recall(QUESTION, scope=scope, token_budget=12)) == {
        long: "cut_by_budget",
        KEPT: "evidence",
    }


@pytest.mark.parametrize("limit", ["k", "token_budget"])
def test_a_limit_of_zero_is_refused_by_name(engine, scope, limit):
    with pytest.raises(MemloupeError, match=f"{limit} cannot be 0"):
        engine.recall(QUESTION, scope=scope, **{limit: 0})
