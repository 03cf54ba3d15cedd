"""References, the promotion queue and promotion."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import Tier
from memory.core.lifetime import expiry, referenced
from memory.core.policy import Policy
from memory.core.record import Sensitivity
from memory.writing.writer import renew
from tests.conftest import START
from tests.store.records import DAY, record

FACT = "The Oslo warehouse holds 1,200 pallets."
HOUR = timedelta(hours=1)


@pytest.fixture
def cite(engine, workspace, clock, scope):
    def cited(id_, times=1):
        for _ in range(times):
            with workspace.store.write() as tx:
                renew(tx, [id_], scope, clock.now())
        return engine.get(id_, scope=scope)

    return cited


def test_a_cited_answer_renews_a_memory_and_a_recall_does_not(engine, clock, scope):
    id_ = engine.remember(FACT, scope=scope, tier="work").memory_id
    before = engine.get(id_, scope=scope)
    clock.advance(DAY)

    assert engine.recall("How many pallets does the Oslo warehouse hold?", scope=scope).evidence
    assert engine.get(id_, scope=scope) == before

    engine.ask("How many pallets does the Oslo warehouse hold?", scope=scope)
    after = engine.get(id_, scope=scope)
    assert (after.references, after.last_cited_at, after.expires_at) == (1, START + DAY, START + 4 * DAY)


def test_a_reference_does_not_revive_what_has_expired(engine, clock, scope, cite):
    id_ = engine.remember(FACT, scope=scope, ttl=DAY).memory_id
    clock.advance(DAY)
    assert (cite(id_).status, cite(id_).references) == ("expired", 0)


@given(
    st.sampled_from(Tier),
    st.sampled_from(Sensitivity),
    st.none() | st.timedeltas(HOUR, 400 * DAY),
    st.lists(st.timedeltas(timedelta(0), 20 * DAY), min_size=1, max_size=6),
)
def test_references_never_shorten_a_lifetime_or_take_it_past_its_cap(tier, sensitivity, ttl, waits):
    policy, now, values = Policy(), START, {"tier": tier, "sensitivity": sensitivity, "ttl": ttl}
    memory = record(expires_at=expiry(record(**values), policy, start=now), **values)
    for wait in waits:
        now += wait
        before, memory = memory, referenced(memory, policy, now)
        assert memory.expires_at >= before.expires_at
        if ttl is None and policy.cap(sensitivity):
            assert memory.expires_at <= START + policy.cap(sensitivity)


def test_the_third_reference_queues_a_memory_and_holds_it_once_for_two_weeks(engine, clock, scope, cite):
    id_ = engine.remember(FACT, scope=scope, tier="short").memory_id
    cite(id_, times=2)
    assert not engine.plan("promote", scope=scope)

    assert cite(id_).expires_at == START + 14 * DAY
    clock.advance(13 * DAY)
    assert cite(id_).expires_at == START + 14 * DAY
    assert [memory.id for memory in engine.plan("promote", scope=scope).changed] == [id_]

    engine.apply(engine.plan("summarize", scope=scope), scope=scope)
    assert engine.get(id_, scope=scope).status == "live"
    assert not engine.plan("promote", scope=scope, at=START + 14 * DAY)


def test_promotion_gives_a_long_lifetime_and_empties_the_queue(engine, scope, cite):
    id_ = engine.remember(FACT, scope=scope, tier="work", ttl=DAY).memory_id
    queued = cite(id_, times=3)

    receipt = engine.apply(engine.plan("promote", scope=scope), scope=scope)

    promoted = engine.get(id_, scope=scope)
    assert (promoted.tier, promoted.expires_at, promoted.queued_at) == ("long", START + 90 * DAY, None)
    assert not engine.plan("promote", scope=scope)
    engine.undo(receipt.id, scope=scope)
    assert engine.get(id_, scope=scope) == queued


def test_a_models_words_and_vague_ones_are_never_queued(engine, scope, cite):
    for text, factuality in [(FACT, "generated"), ("maybe it was that thing", "observed")]:
        id_ = engine.remember(text, scope=scope, tier="work", factuality=factuality).memory_id
        assert cite(id_, times=3).queued_at is None
    assert not engine.plan("promote", scope=scope)
