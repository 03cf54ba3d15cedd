"""What replaces a memory, and what only proposes to."""

from dataclasses import replace
from functools import partial

import pytest

from memory import MemloupeError
from memory.writing.edits import plan_replace, plan_trash
from tests.store.records import DAY, texts


@pytest.fixture
def remember(engine, scope):
    def stored(text, **options):
        return engine.get(engine.remember(text, **{"scope": scope} | options).memory_id, scope=scope)

    return stored


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("I live in Lisbon", "I moved to Porto last week", "Where do I live?"),
        ("I work at Acme.", "I work at Globex now.", "Where do I work?"),
        ("I love jazz", "I no longer like jazz", "Do I like jazz?"),
    ],
)
def test_a_changed_fact_ranks_first_and_both_are_kept(engine, remember, clock, scope, old, new, question):
    before = remember(old)
    clock.advance(30 * DAY)
    after = remember(new)

    evidence = engine.recall(question, scope=scope).evidence
    assert [(e.text, e.memory.occurred_at) for e in evidence] == [(new, clock.now()), (old, before.stored_at)]
    assert after.conflicts_with == (before.id,)


def test_two_people_do_not_contradict_each_other(remember):
    remember("I live in Lisbon", speaker="Dana")
    assert remember("I live in Porto now", speaker="Omar").conflicts_with == ()


def test_a_person_accepts_or_rejects_a_possible_update(engine, workspace, remember, scope):
    old, new = remember("I live in Lisbon"), remember("I live in Porto now")

    accepted = workspace.run(partial(plan_replace, old_id=old.id, new_id=new.id), scope)
    assert [(m.text, m.supersedes) for m in engine.find(scope=scope)] == [(new.text, (old.id,))]

    engine.undo(accepted.id, scope=scope)
    workspace.review.reject([workspace.review.possible_update(new.id, [old.id], scope)], scope)
    assert [memory.conflicts_with for memory in engine.find(scope=scope)] == [(), ()]


def test_nothing_is_replaced_by_itself_or_by_what_was_forgotten(engine, workspace, remember, scope):
    old, new = remember("I live in Lisbon"), remember("I live in Porto now")
    workspace.run(partial(plan_trash, memory_id=new.id), scope)

    for successor, cause in [(old, "itself"), (new, "trashed")]:
        with pytest.raises(MemloupeError, match=cause):
            workspace.run(partial(plan_replace, old_id=old.id, new_id=successor.id), scope)

    assert engine.find(scope=scope) == (old,)


@pytest.mark.parametrize("edited", [0, 1])
def test_rewording_either_side_settles_a_possible_update(engine, remember, scope, edited):
    pair = remember("I live in Lisbon"), remember("I live in Porto now")

    engine.update(pair[edited].id, scope=scope, text="My sister has a flat in Faro")

    assert [memory.conflicts_with for memory in engine.find(scope=scope)] == [(), ()]


def test_under_one_key_a_then_b_then_a_leaves_a_with_all_three_in_the_history(engine, remember, scope):
    first, second, third = (
        remember(f"The venue is {place}.", key="venue") for place in ("Oslo", "Rome", "Oslo")
    )

    assert engine.find(scope=scope) == (third,)
    assert texts(engine.find(scope=scope, statuses="superseded")) == [second.text, first.text]
    assert (third.supersedes, second.supersedes) == ((second.id,), (first.id,))


@pytest.mark.parametrize("kinds", [("preference", "fact"), ("fact", "preference")])
def test_a_key_has_one_value_in_a_task_though_a_preference_has_no_task(engine, remember, scope, kinds):
    launch = replace(scope, task="launch")
    for text, kind in zip(("Vim", "Emacs"), kinds, strict=True):
        remember(text, scope=launch, key="editor", kind=kind)

    assert texts(engine.find(scope=launch)) == ["Emacs"]


def test_a_key_does_not_reach_into_other_tasks(engine, remember, scope):
    for task in (None, "a", "b"):
        remember(f"The budget of {task} is 5.", scope=replace(scope, task=task), key="budget")
    assert engine.stats(scope=scope).live == 3


def test_superseding_again_does_not_rewrite_the_history(engine, remember, clock, scope):
    old = remember("We ship on Monday.")
    remember("We ship on Friday.", supersedes=old.id)
    retired = engine.get(old.id, scope=scope)
    clock.advance(DAY)

    assert remember("We ship on Friday.", supersedes=old.id).supersedes == (old.id,)
    assert engine.get(old.id, scope=scope) == retired
    assert retired.status == "superseded"


def test_a_page_is_replaced_by_fetching_it_again_and_not_by_a_note_about_it(engine, remember, scope):
    page = {"source_type": "web", "uri": "https://docs.test/limits"}
    remember("The limit is 500 requests.", **page)
    remember("The limit of 500 requests looks too low for us.", factuality="generated", **page)
    assert engine.stats(scope=scope).live == 2

    remember("The limit is 900 requests.", **page)

    assert texts(engine.find(scope=scope, statuses="superseded")) == ["The limit is 500 requests."]


@pytest.mark.parametrize("same", [{"key": "limit"}, {"source_type": "web", "uri": "https://docs.test"}])
def test_a_new_value_also_replaces_one_that_lives_on_only_on_a_card(engine, remember, clock, scope, same):
    remember("The lift takes 6 people.", ttl=DAY, importance=0.9, **same)
    clock.advance(DAY)
    assert engine.apply(engine.plan("gc", scope=scope), scope=scope).created == 1

    remember("The lift takes 8 people.", **same)

    assert texts(engine.find(scope=scope)) == ["The lift takes 8 people."]
