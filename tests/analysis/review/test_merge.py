from dataclasses import replace
from datetime import timedelta

import pytest

from memory import Kind, Status, Tier
from memory.writing.edits import plan_trash

WINDOW_SEAT = [
    "I prefer window seats",
    "I like a window seat on flights",
    "Window seats are my favourite",
    "I always choose the window seat",
    "Give me a window seat whenever possible",
]
DARK_MODE = [
    "나는 다크 모드를 선호해",
    "다크 모드가 좋아",
    "저는 다크 모드를 좋아합니다",
    "나는 항상 다크 모드를 써",
    "다크 모드가 내 취향이야",
]
ALLERGIES = ["Dana is allergic to peanuts", "Dana is allergic to shellfish", "Omar is allergic to peanuts"]


def test_one_preference_in_five_wordings_is_one_group_that_keeps_the_fullest(say, queue, run, live):
    say(*WINDOW_SEAT, "I prefer aisle seats")

    (group,) = queue()
    run("merge")

    assert sorted(memory.text for memory in group.memories) == sorted(WINDOW_SEAT)
    assert live() == ["I like a window seat on flights", "I prefer aisle seats"]


def test_the_default_models_group_each_language_without_being_told_to_scan(multilingual, scope):
    for text in (*WINDOW_SEAT, *DARK_MODE, *ALLERGIES, "나는 라이트 모드도 가끔 써"):
        multilingual.remember(text, scope=scope)

    plan = multilingual.plan("merge", scope=scope)

    groups = [sorted(c.before.text for c in group.changes if c.before) for group in plan.groups]
    assert sorted(groups) == [sorted(WINDOW_SEAT), sorted(DARK_MODE)]


def test_no_job_merges_or_retires_another_persons_or_another_allergy(say, run, live):
    say(*ALLERGIES)

    for job in ("merge", "supersede", "demote", "promote"):
        run(job)

    assert live() == ALLERGIES


def test_a_general_wording_does_not_chain_two_particular_ones(say, queue):
    say("I prefer dark mode in my editor", "I prefer dark mode", "I prefer dark mode on my phone")

    (group,) = queue()

    assert [memory.text for memory in group.replaces] == ["I prefer dark mode"]


@pytest.mark.parametrize("differing", ["speaker", "factuality", "key", "task", "user"])
def test_a_duplicate_is_in_the_same_voice_and_scope(differing, say, queue, scope):
    options = {
        "speaker": {"speaker": "Omar"},
        "factuality": {"factuality": "generated"},
        "key": {"key": "pet"},
        "task": {"scope": replace(scope, task="move")},
        "user": {"scope": replace(scope, user="sam")},
    }
    say("My dog is called Bori")
    say("My dog's name is Bori", **options[differing])
    assert not queue()

    say("My dog is named Bori")
    assert [len(group.memories) for group in queue()] == [2]


def test_today_on_two_days_is_two_things(say, queue, clock):
    say("I went swimming today")
    clock.advance(timedelta(days=1))
    say("I actually went swimming today")

    assert not queue()


def test_a_documents_chunks_are_not_merged(engine, scope, queue, tmp_path):
    for name, text in (("a", "The office closes at 18:00."), ("b", "The office closes at 18:00 too.")):
        (tmp_path / f"{name}.md").write_text(f"# Hours\n\n{text}")
        assert engine.import_file(tmp_path / f"{name}.md", scope=scope).stored == 1

    assert not queue()


def test_the_merged_memory_has_the_most_of_each_of_its_sources(engine, scope, say, cite, run):
    (brief,) = say("I prefer black coffee", tier="short", ttl=timedelta(days=200), tags=["food"])
    (lasting,) = say("I like my coffee black", tier="long", tags=["morning"])
    cite(brief, 2)
    cite(lasting)
    expiry = engine.get(brief, scope=scope).expires_at

    run("merge")

    (merged,) = engine.find(scope=scope)
    assert (merged.tier, merged.expires_at, merged.references) == (Tier.LONG, expiry, 3)
    assert (merged.tags, merged.supersedes, merged.derived_from) == (
        ("food", "morning"),
        (brief, lasting),
        (),
    )
    assert {engine.get(id_, scope=scope).status for id_ in (brief, lasting)} == {Status.SUPERSEDED}

    say("Black coffee is my favourite", pinned=True)
    run("merge")
    assert [memory.pinned for memory in engine.find(scope=scope)] == [True]


def test_undoing_a_merge_that_was_merged_again_is_skipped_whole(engine, scope, say, run, live):
    say(*WINDOW_SEAT[:2])
    first = run("merge")
    say(WINDOW_SEAT[2])
    second = run("merge")

    undone = engine.undo(first.id, scope=scope)

    assert (undone.id, live()) == (None, [WINDOW_SEAT[1]])
    assert "has changed" in undone.skipped[0].reason
    for receipt in (second, first):
        engine.undo(receipt.id, scope=scope)
    assert live() == sorted(WINDOW_SEAT[:3])


def test_two_groups_on_one_card_change_it_once_and_leave_it_linked(workspace, engine, scope, say, run):
    say(
        "My dog is called Bori",
        "My dog is named Bori",
        "My cat is called Miso",
        "My cat is named Miso",
        tier="work",
        pinned=True,
    )
    run("summarize")
    (card,) = engine.find(scope=scope, kinds=Kind.SUMMARY)

    plan = engine.plan("merge", scope=scope)
    rows = [change.memory.id for change in plan.changes()]
    assert (len(plan.created), len(rows), rows.count(card.id)) == (2, len(set(rows)), 1)
    assert not engine.undo(engine.apply(plan, scope=scope).id, scope=scope).skipped
    assert engine.get(card.id, scope=scope) == card

    run("merge")
    (dog,) = (m for m in engine.find(scope=scope) if m.supersedes and "Bori" in m.text)
    assert "Bori" in engine.get(card.id, scope=scope).text
    workspace.run(lambda *given: plan_trash(*given, memory_id=dog.id), scope)
    assert "Bori" not in engine.get(card.id, scope=scope).text


def test_ten_rounds_of_every_merge_and_summary_snowball_nothing(engine, scope, say, run):
    openings = ["I prefer", "I like", "I love", "I enjoy", "I adore", "I always choose", "I really like"]
    openings += ["I usually pick", "I'm fond of", "I'm a fan of"]
    said = {}
    for number, opening in enumerate(openings):
        texts = (f"{opening} window seats", f"Room {number + 10} has a projector from Halden")
        said |= zip(say(*texts, tier="work"), texts, strict=True)
        run("merge")
        run("summarize")

    def origins(memory):
        links = (*memory.supersedes, *memory.derived_from)
        return {memory.id}.union(*(origins(engine.get(id_, scope=scope)) for id_ in links))

    remaining = engine.find(scope=scope)
    cards = [memory for memory in remaining if memory.card]
    assert sum("window" in memory.text for memory in remaining if not memory.card) == 1
    assert {line for memory in remaining for line in memory.text.splitlines()} <= set(said.values())
    assert sum(len(card.card.items) for card in cards) <= len(said)
    assert set().union(*map(origins, remaining)) >= said.keys()
