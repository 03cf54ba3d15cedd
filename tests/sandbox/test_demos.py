from datetime import timedelta

import pytest

from memory import Engine, Kind, ManualClock, Status, Tier, Verdict
from memory.analysis.quality.checks import run_check, saved_checks
from memory.core.metrics import Metric, Totals
from memory.sandbox.demo import open_demo
from memory.sandbox.story import DEMOS, story
from memory.store.logs.metric_totals import DailyTotals
from memory.store.settings.sandbox_clock import SandboxClock
from tests.conftest import START


@pytest.fixture(scope="module", params=DEMOS)
def demo(request, tmp_path_factory):
    folder, clock = tmp_path_factory.mktemp("demos") / request.param, ManualClock(START)
    open_demo(request.param, folder, clock).close()
    with Engine.open(folder, clock=clock) as engine:
        yield engine, story(request.param)


def test_a_demo_has_something_to_show_in_every_panel(demo):
    engine, told = demo
    live = engine.find(scope=told.scope)

    assert len(live) >= 150
    assert {memory.tier for memory in live} == set(Tier)
    assert {memory.kind for memory in live} == set(Kind)
    assert any(memory.pinned for memory in live)
    assert any(memory.conflicts_with for memory in live)
    assert not any("{day" in memory.text for memory in live)
    assert engine.find(scope=told.scope, statuses=Status.SUPERSEDED)
    assert engine.stats(scope=told.scope, at=START + timedelta(hours=2)).live < len(live)
    assert all(engine.plan(job, scope=told.scope) for job in ("gc", "summarize", "promote"))


def test_a_demo_has_every_type_of_proposal_to_review(demo):
    engine, told = demo

    assert all(engine.plan(job, scope=told.scope) for job in ("supersede", "merge", "promote", "demote"))


def test_each_suggested_question_shows_what_it_is_there_for(demo):
    engine, told = demo
    for question in told.questions:
        turn = engine.ask(question.text, scope=told.scope)

        assert (turn.verdict is Verdict.ANSWER) == (question.shows != "declines"), question.text
        if question.expect:
            assert question.expect in turn.trace.evidence[0].text


def test_a_demos_checks_pass_and_its_metrics_move(demo):
    engine, told = demo
    workspace = engine._services._workspace
    with workspace.store.read() as tx:
        checks, days = saved_checks(tx, told.scope), DailyTotals(tx.connection, told.scope).by_day()

    assert [run_check(check, workspace.retriever.recall).failures for check in checks] == [[]] * 4
    assert len(days) >= 10
    for metric in ("evidence_agreement", "insufficient_evidence", "stale_citations", "reproducibility"):
        assert 0 < Totals.sum(days.values()).rate(Metric(metric)) < 1, metric


def test_summarize_and_gc_leave_a_demo_fewer_memories(demo):
    engine, told = demo
    before = engine.stats(scope=told.scope)
    receipts = [
        engine.apply(engine.plan(job, scope=told.scope), scope=told.scope) for job in ("summarize", "gc")
    ]
    after = engine.stats(scope=told.scope)
    for receipt in reversed(receipts):
        engine.undo(receipt.id, scope=told.scope)

    assert after.live < before.live
    assert after.awaiting_gc.tokens == 0 < before.awaiting_gc.tokens


def test_an_unused_demo_is_dated_anew_and_a_used_one_is_kept(tmp_path, clock):
    scope = story("en").scope
    with open_demo("en", tmp_path / "demo", clock) as first:
        fresh = Engine(first).stats(scope=scope).live

    clock.advance(timedelta(days=5))
    with open_demo("en", tmp_path / "demo", clock) as second:
        assert Engine(second).stats(scope=scope).live == fresh
        clock.advance(timedelta(minutes=1))
        written = Engine(second).remember("My locker is number 12", scope=scope)

    clock.advance(timedelta(days=5))
    with open_demo("en", tmp_path / "demo", clock) as third:
        assert Engine(third).get(written.memory_id, scope=scope).status is Status.LIVE


def test_only_a_sandbox_has_a_clock_that_moves_and_it_stays_moved(tmp_path, clock, workspace):
    with open_demo("en", tmp_path / "demo", clock) as sandbox:
        sandbox.clock.advance(timedelta(days=30))

    with open_demo("en", tmp_path / "demo", clock) as reopened:
        assert reopened.clock.now() == START + timedelta(days=30)
    assert not isinstance(workspace.clock, SandboxClock)
    assert workspace.clock.now() == START
