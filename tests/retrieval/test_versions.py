"""An update leads the fact that it replaces, wherever each of them is kept."""

import json
from datetime import timedelta

import pytest

LISBON, PORTO = "I live in Lisbon.", "I moved to Porto last week."


@pytest.fixture
def run(engine, scope):
    return lambda job: engine.apply(engine.plan(job, scope=scope), scope=scope)


@pytest.fixture
def moved(workspace, scope):
    def imported(mover="Dana"):
        said = [("Dana", LISBON, "2025-03-01T10:00:00Z"), (mover, PORTO, "2025-11-01T10:00:00Z")]
        lines = [json.dumps({"role": "user", "name": n, "content": t, "timestamp": at}) for n, t, at in said]
        workspace.import_upload("chat.jsonl", "\n".join(lines).encode(), scope)

    return imported


@pytest.mark.parametrize("carded", [[LISBON], [LISBON, PORTO]])
def test_an_update_leads_the_old_fact_on_a_card(engine, clock, scope, run, carded):
    for text in (LISBON, PORTO):
        engine.remember(text, scope=scope, tier="work", importance=0.8)
        if text in carded:
            clock.advance(timedelta(days=4))
            assert run("gc").created == 1

    turn = engine.ask("Where do I live?", scope=scope)

    assert [item.text for item in turn.trace.evidence] == [PORTO, LISBON]
    assert turn.text.index("Porto") < turn.text.index("Lisbon")


@pytest.mark.parametrize("summarised", [False, True])
def test_an_imported_update_leads(engine, scope, run, moved, summarised):
    moved()
    if summarised:
        assert run("summarize").created == 1

    reply = engine.ask("Where does Dana live?", scope=scope).text

    assert reply.index("Porto") < reply.index("Lisbon")


def test_someone_elses_move_updates_nothing(engine, scope, run, moved):
    moved("Omar")
    run("summarize")
    assert engine.recall("Where does Dana live?", scope=scope).evidence[0].quotes[0].text == LISBON


def test_what_was_kept_as_both_true_is_no_update(engine, workspace, scope, moved):
    moved()
    workspace.review.scan()
    workspace.review.reject(workspace.review.inbox(scope).proposals, scope)

    evidence = engine.recall("Where does Dana live?", scope=scope).evidence

    assert [item.candidate.score.currency for item in evidence] == [1, 1]
