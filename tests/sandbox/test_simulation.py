"""Replaying a conversation under a policy, and with forgetting off."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from memory import MemloupeError
from memory.sandbox import simulation
from memory.sandbox.simulation import demo_script, imported_files, imported_script, simulate
from memory.sandbox.story import DEMOS
from memory.services import Services
from tests.conftest import START

FILE = "walks.jsonl"
DAYS, A_DAY = 3, 14


def message(day, n):
    return {
        "role": "user",
        "name": ("Dana", "Omar")[n % 2],
        "content": f"I photographed heron h{day}x{n} beside pond p{day}x{n}. It was all rather nice, really.",
        "timestamp": (START - timedelta(days=10 - day, seconds=-n)).isoformat(),
    }


def change_policy(workspace, **values):
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(**values))


@pytest.fixture
def script(workspace, scope):
    log = "\n".join(json.dumps(message(day, n)) for day in range(DAYS) for n in range(A_DAY))
    workspace.import_upload(FILE, log.encode(), scope)
    return imported_script(workspace, scope, FILE)


def test_forgetting_saves_tokens_and_costs_answers(workspace, scope, script):
    result = simulate(script, workspace)

    kept, whole = result.under_policy[-1], result.forgetting_off[-1]
    assert (whole.tokens, whole.answerable) == (Services(workspace).memories.stats(scope).tokens, 1)
    assert 0 < kept.tokens < 0.35 * whole.tokens
    assert 0.3 < kept.answerable < 1
    assert (result.under_policy[0].at, kept.at) == (
        script.steps[0].at,
        script.steps[-1].at + timedelta(days=1),
    )


def test_it_follows_the_workspaces_policy(workspace, script):
    change_policy(workspace, long_lifetime=timedelta(hours=1))
    result = simulate(script, workspace)
    assert (result.under_policy[-1].tokens, result.under_policy[-1].answerable) == (0, 0)
    assert result.forgetting_off[-1].answerable == 1


def test_it_asks_no_model_and_leaves_the_store_alone(endpoint, workspace, engine, scope, script):
    change_policy(workspace, model_importance=True)
    before, shares = engine.find(scope=scope), []

    simulate(script, workspace, shares.append)

    assert (endpoint.requests, engine.find(scope=scope)) == ([], before)
    assert (shares == sorted(shares), shares[-1]) == (True, 1)


@pytest.mark.parametrize("language", DEMOS)
def test_a_demo_is_replayed_and_loses_nothing_with_forgetting_off(workspace, language):
    result = simulate(demo_script(language, START), workspace)
    assert result.forgetting_off[-1].answerable > 0.85
    assert 0.5 < result.under_policy[-1].answerable < result.forgetting_off[-1].answerable


def test_only_this_users_timestamped_chats_are_offered(workspace, engine, scope, script):
    workspace.import_upload("undated.jsonl", b'{"role": "user", "content": "I keep bees in Oslo."}', scope)
    workspace.import_upload("notes.md", b"# Bees\n\nThe hive has 9 frames.", scope)
    for job in ("summarize", "gc"):
        engine.apply(engine.plan(job, scope=scope), scope=scope)

    assert imported_files(workspace, scope) == {FILE: DAYS * A_DAY}
    with pytest.raises(MemloupeError, match="Import a timestamped chat"):
        imported_script(workspace, replace(scope, user="omar"), FILE)


def test_a_long_file_is_cut_to_its_first_messages(workspace, scope, script, monkeypatch):
    monkeypatch.setattr(simulation, "MOST_MESSAGES", 5)
    assert [s.text for s in imported_script(workspace, scope, FILE).steps] == [
        s.text for s in script.steps[:5]
    ]
