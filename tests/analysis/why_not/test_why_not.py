"""One test for each stage that can lose a memory. Every fix is then made for real."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from memory import Engine
from memory.core.plan import Change, Group, Job
from memory.core.record import Status
from memory.services import Services
from memory.workspace import Workspace
from memory.writing.edits import plan_trash

QUERY = "When does the ferry to Jeju leave?"
FERRY = "The ferry to Jeju leaves at 9:40 from pier 2."
OTHER_FERRIES = [
    "The night ferry to Jeju leaves at 23:00.",
    "On Sundays the ferry to Jeju leaves at 11:15.",
    "The cargo ferry to Jeju leaves at 5:30.",
]


def test_a_memory_that_was_retrieved_needs_no_fix(keep, why_not):
    answer = why_not(QUERY, keep(FERRY))

    assert (answer.stage, answer.fix) == ("retrieved", None)
    assert "evidence 1 of 1" in answer.explanation


def test_a_refused_write_is_found_by_its_words_and_can_be_stored_anyway(engine, scope, why_not, carry_out):
    refused = engine.remember(FERRY, scope=scope, source_type="web")

    answer = why_not(QUERY, words="JEJU pier")

    assert (answer.stage, answer.text) == ("refused", FERRY)
    assert refused.reason in answer.explanation
    carry_out(answer.fix, QUERY)
    assert engine.get(answer.fix.memory_id, scope=scope).source.type == "web"
    again = why_not(QUERY, answer.memory_id)
    assert (again.stage, again.fix) == ("refused", None)
    assert "needs no fix now" in again.advice


def test_another_tasks_memory_needs_only_a_wider_search(keep, scope, why_not, carry_out):
    answer = why_not(QUERY, keep(FERRY, scope=replace(scope, task="holiday")))

    assert answer.stage == "other_task"
    assert "holiday" in answer.explanation
    assert (answer.fix.plan, answer.fix.filters) == (None, {"all_tasks": True})
    carry_out(answer.fix, QUERY)


def test_another_agents_memory_can_be_shared(keep, scope, why_not, carry_out):
    answer = why_not(QUERY, keep(FERRY, scope=replace(scope, agent="planner")))

    assert answer.stage == "other_agent"
    carry_out(answer.fix, QUERY)


def test_sharing_never_puts_two_values_under_one_key(keep, scope, why_not):
    keep(OTHER_FERRIES[0], key="ferry")

    answer = why_not(QUERY, keep(FERRY, key="ferry", scope=replace(scope, agent="planner")))

    assert (answer.stage, answer.fix) == ("other_agent", None)


def test_an_expired_memory_is_restored_and_that_can_be_undone(engine, keep, clock, scope, why_not):
    ferry = keep(FERRY, ttl=timedelta(days=2))
    clock.advance(timedelta(days=3))

    answer = why_not(QUERY, ferry)

    assert answer.stage == "expired"
    assert "4 Mar 2026" in answer.explanation
    assert answer.fix.description == "Restore it until 7 Mar 2026."
    receipt = engine.apply(answer.fix.plan, scope=scope)
    assert why_not(QUERY, ferry).stage == "retrieved"
    engine.undo(receipt.id, scope=scope)
    assert why_not(QUERY, ferry).stage == "expired"


def test_a_memory_that_will_have_expired_can_be_kept_now(keep, clock, why_not, carry_out):
    later = clock.now() + timedelta(days=30)

    answer = why_not(QUERY, keep(FERRY, ttl=timedelta(days=2)), at=later)

    assert answer.stage == "expired"
    carry_out(answer.fix, QUERY, at=later)


@pytest.mark.parametrize("status", [Status.TRASHED, Status.ARCHIVED])
def test_a_memory_that_was_put_away_is_restored(workspace, keep, scope, why_not, carry_out, status):
    ferry = Services(workspace).memories.get(keep(FERRY), scope)
    away = Group("Put away", (Change.retire(ferry, status, workspace.clock.now()),))
    workspace.run(lambda tx, scope, at: tx.plan(Job.EDIT, [away], scope, at), scope)

    answer = why_not(QUERY, ferry.id)

    assert answer.stage == status
    carry_out(answer.fix, QUERY)


def test_a_superseded_memory_names_the_current_one_and_can_take_its_place(
    engine, keep, scope, why_not, carry_out
):
    first, second, third = (keep(text, key="ferry") for text in (FERRY, *OTHER_FERRIES[:2]))

    answer = why_not(QUERY, first)

    assert answer.stage == "superseded"
    assert OTHER_FERRIES[1] in answer.explanation
    assert "That was evidence 1" in answer.explanation
    carry_out(answer.fix, QUERY)
    assert [memory.id for memory in engine.find(scope=scope)] == [first]
    assert all(FERRY in why_not(QUERY, replaced).explanation for replaced in (second, third))


def test_only_the_filters_that_it_fails_are_named_and_relaxed(engine, keep, clock, scope, why_not, carry_out):
    ferry = keep(FERRY, tier="long", tags=["trip"], occurred_at=clock.now() - timedelta(days=9, hours=1))
    filters = {"kinds": ["plan"], "tiers": ["long"], "tags": ["trip", "boat"], "max_age": timedelta(days=7)}

    answer = why_not(engine.recall(QUERY, scope=scope, **filters), ferry)

    assert answer.stage == "filtered"
    assert all(word in answer.explanation for word in ("only plan", "boat", "7 d"))
    assert answer.fix.filters == {"kinds": ("plan", "fact"), "tags": ("trip",), "max_age": timedelta(days=10)}
    carry_out(answer.fix, QUERY, **filters)


def test_a_models_own_words_can_be_let_in_but_never_pass_the_gate(engine, keep, scope, why_not):
    guess = keep(FERRY, factuality="generated")

    answer = why_not(QUERY, guess)

    assert (answer.stage, answer.fix.answered) == ("filtered", False)
    assert "the gate still gives no answer" in answer.advice
    assert engine.recall(QUERY, scope=scope, **answer.fix.filters).evidence[0].memory_id == guess
    in_chat = why_not(engine.ask(QUERY, scope=scope).trace, guess)
    assert (in_chat.stage, in_chat.fix) == ("filtered", None)
    assert "say them yourself" in in_chat.advice


def test_a_memory_that_no_search_found_is_given_its_true_ranks(
    engine, keep, scope, set_policy, why_not, carry_out
):
    for text in OTHER_FERRIES:
        keep(text)
    pier = keep("Boarding for the ferry is at pier 2.")
    found = next(c for c in engine.recall(QUERY, scope=scope).candidates if c.memory_id == pier)
    assert (found.dense.rank, found.keyword.rank) == (4, 4)
    set_policy(candidates=2, k=2)

    answer = why_not(QUERY, pier)

    assert answer.stage == "not_a_candidate"
    assert "4th by meaning and 4th by keyword" in answer.explanation
    assert answer.fix.policy == {"k": 4}  # Which widens the search too, so nothing else has to change.
    carry_out(answer.fix, QUERY)


def test_a_candidate_that_fused_too_low_to_be_scored(keep, set_policy, why_not, carry_out):
    for text in OTHER_FERRIES:
        keep(text)
    set_policy(rerank_depth=2, k=2)

    answer = why_not(QUERY, keep("Boarding for the ferry is at pier 2."))

    assert answer.stage == "not_a_candidate"
    assert "fused to 4th" in answer.explanation
    carry_out(answer.fix, QUERY)


def test_a_memory_that_the_reranker_put_down(tmp_path, scope):
    query = "Who repaired the ferry engine?"
    with Workspace.open(tmp_path / "reranked") as workspace:
        with workspace.store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(k=1, rerank_weight=1, answer_support=0.1))
        engine = Engine(workspace)
        echo = engine.remember("The ferry engine has not been repaired yet.", scope=scope).memory_id
        engine.remember("Omar fixed the ferry engine.", scope=scope)

        answer = engine.why_not(query, echo, scope=scope)

    assert answer.stage == "reranked_down"
    assert "1st after fusion, but the reranker put it 2nd" in answer.explanation
    assert list(answer.fix.policy) == ["rerank_weight"]
    assert [item.memory_id for item in answer.fix.proof.evidence] == [echo]


def test_an_outweighed_memory_names_the_factor(keep, set_policy, why_not, carry_out):
    keep("Boarding for the ferry to Jeju is at pier 2.", source_type="db")  # So that neither is an update.
    set_policy(k=1, confidence_weight=0.9)

    answer = why_not(QUERY, keep("The ferry to Jeju leaves at 9:40.", confidence=0.1))

    assert answer.stage == "outweighed"
    assert "1st by relevance, but its confidence factor is 0.19" in answer.explanation
    assert answer.fix.description.startswith("Raise its confidence from 0.10")
    assert not answer.fix.policy  # One memory is a smaller thing to change than every recall.
    carry_out(answer.fix, QUERY)


def test_the_least_k_that_lets_it_in(engine, keep, scope, set_policy, why_not, carry_out):
    for text in OTHER_FERRIES:
        keep(text)
    pier = keep("Boarding for the ferry is at pier 2.")
    set_policy(k=1)

    answer = why_not(QUERY, pier)

    assert answer.stage == "cut_by_k"
    assert (answer.fix.description, answer.fix.plan) == ("Raise k from 1 to 4.", None)
    assert pier not in [item.memory_id for item in engine.recall(QUERY, scope=scope, k=3).evidence]
    carry_out(answer.fix, QUERY)


def test_the_least_budget_that_lets_it_in(engine, keep, scope, set_policy, why_not, carry_out):
    ferry = keep(FERRY)
    set_policy(token_budget=3)

    answer = why_not(QUERY, ferry)

    assert answer.stage == "cut_by_budget"
    assert answer.fix.policy == {"token_budget": engine.get(ferry, scope=scope).tokens}
    carry_out(answer.fix, QUERY)


def test_a_gated_memory_that_is_close_is_given_the_question(
    engine, keep, scope, set_policy, why_not, carry_out
):
    boat = keep("The boat to Jeju sails at 9:40.")
    set_policy(answer_support=engine.recall(QUERY, scope=scope).gate.support + 0.02, unsure_support=0.05)

    answer = why_not(QUERY, boat)

    assert answer.stage == "gated"
    assert (answer.fix.policy, answer.fix.plan.changed[0].id) == ({}, boat)
    carry_out(answer.fix, QUERY)


def test_a_hashed_query_is_never_written_on_a_memory(engine, keep, scope, set_policy, why_not, carry_out):
    boat = keep("The boat to Jeju sails at 9:40.")
    support = engine.recall(QUERY, scope=scope).gate.support
    set_policy(answer_support=support + 0.02, unsure_support=0.05, hash_queries=True)

    fix = why_not(QUERY, boat).fix

    assert fix.plan is None
    assert support - 0.01 <= fix.policy["answer_support"] <= support
    carry_out(fix, QUERY)


def test_one_that_has_the_querys_words_is_close_whatever_its_support(keep, set_policy, why_not, carry_out):
    boat = keep("The ferry to Jeju sails at 9:40.")
    support = why_not(QUERY, boat).trace.gate.support
    set_policy(answer_support=support + 0.002, unsure_support=support + 0.001)

    fix = why_not(QUERY, boat).fix

    assert not fix.policy
    carry_out(fix, QUERY)


def test_an_unrelated_memory_is_not_forced_through_the_gate(keep, why_not):
    answer = why_not(QUERY, keep("My sister plays the cello."))

    assert (answer.stage, answer.fix) == ("gated", None)
    assert "Reword it" in answer.advice


def test_several_obstacles_give_the_first_stage_and_one_fix_for_all(
    workspace, keep, scope, set_policy, why_not, carry_out
):
    ferry = keep(FERRY, scope=replace(scope, agent="planner"))
    workspace.run(partial(plan_trash, memory_id=ferry), scope)
    set_policy(token_budget=3)

    answer = why_not(QUERY, ferry)

    assert answer.stage == "other_agent"
    assert all(words in answer.fix.description for words in ("Share it", "restore it", "token budget"))
    carry_out(answer.fix, QUERY)


def test_a_card_speaks_for_an_expired_memory_and_not_for_a_live_one(engine, keep, clock, scope, why_not):
    ferry = keep(FERRY, kind="decision", tier="work")
    plan = engine.plan("summarize", scope=scope)
    engine.apply(plan, scope=scope)
    card = plan.created[0].id

    assert (why_not(QUERY, card).stage, why_not(QUERY, card).fix) == ("repeats", None)
    clock.advance(timedelta(days=4))
    assert "A card still quoted it, as evidence 1" in why_not(QUERY, ferry).explanation


def test_a_chunk_is_told_that_another_part_was_found(engine, scope, set_policy, why_not):
    set_policy(chunk_tokens=50, k=1)
    text = f"## Times\n{FERRY} {'Be there early. ' * 8}\n\n## Food\n{'The canteen sells noodles. ' * 7}"
    _, food = engine.remember(text, scope=scope, kind="fact").memory_ids

    assert "Part 1 of the same text was evidence 1" in why_not(QUERY, food).explanation
