from datetime import timedelta

import pytest
from sqlalchemy import select

from memory import MemloupeError, Scope
from memory.services import Services
from memory.store.database.schema import pairs

POLICY = "Refunds are paid within 14 days."
QUESTION = "Within how many days are refunds paid?"
OMAR = Scope(tenant="acme", user="omar", agent="desk", task="ticket")


@pytest.fixture
def policy(engine, scope):
    return engine.remember(POLICY, scope=scope, shared=True).memory_id


def test_every_user_of_the_tenant_recalls_it_and_no_other_tenant(engine, workspace, policy):
    engine.remember("My refund for the kettle was paid in May.", scope=OMAR)
    trace = engine.recall(QUESTION, scope=OMAR)

    assert trace.verdict == "answer"
    assert [item.memory.shared for item in trace.evidence] == [True, False]
    assert Services(workspace).traces.get(trace.id, OMAR).evidence[0].text == POLICY
    assert engine.get(policy, scope=OMAR).text == POLICY
    assert engine.recall(QUESTION, scope=Scope(tenant="globex", user="omar")).candidates == ()
    with pytest.raises(MemloupeError, match="No memory has the id"):
        engine.get(policy, scope=Scope(tenant="globex", user="omar"))


def test_a_user_cannot_change_it_and_erasing_them_leaves_it(engine, scope, policy):
    for change in (
        lambda: engine.update(policy, text="Refunds are paid at once.", scope=scope),
        lambda: engine.forget(policy, scope=scope),
        lambda: engine.remember("Refunds are paid at once.", supersedes=policy, scope=scope),
        lambda: engine.erase(policy, scope=scope),
    ):
        with pytest.raises(MemloupeError):
            change()
    assert not any(
        f.memory_ids or f.choices for f in engine.ask("Forget the refunds.", scope=scope).forgettings
    )
    engine.ask("Actually, refunds are now paid within 2 days.", scope=scope)
    evidence = engine.ask(QUESTION, scope=scope).trace.evidence
    assert not any(item.candidate.rivals or item.memory.conflicts_with for item in evidence)
    engine.erase(scope=scope, everything=True)

    assert [memory.text for memory in engine.find(scope=scope.shared)] == [POLICY]
    assert engine.forget(policy, scope=scope.shared).changed == 1
    assert "may still quote it" in engine.erase(policy, scope=scope.shared).pending[-1]


def test_review_never_pairs_it_with_a_users_copy(engine, workspace, scope, policy):
    engine.remember(POLICY, scope=scope, factuality="quoted")
    workspace.review.scan()

    with workspace.store.read() as tx:
        assert tx.connection.execute(select(pairs)).all() == []


def test_citing_it_renews_it(engine, clock, policy):
    for _ in range(2):
        clock.advance(timedelta(days=60))
        assert engine.ask(QUESTION, scope=OMAR).citations[0].memory_id == policy


def test_a_folder_is_shared_and_why_not_offers_no_change_to_it(engine, scope, tmp_path):
    (tmp_path / "help").mkdir()
    (tmp_path / "help" / "refunds.md").write_text(POLICY)
    engine.import_file(tmp_path / "help", scope=scope, shared=True)
    assert engine.why_not(QUESTION, words="refunds", scope=OMAR).stage == "retrieved"

    engine.forget(engine.find(scope=scope.shared)[0].id, scope=scope.shared)
    answer = engine.why_not(QUESTION, words="refunds", scope=OMAR)

    assert (answer.stage, answer.fix) == ("trashed", None)
    assert "It is shared" in answer.advice
