import json
from dataclasses import replace

import pytest

from memory import MemloupeError, Scope
from memory.analysis.quality.check_file import checks_as_json, read_checks
from memory.core.check_run import compare_runs
from memory.integrations.function import watch
from memory.services import Services

ANA, BO = Scope(tenant="shop", user="ana"), Scope(tenant="shop", user="bo")
TABLE = """\ufeffQuestion,User,Must retrieve,must_say,must_decline
Where do I live?,,Porto,Porto,
"What is my dog called, again?",bo,Bori|beagle,,
When does my passport expire?,bo,,,yes
"""


@pytest.fixture
def evaluation(workspace, engine):
    engine.remember("I live in Porto.", scope=ANA)
    engine.remember("My dog is called Bori.", scope=BO)
    return Services(workspace).evaluation


@pytest.fixture
def checks():
    return read_checks(TABLE.encode(), "checks.csv", ANA)


def test_a_table_and_json_hold_the_same_checks(checks):
    as_json = json.loads(checks_as_json(checks))
    for entry in as_json["checks"][1:]:
        entry["user"] = "bo"

    assert [check.scope for check in checks] == [ANA, BO, BO]
    assert read_checks(json.dumps(as_json).encode(), "checks.json", ANA) == checks


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (b"", "has no checks"),
        (b"question,must_retreive\nA?,b", "cannot have the column 'must_retreive'"),
        (b"question,must_say\nA, or B?,b", "row 2 has too many cells"),
        (b"question;must_say\nA?;b||c", "check 1: A text is empty"),
        (b"question\nA?", "could never fail"),
        (b"question\n\xff", "UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, said):
    with pytest.raises(MemloupeError, match=said):
        read_checks(table, "checks.csv", ANA)


def test_a_run_is_measured_and_kept_with_its_policy(evaluation, checks, engine, workspace, clock):
    engine.set_policy(k=3)

    run = evaluation.evaluate(checks, ANA, name="first")

    assert (run.passed, run.recall, run.mrr, run.answered, run.declined) == (2, 0.75, 1, 1, 1)
    assert (run.k, run.policy) == (3, {"k": 3})
    assert evaluation.runs(BO) == [run]
    assert evaluation.runs(Scope(tenant="bank")) == []
    ranked = Services(workspace).users.ranked(ANA, clock.now())
    assert [(user.user, user.failing_checks, user.questions) for user in ranked] == [
        ("bo", 1, 0),
        ("ana", 0, 0),
    ]


def test_two_runs_are_compared_question_by_question(evaluation, checks, engine):
    before = evaluation.evaluate(checks[:2], ANA, name="before")
    engine.remember("My dog is a beagle.", scope=BO)
    engine.forget(engine.find(scope=ANA)[0].id, scope=ANA)

    pairs = compare_runs(before, evaluation.evaluate(checks, ANA, name="after"))

    assert [(pair.change, pair.latest.question[:8]) for pair in pairs] == [
        ("broken", "Where do"),
        ("fixed", "What is "),
        ("new", "When doe"),
    ]


def test_the_words_are_sought_in_the_chat_models_reply(endpoint, evaluation, checks, workspace):
    endpoint.reply("You live in Lisbon. [1]")

    (outcome,) = evaluation.evaluate(checks[:1], ANA, name="run").outcomes

    assert outcome.failures == ("The reply does not say “Porto”.",)
    assert Services(workspace).chat.conversations(ANA) == []


def test_checks_meet_a_watched_retriever_with_the_arguments_that_its_app_uses(evaluation, checks, engine):
    def search(query, user_id, k=5):
        return ["Likes tea", "Lives in Porto"][:k] if user_id == "ana" else []

    watched = watch(search, engine, tenant="shop")
    by_default = evaluation.evaluate(checks, ANA, name="a", retriever=watched.watcher.retriever)
    watched("Anything?", "ana", k=1)
    as_called = evaluation.evaluate(checks, ANA, name="b", retriever=watched.watcher.retriever)

    assert [(o.passed, o.rank) for o in by_default.outcomes] == [(True, 2), (False, None), (True, None)]
    assert (as_called.retriever, as_called.outcomes[0].passed) == ("search", False)


def test_erase_reaches_runs_and_spares_other_users(evaluation, checks, engine):
    evaluation.evaluate([replace(checks[0], must_say=("Lisbon",)), *checks[1:]], ANA, name="run")

    engine.erase(engine.find(scope=BO)[0].id, scope=BO)
    assert {outcome.user for outcome in evaluation.runs(ANA)[0].outcomes} == {"ana"}
    engine.erase(scope=ANA, everything=True)
    assert evaluation.runs(ANA) == []
