from datetime import timedelta
from functools import partial

import pytest

from memory.lifecycle.forgetting.extend import plan_extend, plan_pin
from memory.lifecycle.manual.amend import amended


@pytest.fixture
def expired(engine, scope, clock):
    """Two that GC would keep on a card, and one that it would not."""
    notes = {"The boiler code is 8812": 0.9, "The alarm code is 3307": 0.9, "The hall smells of paint": 0.2}
    ids = [engine.remember(t, scope=scope, tier="short", importance=i).memory_id for t, i in notes.items()]
    clock.advance(timedelta(days=1))
    return ids


def statuses(engine, scope, ids):
    return [engine.get(memory_id, scope=scope).status for memory_id in ids]


def test_a_dropped_row_stays_and_a_pinned_one_lives_until_the_undo(engine, scope, expired):
    before = engine.find(scope=scope, statuses="expired")
    plan = amended(engine.plan("gc", scope=scope), pinned=[expired[0]], dropped=[expired[2]])

    receipt = engine.apply(plan, scope=scope)

    assert statuses(engine, scope, expired) == ["live", "trashed", "expired"]
    assert engine.get(expired[0], scope=scope).pinned
    engine.undo(receipt.id, scope=scope)
    assert engine.find(scope=scope, statuses=["live", "expired", "trashed"]) == before


def test_dropping_a_card_spares_what_it_stood_for(engine, scope, expired):
    plan = engine.plan("gc", scope=scope)

    engine.apply(amended(plan, dropped=[plan.created[0].id]), scope=scope)

    assert statuses(engine, scope, expired) == ["expired", "expired", "trashed"]


def test_gc_makes_no_card_for_memories_that_are_all_spared(engine, scope, expired):
    assert amended(engine.plan("gc", scope=scope), pinned=expired[:2]).created == ()


def test_extending_counts_from_the_expiry_or_from_now_whichever_is_later(
    engine, workspace, scope, clock, expired
):
    live = engine.remember("The skip comes on a lorry", scope=scope, ttl=timedelta(days=2)).memory_id
    pinned = engine.remember("The stopcock is under the sink", scope=scope, pinned=True).memory_id
    ids = [expired[0], live, pinned]

    workspace.run(partial(plan_extend, memory_ids=ids, by=timedelta(days=7)), scope)

    expiries = [engine.get(memory_id, scope=scope).expires_at for memory_id in ids]
    assert expiries == [clock.now() + timedelta(days=7), clock.now() + timedelta(days=9), None]
    assert workspace.run(partial(plan_pin, memory_ids=ids), scope).changed == 2
