from dataclasses import replace
from datetime import timedelta

import pytest

from memory import Scope
from memory.store.logs.activity import Act, Activity


@pytest.fixture
def day(engine, scope, clock):
    """Four things, a minute apart."""
    coder = replace(scope, agent="coder", task="fix")
    for step in (
        lambda: engine.ask("I live in Porto.", scope=scope),
        lambda: engine.hooks.after_tool_call("ls", "ok", scope=coder),
        lambda: engine.hooks.before_llm_call("Where do I live?", scope=coder),
        lambda: engine.recall("Who won the chess final?", scope=scope),
    ):
        clock.advance(timedelta(minutes=1))
        step()
    engine.remember("I live in Oslo.", scope=Scope(user="omar"))


def test_writes_refusals_and_recalls_make_one_stream(workspace, scope, day):
    with workspace.store.read() as tx:
        activity = Activity(tx.connection, scope)
        events = activity.events(list(Act), limit=10)
        assert activity.events(list(Act), limit=2, offset=1) == events[1:3]
        assert activity.events([Act.REFUSAL], limit=10) == [events[2]]
        assert (
            Activity(tx.connection, replace(scope, agent="coder")).events(list(Act), limit=10) == events[1:3]
        )
        assert tx.traces(scope).by_id([events[1].id])

    assert [(event.act, event.agent, event.origin, event.text) for event in events] == [
        ("recall", None, "python", "Who won the chess final?"),
        ("recall", "coder", "hook", "Where do I live?"),
        ("refusal", "coder", "hook", "ok"),
        ("write", None, "chat", "I live in Porto."),
    ]


def test_the_tallies_cover_their_window_and_name_other_users(workspace, scope, clock, day):
    since = clock.now() - timedelta(minutes=2)

    with workspace.store.read() as tx:
        activity = Activity(tx.connection, scope)
        tallies, others = activity.tallies(since), activity.others(since)

    assert {(tally.act, tally.agent, tally.count, tally.answered) for tally in tallies} == {
        ("recall", None, 1, 0),
        ("recall", "coder", 1, 1),
        ("refusal", "coder", 1, 0),
    }
    assert others == [Scope(user="omar")]


def test_the_mark_moves_with_whatever_changes_the_page(engine, workspace, scope):
    def mark():
        with workspace.store.read_logs() as tx:
            return Activity(tx.connection, scope).mark()

    memory_id = engine.remember("I live in Porto.", scope=scope).memory_id
    receipt = engine.update(memory_id, pinned=True, scope=scope)
    for step in (
        lambda: engine.recall("Where?", scope=scope),
        lambda: engine.remember("ok", scope=scope),
        lambda: engine.undo(receipt.id, scope=scope),
        lambda: engine.erase(scope=scope, everything=True),
    ):
        before = mark()
        assert mark() == before
        step()
        assert mark() != before
