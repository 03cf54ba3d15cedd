"""What a person does to many memories at once."""

from dataclasses import replace
from functools import partial

import pytest

from memory import MemloupeError, Scope, Status, Tier
from memory.lifecycle.cards.summarize import plan_summarize, plan_summarize_chosen
from memory.lifecycle.forgetting.extend import plan_extend, plan_pin
from memory.lifecycle.manual import bulk_actions
from memory.lifecycle.manual.merge import joined_text, plan_join
from memory.lifecycle.review.merge import plan_merge
from memory.ui import plan_words
from tests.conftest import START
from tests.store.records import DAY, contents, texts

NOTES = ["The vault code is 4471.", "The office has 12 desks.", "The lift takes 8 people."]


@pytest.fixture
def ids(engine, scope):
    return [engine.remember(text, scope=scope, tier="work", importance=0.9).memory_id for text in NOTES]


@pytest.mark.parametrize(
    ("planner", "field", "value", "sentence"),
    [
        (plan_pin, "pinned", True, "Pin 2 memories"),
        (partial(plan_extend, by=DAY), "expires_at", START + 4 * DAY, "Extend 2 memories"),
        (
            partial(bulk_actions.plan_retier, tier=Tier.LONG),
            "expires_at",
            START + 90 * DAY,
            "Change the tier of 2",
        ),
        (partial(bulk_actions.plan_tag, add=[" site "]), "tags", ("site",), "Change the tags of 2 memories"),
        (
            partial(bulk_actions.plan_move, task="fit-out"),
            "scope",
            Scope(tenant="acme", user="mina", task="fit-out"),
            "Move 2",
        ),
        (bulk_actions.plan_archive, "status", "archived", "Archive 2 memories"),
        (bulk_actions.plan_trash_chosen, "status", "trashed", "Move 2 memories to the trash"),
        (plan_summarize_chosen, "status", "expired", "Make 1 card and expire 2 memories"),
        (
            partial(plan_join, text="The site has a vault."),
            "status",
            "superseded",
            "Store 1 memory and replace 2",
        ),
    ],
)
def test_an_action_changes_only_the_chosen_says_so_and_is_undone(
    engine, workspace, scope, ids, planner, field, value, sentence
):
    before, other = contents(workspace.store), engine.get(ids[2], scope=scope)

    plan = workspace.plan(partial(planner, memory_ids=ids[:2]), scope)
    assert contents(workspace.store) == before
    receipt = engine.apply(plan, scope=scope)

    assert plan_words.sentence(plan, done=False).startswith(sentence)
    assert [getattr(engine.get(id_, scope=scope), field) for id_ in ids[:2]] == [value, value]
    assert engine.get(ids[2], scope=scope) == other
    assert engine.undo(receipt.id, scope=scope).skipped == ()
    assert contents(workspace.store) == before


def test_what_an_action_cannot_take_is_left_out_with_the_reason(engine, workspace, scope, ids):
    theirs = engine.remember(NOTES[0], scope=Scope(tenant="acme", user="omar")).memory_id
    workspace.run(partial(bulk_actions.plan_archive, memory_ids=ids[:1]), scope)

    receipt = workspace.run(partial(plan_pin, memory_ids=[*ids, theirs]), scope)

    assert receipt.changed == 2
    assert [skipped.memory_ids for skipped in receipt.skipped] == [(theirs,), (ids[0],)]
    assert "no lifetime" in receipt.skipped[1].reason


@pytest.mark.parametrize("with_the_card", [False, True])
def test_trashing_several_sources_of_one_card_corrects_it_once(engine, workspace, scope, ids, with_the_card):
    workspace.run(partial(plan_summarize, expire=False), scope)
    [card] = engine.find(scope=scope, kinds="summary")
    chosen = [*ids[:2], *[card.id] * with_the_card]

    receipt = workspace.run(partial(bulk_actions.plan_trash_chosen, memory_ids=chosen), scope)

    assert (receipt.changed, receipt.skipped) == (3, ())
    assert texts(engine.find(scope=scope)) == [NOTES[2]] * (1 if with_the_card else 2)


def test_a_move_leaves_preferences_and_never_gives_a_key_two_values(engine, workspace, scope):
    def keyed(text, task, key):
        return engine.remember(text, scope=replace(scope, task=task), key=key).memory_id

    keyed("Room 1 is booked", "there", "room")
    chosen = [
        keyed("Room 2 is booked", "here", "room"),
        keyed("Desk 3 is booked", "here", "desk"),
        keyed("Desk 4 is booked", "elsewhere", "desk"),
        engine.remember("I prefer tea", scope=scope).memory_id,
    ]

    workspace.run(partial(bulk_actions.plan_move, memory_ids=chosen, task="there"), scope)

    assert [engine.get(id_, scope=scope).scope.task for id_ in chosen] == ["here", "there", "elsewhere", None]


def test_a_merge_by_hand_is_found_by_its_new_words_and_keeps_its_sources(engine, workspace, scope, ids):
    text = joined_text([engine.get(id_, scope=scope) for id_ in ids[:2]]) + " Zebras visit."

    workspace.run(partial(plan_join, memory_ids=ids[:2], text=text), scope)

    merged = engine.recall("zebras", scope=scope).evidence[0].memory
    assert (merged.text, merged.supersedes) == (f"{NOTES[0]}\n{NOTES[1]} Zebras visit.", tuple(ids[:2]))


def test_two_peoples_words_are_not_merged_into_one(engine, workspace, scope):
    said = [engine.remember("I quit my job", scope=scope, speaker=who).memory_id for who in ("Ann", "Bo")]

    with pytest.raises(MemloupeError, match="differ in speaker"):
        workspace.plan(partial(plan_join, memory_ids=said, text="I quit"), scope)


def test_only_the_duplicates_among_the_chosen_are_merged(engine, workspace, scope):
    pairs = (
        "I prefer dark mode.",
        "I really prefer dark mode.",
        "I prefer black tea.",
        "I really prefer black tea.",
    )
    ids = [engine.remember(text, scope=scope).memory_id for text in pairs]
    assert len(engine.plan("merge", scope=scope)) == 2

    plan = workspace.plan(partial(plan_merge, among=set(ids[:3])), scope)

    assert {memory.id for memory in plan.changed} == set(ids[:2])


def test_many_are_erased_at_once_from_the_store_and_the_chat(engine, workspace, folder, scope, ids):
    engine.ask("What is the vault code?", scope=scope)

    report = workspace.erase((*ids[:2], "gone already"), scope)

    assert (report.memories, report.turns, report.pending) == (2, 1, ())
    assert texts(engine.find(scope=scope, statuses=tuple(Status))) == NOTES[2:]
    files = [path.read_bytes() for path in folder.glob("memloupe.db*")]
    assert not any(b"is 4471" in data or b"12 desks" in data for data in files)
