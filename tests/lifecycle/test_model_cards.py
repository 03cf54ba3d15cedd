"""Cards that a chat model writes."""

import json
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from memory.core.text import count_tokens
from memory.lifecycle.cards.background import LULL, plan_due_summaries
from memory.writing.edits import plan_trash

ROOMS = "I booked 12 rooms in Oslo. The lobby was busy."
NUTS = "Priya isn’t keen on walnuts."
SUMMARY = "\n".join(f"Line {n} on the Scandinavian offsite." for n in range(6))


def reply(*facts, **fields):
    card = {"summary_text": SUMMARY, "decisions": [], "constraints": [], "open_questions": [], "entities": []}
    return json.dumps(card | {"facts": [{"quote": q, "sources": [n]} for n, q in facts]} | fields)


GOOD = reply((1, "I booked 12 rooms in Oslo."))


@pytest.fixture
def note(endpoint, engine, scope):
    return partial(engine.remember, scope=scope, kind="note", tier="short", importance=0.3)


@pytest.fixture
def sources(note):
    return [note(ROOMS, speaker="Dana").memory_id, note(NUTS, speaker="Omar").memory_id]


@pytest.fixture
def plan(endpoint, engine, scope):
    return partial(engine.plan, "summarize", scope=scope)


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```", "<think>Is {{this}} it?</think>{}"])
def test_the_models_card_is_stored_however_it_is_wrapped(endpoint, engine, scope, sources, plan, form):
    endpoint.reply(form.format(reply((1, "I booked 12 rooms in Oslo."), entities=["Oslo", "Bergen"])))

    engine.apply(plan(), scope=scope)

    [card] = engine.find(scope=scope)
    assert card.text == "Dana: I booked 12 rooms in Oslo."
    assert (card.card.summary_text, card.card.entities) == (SUMMARY, ("Oslo",))
    assert (card.card.items[0].sources, card.derived_from) == ((sources[0],), tuple(sources))
    assert [m["text"] for m in json.loads(endpoint.prompts[0][-1]["content"])["memories"]] == [ROOMS, NUTS]


def test_the_summary_finds_the_card_but_is_no_evidence(endpoint, engine, scope, sources, plan):
    endpoint.reply(GOOD)
    engine.apply(plan(), scope=scope)
    [evidence] = engine.recall("Scandinavian offsite", scope=scope).evidence
    assert evidence.candidate.keyword
    assert "offsite" not in evidence.text


def test_only_the_sources_own_whole_sentences_are_quoted(endpoint, sources, plan):
    invented, misplaced, unknown = (1, "I booked 20 rooms"), (2, "The lobby was busy."), (7, "The lobby")
    endpoint.reply(reply(invented, misplaced, unknown, (1, "."), (2, "KEEN on  walnuts"), (2, "Priya isn't")))
    assert plan().created[0].text == f"Omar: {NUTS}"


def test_korean_is_quoted_under_the_models_heading(endpoint, note, plan):
    note("회의실이 좁았다. 부산 출장은 3월 14일로 정했다.")
    endpoint.reply(reply(decisions=[{"quote": "부산 출장은 3월 14일", "sources": [1]}]))
    [item] = plan().created[0].card.items
    assert (item.section, item.quote) == ("decisions", "부산 출장은 3월 14일로 정했다.")


@pytest.mark.parametrize(("given", "kept"), [(1, 2), (14, 10)])
def test_the_summary_is_made_up_with_quotes_or_cut_to_ten_lines(endpoint, sources, plan, given, kept):
    endpoint.reply(reply((1, "I booked 12 rooms"), summary_text="\n".join(["An offsite."] * given)))
    assert len(plan().created[0].card.summary_text.splitlines()) == kept


def test_what_is_essential_survives_a_model_that_left_it_out(endpoint, sources, note, plan):
    note("The vault code is 4417.", importance=0.9)
    endpoint.reply(GOOD)
    assert plan().created[0].text == "Dana: I booked 12 rooms in Oslo.\nThe vault code is 4417."


@pytest.mark.parametrize(
    ("go_wrong", "reason"),
    [
        (lambda endpoint: endpoint.cut(GOOD), "JSON"),
        (lambda endpoint: endpoint.reply(GOOD, finish_reason="length"), "length limit"),
        (lambda endpoint: endpoint.refuse("Not this."), "refused"),
        (lambda endpoint: endpoint.reply(json.dumps({"summary_text": SUMMARY})), "facts"),
        (lambda endpoint: endpoint.reply(reply((1, "I booked"), summary_text=" ")), "summary_text"),
        (lambda endpoint: endpoint.reply(reply((1, "I sold the hotel."))), "quoted nothing"),
    ],
)
def test_a_bad_reply_costs_only_its_own_episode(endpoint, engine, scope, note, plan, go_wrong, reason):
    first, second = (note(ROOMS, scope=replace(scope, task=task)).memory_id for task in "ab")
    go_wrong(endpoint)
    endpoint.reply(GOOD)

    planned = plan()
    engine.apply(planned, scope=scope)

    [left_out] = planned.left_out
    assert left_out.memory_ids == (first,)
    assert reason in left_out.reason
    assert [engine.get(id_, scope=scope).status for id_ in (first, second)] == ["live", "expired"]
    assert [card.derived_from for card in engine.find(scope=scope, kinds="summary")] == [(second,)]


def test_an_endpoint_that_is_down_is_asked_once(endpoint, scope, note, plan):
    for task in "abc":
        note(ROOMS, scope=replace(scope, task=task))
    endpoint.fail(503, "Overloaded.")

    planned = plan()

    assert (len(endpoint.requests), len(planned)) == (1, 0)
    assert ["Overloaded" in left_out.reason for left_out in planned.left_out] == [True] * 3


def test_the_model_is_shown_a_bounded_part_and_the_rest_is_picked_by_rule(endpoint, note, plan):
    note(ROOMS)
    for n in range(12):
        note("Maybe so, or not. " * (60 + n))
    note("The hall has 90 seats.")
    endpoint.reply(GOOD)

    [card] = plan().created

    assert count_tokens(endpoint.prompts[0][-1]["content"]) <= 3000
    assert "90 seats" not in endpoint.prompts[0][-1]["content"]
    assert card.text == "I booked 12 rooms in Oslo.\nThe hall has 90 seats."


def test_the_model_writes_in_the_background_and_at_the_end_of_a_task(
    endpoint, workspace, engine, clock, scope
):
    task = replace(scope, task="offsite")
    engine.remember(f"{ROOMS} The payment failed with an error.", scope=task, tier="work")
    clock.advance(LULL)
    endpoint.reply(GOOD)
    endpoint.reply(GOOD)

    plans = [workspace.plan(plan_due_summaries, scope), engine.plan("end_task", scope=task)]

    assert [plan.created[0].card.summary_text for plan in plans] == [SUMMARY] * 2


def test_gc_and_looking_ahead_ask_no_model(endpoint, engine, clock, scope, note, plan):
    note(ROOMS, importance=0.9)
    assert plan(at=clock.now() + timedelta(hours=1)).created
    clock.advance(timedelta(days=1))
    assert engine.plan("gc", scope=scope).created
    assert endpoint.requests == []


def test_forgetting_an_unquoted_source_drops_the_summary_that_may_retell_it(
    endpoint, workspace, engine, scope, sources, plan
):
    endpoint.reply(reply((1, "I booked 12 rooms"), summary_text="No walnuts for Priya."))
    engine.apply(plan(), scope=scope)
    workspace.run(partial(plan_trash, memory_id=sources[1]), scope)
    [card] = engine.find(scope=scope)
    assert "walnuts" not in repr(card)
