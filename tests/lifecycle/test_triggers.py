"""When a summary is made in the background."""

import json
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from memory.lifecycle.cards.background import LONGEST_WAIT, LULL, plan_due_summaries
from memory.writing.edits import plan_trash


@pytest.fixture
def due(workspace, scope):
    return partial(workspace.plan, plan_due_summaries, scope)


@pytest.fixture
def note(engine, scope):
    return lambda n, scope=scope: engine.remember(f"Crate {n} went to Oslo.", scope=scope, tier="short")


def test_twelve_notes_are_summarised_once_and_keep_their_lifetimes(engine, clock, scope, due, note):
    for n in range(11):
        note(n)
    clock.advance(LULL)
    assert not due()

    note(11)
    clock.advance(LULL)
    plan = due()

    assert plan.changed == ()
    assert sum(len(card.derived_from) for card in plan.created) == 12
    assert "after 12 turns" in plan.groups[0].reason
    engine.apply(plan, scope=scope)
    assert not due()


def test_questions_count_as_turns(engine, clock, scope, due):
    engine.ask("My dog is called Bori.", scope=scope)
    for _ in range(11):
        clock.advance(LULL)
        assert not due()
        engine.ask("What is my dog called?", scope=scope)
    clock.advance(LULL)
    assert [card.text for card in due().created] == ["My dog is called Bori."]


def test_a_few_long_notes_are_summarised(engine, clock, scope, due):
    for n in range(4):
        text = " ".join(f"Crate {n}-{m} went to Oslo." for m in range(70))
        engine.remember(text, scope=scope, tier="work")
    clock.advance(LULL)
    assert due().groups[0].reason.endswith("tokens")


@pytest.mark.parametrize(
    ("text", "trigger"),
    [
        ("We decided to use Postgres.", "a decision"),
        ("I prefer short answers.", "a preference"),
        ("The deploy failed with ERR_CONN_4021.", "an error"),
        ("배포 중에 오류가 발생했다.", "an error"),
    ],
)
def test_a_milestone_sums_up_the_task_that_reached_it(engine, clock, scope, due, note, text, trigger):
    task = replace(scope, task="launch")
    note(1, task)
    clock.advance(LULL)
    assert not due()

    engine.remember(text, scope=task)
    clock.advance(LULL)

    [group] = due().groups
    assert group.reason.endswith(trigger)
    assert "Crate 1" in group.changes[0].memory.text


def test_a_burst_gives_one_card(engine, clock, scope, due):
    decisions = [f"We decided to use {tool}." for tool in ("Postgres", "Redis", "Kafka")]
    for decision in decisions:
        engine.ask(decision, scope=scope)
        clock.advance(LULL / 2)
        assert not due()
    clock.advance(LULL / 2)
    assert [card.text.splitlines() for card in due().created] == [decisions]


def test_an_agent_that_never_pauses_is_summarised_all_the_same(clock, due, note):
    for n in range(LONGEST_WAIT // timedelta(minutes=1)):
        note(n)
        assert not due()
        clock.advance(timedelta(minutes=1))
    assert due()


def test_an_import_is_left_alone(workspace, clock, scope, due):
    lines = [json.dumps({"role": "user", "content": f"We decided to buy crate {n}."}) for n in range(20)]
    assert workspace.import_upload("chat.jsonl", "\n".join(lines).encode(), scope).stored == 20
    clock.advance(LULL)
    assert not due()


def test_a_memory_with_a_ttl_goes_on_no_card(engine, clock, scope, due, note):
    note(1)
    engine.remember("The spare key is under the blue flowerpot.", scope=scope, ttl=timedelta(hours=1))
    engine.remember("We decided to use Postgres.", scope=scope)
    clock.advance(LULL)
    assert [card.text for card in due().created] == ["Crate 1 went to Oslo."]


@pytest.mark.parametrize("how", ["undo", "forget", "erase"])
def test_a_card_that_was_taken_back_is_not_made_again(engine, workspace, clock, scope, due, how):
    engine.ask("We decided to use Postgres.", scope=scope)
    clock.advance(LULL)
    plan = due()
    receipt = engine.apply(plan, scope=scope)
    if how == "undo":
        engine.undo(receipt.id, scope=scope)
    elif how == "forget":
        workspace.run(partial(plan_trash, memory_id=plan.created[0].id), scope)
    else:
        engine.erase(plan.created[0].id, scope=scope)

    engine.ask("We decided to hire Dana.", scope=scope)
    clock.advance(LULL)

    assert [card.text for card in due().created] == ["We decided to hire Dana."]
