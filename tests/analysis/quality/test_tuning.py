from dataclasses import replace
from datetime import timedelta

import pytest

from memory import MemloupeError, Scope
from memory.core.check import Check, Expected
from memory.services import Services

THINGS = [
    "boiler",
    "kettle",
    "bicycle",
    "piano",
    "garden",
    "ladder",
    "printer",
    "fridge",
    "camera",
    "guitar",
    "lantern",
    "mirror",
    "carpet",
    "trailer",
    "freezer",
    "hammock",
    "scooter",
    "telescope",
    "aquarium",
    "chimney",
]


@pytest.fixture
def evaluation(workspace):
    return Services(workspace).evaluation


@pytest.fixture
def checks(engine, clock):
    """Each user's answer is old, and a newer memory mentions the same thing without answering."""
    checks, long_ago = [], clock.now() - timedelta(days=3000)
    for thing in THINGS:
        scope = Scope(user=thing)
        engine.remember(f"The {thing} was sold by the dealer Okoro.", scope=scope, occurred_at=long_ago)
        engine.remember(f"I cleaned the {thing}.", scope=scope)
        checks.append(
            Check(question=f"Which dealer sold the {thing}?", scope=scope, must=(Expected("Okoro"),))
        )
    engine.set_policy(k=1)
    return checks


def test_a_harmful_weight_is_found_and_the_gain_is_measured_on_other_checks(
    evaluation, checks, engine, workspace, monkeypatch
):
    engine.set_policy(freshness_weight=1)
    model, embedded, progress = workspace.models.embedder().model, [], []
    embed = model.embed
    monkeypatch.setattr(model, "embed", lambda texts: embedded.extend(texts) or embed(texts))

    found = evaluation.suggest_policy(checks, progress.append)

    assert found.changes["freshness_weight"] < 1
    assert (found.searched_on, len(found.after.outcomes), found.broken) == (10, 10, 0)
    assert found.after.passed - found.before.passed == found.fixed >= 5
    assert found.chance == 0.5**found.fixed
    assert not found.gate_searched
    assert engine.policy()["freshness_weight"] == 1
    assert len(embedded) == len(set(embedded))
    assert progress == sorted(progress)
    assert 0.8 < progress[-1] < 1

    within_noise = replace(found, after=replace(found.after, outcomes=found.after.outcomes[:4]))
    assert within_noise.changes == {}
    assert "within noise" in within_noise.summary


def test_it_needs_enough_checks_and_can_be_stopped(evaluation, scope):
    checks = [Check(question=f"Where is the {thing}?", scope=scope, must_decline=True) for thing in THINGS]

    def stop(done):
        if done > 0.01:
            raise MemloupeError("Stopped")

    with pytest.raises(MemloupeError, match="Add 1 more"):
        evaluation.suggest_policy([*checks[1:], checks[1]])
    with pytest.raises(MemloupeError, match="Stopped"):
        evaluation.suggest_policy(checks, stop)
