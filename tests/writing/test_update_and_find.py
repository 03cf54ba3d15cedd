import unicodedata
from functools import partial

import pytest

from memory import Engine, MemloupeError
from memory.writing.edits import plan_trash
from tests.conftest import START
from tests.store.records import DAY, put, record, texts


def test_an_update_changes_only_what_it_names_and_can_be_undone(engine, scope):
    id_ = engine.remember("Room 4 is free.", scope=scope, tags="rooms", importance=0.3).memory_id
    before = engine.get(id_, scope=scope)
    assert engine.update(id_, scope=scope, text=before.text, importance=0.3).id is None

    receipt = engine.update(id_, scope=scope, text="Room 5 is free.", importance=0)

    after = engine.get(id_, scope=scope)
    assert (after.text, after.importance) == ("Room 5 is free.", 0)
    assert (after.tags, after.tier, after.expires_at) == (before.tags, before.tier, before.expires_at)
    engine.undo(receipt.id, scope=scope)
    assert engine.get(id_, scope=scope) == before


def test_a_lifetime_chosen_by_hand_starts_now(engine, clock, scope):
    id_ = engine.remember("Room 4 is free.", scope=scope, tier="short", sensitivity="low").memory_id
    for change, left in [
        ({"tier": "work"}, 3 * DAY),
        ({"pinned": True}, None),
        ({"tier": "long"}, None),
        ({"ttl": 5 * DAY}, 5 * DAY),
        ({"pinned": True}, None),
        ({"pinned": False, "tier": "work"}, 3 * DAY),
    ]:
        clock.advance(DAY)
        engine.update(id_, scope=scope, **change)
        assert engine.get(id_, scope=scope).expires_at == (left and clock.now() + left), change


def test_an_event_that_is_put_off_outlives_its_new_date(engine, scope):
    id_ = engine.remember("The review is on 4 March.", scope=scope, tier="work").memory_id

    engine.update(id_, scope=scope, text="The review is on 24 March.")

    assert engine.get(id_, scope=scope, at=START.replace(day=24, hour=23)).status == "live"


def test_pinning_what_is_in_the_trash_is_refused_rather_than_ignored(engine, workspace, scope):
    id_ = engine.remember("Room 4 is free.", scope=scope).memory_id
    workspace.run(partial(plan_trash, memory_id=id_), scope)

    with pytest.raises(MemloupeError, match=r"trashed.*Remember its text again"):
        engine.update(id_, scope=scope, pinned=True)


def test_find_filters_and_lists_the_newest_first(engine, scope):
    find = partial(engine.find, scope=scope)
    typed_on_a_mac = unicodedata.normalize("NFD", "출장")
    engine.remember("Train at 9.", scope=scope, kind="plan", tags=[typed_on_a_mac, "rail"], ttl=DAY)
    engine.remember("Hotel is booked.", scope=scope, kind="fact", tags="출장", occurred_at=START - DAY)
    engine.remember("Seems keen.", scope=scope, factuality="generated", ttl=9 * DAY)

    assert texts(find()) == ["Seems keen.", "Train at 9.", "Hotel is booked."]
    assert texts(find(tags=typed_on_a_mac)) == ["Train at 9.", "Hotel is booked."]
    assert texts(find(tags=["출장", "rail"])) == texts(find(kinds="plan")) == ["Train at 9."]
    assert texts(find(tiers=["short", "long"])) == ["Seems keen.", "Hotel is booked."]
    assert texts(find(statuses="expired", at=START + DAY)) == ["Train at 9."]


def test_every_memory_can_be_reached_whole_or_page_by_page(engine, workspace, scope):
    stored = put(workspace.store, *(record(f"Box {n}") for n in range(1200)))

    pages = [engine.find(scope=scope, limit=500, offset=offset) for offset in (0, 500, 1000)]

    assert sum(pages, ()) == engine.find(scope=scope) == tuple(reversed(stored))


def test_after_a_restart_everything_is_there_and_can_still_be_undone(engine, folder, clock, scope):
    id_ = engine.remember("My dog is called Bori.", scope=scope).memory_id
    receipt = engine.update(id_, scope=scope, pinned=True)
    before = engine.find(scope=scope), engine.recall("puppy", scope=scope).evidence
    engine.close()

    with Engine.open(folder, clock=clock) as again:
        assert (again.find(scope=scope), again.recall("puppy", scope=scope).evidence) == before
        assert again.undo(receipt.id, scope=scope).changed == 1
