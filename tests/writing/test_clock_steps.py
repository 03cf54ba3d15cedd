from datetime import timedelta

import pytest

from tests.conftest import START


class WallClock:
    """Unlike `ManualClock`, it can be set back."""

    moment = START

    def now(self):
        return self.moment


@pytest.fixture
def clock():
    return WallClock()


def test_the_later_statement_leads_after_the_clock_steps_back(engine, scope, clock):
    for text in ("The rent is 1,200.", "The rent went up to 1,350.", "The rent went up again, to 1,400."):
        engine.ask(text, scope=scope)
        clock.moment -= timedelta(hours=1)

    by_recency = sorted(engine.find(scope=scope), key=lambda memory: memory.recency)

    assert [memory.text[-6:-1] for memory in by_recency] == ["1,200", "1,350", "1,400"]
    assert not any(memory.said_on for memory in by_recency)
    assert "1,400" in engine.recall("How much is the rent?", scope=scope).lead.text


def test_neither_a_given_date_nor_a_clock_that_was_far_ahead_moves_later_times(engine, scope, clock):
    engine.remember("The lease starts then.", scope=scope, occurred_at=START + timedelta(hours=2))
    clock.moment += timedelta(days=400)
    engine.remember("The boiler was serviced.", scope=scope)
    clock.moment = START

    written = engine.remember("My dog is called Bori.", scope=scope)

    assert engine.get(written.memory_id, scope=scope).occurred_at == START
