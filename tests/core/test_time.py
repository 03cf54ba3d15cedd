import time
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from memory import Engine, ManualClock
from tests.conftest import START
from tests.store.records import DAY

HOUR = timedelta(hours=1)


@pytest.fixture(params=["UTC0", "PST8PDT", "KST-9"])
def machine_zone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


def test_the_machines_zone_changes_no_instant_and_no_expiry(machine_zone, folder):
    instant = datetime(2026, 3, 1, 14, 30, tzinfo=UTC)
    in_seoul = datetime.fromisoformat("2026-03-01T23:30+09:00")
    with Engine.open(folder, clock=ManualClock(in_seoul), models="light") as engine:
        for n, said in enumerate([in_seoul, instant.replace(tzinfo=None), None]):
            # Los Angeles changes its clocks within these ten days.
            memory = engine.get(
                engine.remember(f"Box {n} is full.", occurred_at=said, ttl=10 * DAY).memory_id
            )
            assert (memory.occurred_at, memory.expires_at) == (instant, instant + 10 * DAY)
            assert memory.occurred_at.utcoffset() == timedelta(0)


def test_a_lifetime_comes_from_the_tier_the_cap_or_the_ttl(engine, scope):
    for n, (options, lifetime) in enumerate(
        [
            ({"tier": "short"}, 6 * HOUR),
            ({"tier": "work"}, 3 * DAY),
            ({"tier": "long"}, 90 * DAY),
            ({"tier": "long", "occurred_at": START - 900 * DAY}, 90 * DAY),
            ({"tier": "long", "sensitivity": "medium"}, 30 * DAY),
            ({"tier": "long", "sensitivity": "high"}, DAY),
            ({"tier": "short", "sensitivity": "high"}, 6 * HOUR),
            ({"tier": "short", "sensitivity": "high", "ttl": 400 * DAY}, 400 * DAY),
            ({"tier": "short", "sensitivity": "high", "pinned": True}, None),
        ]
    ):
        id_ = engine.remember(f"Box {n} is blue.", scope=scope, **options).memory_id
        assert engine.get(id_, scope=scope).expires_at == (lifetime and START + lifetime), options


def test_the_text_can_shorten_or_lengthen_a_lifetime(engine, scope):
    def expiry(text, tier):
        return engine.get(engine.remember(text, scope=scope, tier=tier).memory_id, scope=scope).expires_at

    assert expiry("The current price of the Pro plan is $49.", "long") == START + DAY
    for event in ("The dentist is on 20 April.", "치과 예약은 4월 20일이다"):
        assert expiry(event, "short") >= datetime(2026, 4, 21, tzinfo=UTC)


def test_an_expired_memory_is_absent_everywhere_before_any_gc(engine, clock, scope):
    id_ = engine.remember("My hotel is the Ritz.", scope=scope, ttl=7 * DAY).memory_id
    assert engine.recall("Which is my hotel?", scope=scope).evidence

    clock.advance(7 * DAY)

    trace, stats = engine.recall("Which is my hotel?", scope=scope), engine.stats(scope=scope)
    assert (trace.evidence, [candidate.fate for candidate in trace.candidates]) == ((), ["expired"])
    assert (stats.live, stats.tokens, stats.expired) == (0, 0, 1)
    assert (engine.find(scope=scope), engine.get(id_, scope=scope).status) == ((), "expired")
    for question in ("Which is my hotel?", "What do you know about me?"):
        assert "Ritz" not in engine.ask(question, scope=scope).text


@pytest.mark.parametrize("collected", [False, True])
def test_storing_it_again_gives_an_expired_or_trashed_memory_a_fresh_lifetime(
    engine, clock, scope, collected
):
    remember = partial(engine.remember, "The hall has 90 seats.", scope=scope, importance=0.1)
    id_ = remember(tier="work").memory_id
    clock.advance(5 * DAY)
    if collected:
        engine.apply(engine.plan("gc", scope=scope), scope=scope)

    assert remember(tier="short").memory_id == id_

    [memory] = engine.find(scope=scope)
    assert (memory.tier, memory.expires_at, memory.retired_at) == ("work", clock.now() + 3 * DAY, None)


def test_looking_ahead_shows_the_future_and_leaves_nothing_behind(engine, workspace, scope):
    id_ = engine.remember("My hotel is the Ritz.", scope=scope, ttl=DAY).memory_id
    ahead = {"scope": scope, "at": START + DAY}

    trace = engine.recall("hotel", **ahead)

    assert trace.evidence == engine.find(**ahead) == ()
    assert engine.stats(**ahead).expired == len(engine.plan("gc", **ahead)) == 1
    assert engine.get(id_, scope=scope).status == "live"
    with workspace.store.read() as tx:
        assert tx.traces(scope).by_id([trace.id]) == {}
