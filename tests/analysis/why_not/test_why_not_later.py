"""Asking about a chat turn or a stored trace, when the store may have moved on."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from memory import MemloupeError
from memory.writing.edits import plan_trash

QUERY = "When does the ferry to Jeju leave?"
FERRY = "The ferry to Jeju leaves at 9:40 from pier 2."
NIGHT = "The night ferry to Jeju leaves at 23:00."


@pytest.fixture
def stored(workspace, scope):
    def read_back(trace):
        with workspace.store.read() as tx:
            return tx.traces(scope).by_id([trace.id])[trace.id]

    return read_back


def test_a_memory_that_the_model_was_given_and_ignored(endpoint, engine, keep, scope):
    keep(FERRY), keep(NIGHT)
    endpoint.reply("It leaves as the timetable says [1].")
    turn = engine.ask(QUERY, scope=scope)
    cited, ignored = (engine.why_not(turn.trace, item.memory_id, scope=scope) for item in turn.trace.evidence)

    assert cited.stage == "retrieved"
    assert (ignored.stage, ignored.fix) == ("ignored", None)
    assert "given to the chat model as evidence 2 of 2" in ignored.explanation
    assert len(endpoint.requests) == 1


def test_with_no_model_the_fix_makes_it_the_one_that_is_quoted(engine, keep, scope, set_policy):
    keep(NIGHT)
    boat = keep("The boat to Jeju leaves at 9:40.")
    turn = engine.ask(QUERY, scope=scope)

    answer = engine.why_not(turn.trace, boat, scope=scope)

    assert answer.stage == "ignored"
    engine.apply(answer.fix.plan, scope=scope)
    set_policy(**answer.fix.policy)
    assert "9:40" in engine.ask(QUERY, scope=scope).text


def test_chat_has_no_filters_so_another_tasks_memory_is_shared(engine, keep, scope):
    ferry = keep(FERRY, scope=replace(scope, task="holiday"))

    fix = engine.why_not(engine.ask(QUERY, scope=scope).trace, ferry, scope=scope).fix

    assert not fix.filters
    engine.apply(fix.plan, scope=scope)
    assert "9:40" in engine.ask(QUERY, scope=scope).text


def test_a_follow_up_is_proven_on_the_query_that_it_was_rewritten_to(workspace, engine, keep, scope):
    keep(FERRY)
    price = keep("A ticket for the ferry to Jeju costs 31,000 won.")
    workspace.run(partial(plan_trash, memory_id=price), scope)
    engine.ask(QUERY, scope=scope)
    turn = engine.ask("And how much does it cost?", scope=scope)

    answer = engine.why_not(turn.trace, price, scope=scope)

    assert answer.stage == "trashed"
    assert answer.fix.proof.query == turn.trace.query != turn.message


@pytest.mark.parametrize("message", ["I took the ferry to Jeju.", "What did we decide?"])
def test_a_message_that_was_not_searched_for(engine, keep, scope, message):
    ferry = keep(FERRY)

    answer = engine.why_not(engine.ask(message, scope=scope).trace, ferry, scope=scope)

    assert (answer.stage, answer.fix) == ("filtered" if "?" in message else "not_searched", None)
    assert "direct question" in answer.advice


def test_a_memory_that_came_after_the_question(engine, keep, scope, stored):
    trace = engine.recall(QUERY, scope=scope)

    answer = engine.why_not(stored(trace), keep(FERRY), scope=scope)

    assert (answer.stage, answer.fix) == ("not_yet_stored", None)
    assert "needs no fix now" in answer.advice


def test_the_cause_is_as_it_was_and_the_fix_is_for_today(workspace, engine, keep, clock, scope, stored):
    keep(FERRY)
    night = keep("The ferry is painted blue.")
    trace = engine.recall(QUERY, scope=scope, k=1)
    clock.advance(timedelta(hours=1))
    engine.update(night, text="The ferry is painted a very dark red.", scope=scope)
    workspace.run(partial(plan_trash, memory_id=night), scope)

    answer = engine.why_not(stored(trace), night, scope=scope)

    assert answer.stage == "cut_by_k"
    assert answer.fix.plan.job == "restore"
    assert answer.fix.policy == {"k": 2}  # From its caller's k, and not the policy's.


def test_a_memory_that_was_not_in_the_trace_is_judged_as_it_was(
    workspace, engine, keep, clock, scope, set_policy, stored
):
    keep(FERRY)
    cello = keep("My sister plays the cello.")
    set_policy(candidates=1, k=1)
    trace = engine.recall(QUERY, scope=scope)
    clock.advance(timedelta(hours=1))
    workspace.run(partial(plan_trash, memory_id=cello), scope)

    answer = engine.why_not(stored(trace), cello, scope=scope)

    assert answer.stage == "not_a_candidate"
    assert "2nd by meaning and not found at all by keyword" in answer.explanation


def test_an_erased_memory_cannot_be_asked_about(engine, keep, scope):
    ferry = keep(FERRY)
    trace = engine.recall(QUERY, scope=scope)
    engine.erase(ferry, scope=scope)

    with pytest.raises(MemloupeError, match="No memory"):
        engine.why_not(trace, ferry, scope=scope)


def test_a_hashed_query_has_a_cause_but_no_proof(engine, keep, clock, scope, set_policy, stored):
    set_policy(hash_queries=True)
    ferry = keep(FERRY, ttl=timedelta(hours=1))
    clock.advance(timedelta(hours=2))

    answer = engine.why_not(stored(engine.recall(QUERY, scope=scope)), ferry, scope=scope)

    assert (answer.stage, answer.fix) == ("expired", None)
    assert "only a hash" in answer.advice
