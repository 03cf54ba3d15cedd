import json
from datetime import timedelta

import pytest

from memory import Scope
from memory.analysis.quality.impact import impact_of, sizes_around
from memory.lifecycle.manual.amend import amended
from memory.retrieval.request import Request

TORTOISE = "I adopted a tortoise called Biscuit from the shelter in Faro on 3 May."
ASIDE = "The umbrella stand is a bit wobbly."
QUESTIONS = ("What is the tortoise called?", "Is the umbrella stand wobbly?")


@pytest.fixture
def impact(workspace):
    return lambda plan: impact_of(plan, workspace.store, workspace.retriever, workspace.embedding)


@pytest.fixture
def chatted(engine, scope, tmp_path):
    """A conversation too long for its card, with one line that the card keeps and one that it drops."""
    trips = [f"I flew to {city} with Marta in {2010 + n} for {n + 2} weeks." for n, city in enumerate(CITIES)]
    lines = [json.dumps({"role": "user", "name": "Ines", "content": t}) for t in (TORTOISE, *trips, ASIDE)]
    (tmp_path / "chat.jsonl").write_text("\n".join(lines))
    engine.import_file(tmp_path / "chat.jsonl", scope=scope)
    for question in QUESTIONS:
        assert engine.ask(question, scope=scope).verdict == "answer"


CITIES = ["Oslo", "Lima", "Cairo", "Hanoi", "Quito", "Perth", "Tunis", "Riga", "Osaka", "Accra", "Sofia"]


def ranking(trace):
    return trace.verdict, [(item.memory_id, item.text, round(item.score, 4)) for item in trace.evidence]


@pytest.mark.usefixtures("chatted")
def test_a_recall_that_assumes_a_plan_is_the_recall_after_applying_it(engine, workspace, scope):
    plan = engine.plan("summarize", scope=scope)
    today = [ranking(engine.recall(question, scope=scope)) for question in QUESTIONS]

    with workspace.retriever.assuming(plan, workspace.embedding.vectors(plan.created)) as recall:
        foreseen = [ranking(recall(Request(query=question), scope)) for question in QUESTIONS]
        meanwhile = [ranking(engine.recall(question, scope=scope)) for question in QUESTIONS]
    afterwards = [ranking(engine.recall(question, scope=scope)) for question in QUESTIONS]
    _, foreseen_size = sizes_around(plan, workspace.store)
    engine.apply(plan, scope=scope)

    assert today == meanwhile == afterwards != foreseen
    assert foreseen == [ranking(engine.recall(question, scope=scope)) for question in QUESTIONS]
    assert foreseen_size == engine.stats(scope=scope)


@pytest.mark.usefixtures("chatted")
def test_the_preview_names_the_question_that_a_summary_would_lose_and_pinning_saves_it(engine, scope, impact):
    plan = engine.plan("summarize", scope=scope)

    found = impact(plan)

    assert len(found.checks) == 2
    (loss,) = found.losses
    (lost,) = loss.result.missing
    assert (loss.result.check.question, lost.text, loss.lost_already) == (QUESTIONS[1], ASIDE, False)

    safer = amended(plan, pinned=[lost.memory_id])
    assert impact(safer).losses == ()
    engine.apply(safer, scope=scope)
    assert engine.ask(QUESTIONS[1], scope=scope).verdict == "answer"
    assert engine.get(lost.memory_id, scope=scope).pinned


def test_gc_warns_of_an_answer_whose_expired_evidence_it_would_throw_away(engine, scope, clock, impact):
    engine.remember("The gate code is 4471", scope=scope, tier="short", importance=0.3)
    engine.remember("My bicycle is green", scope=scope)
    for question in (
        "What is the gate code?",
        "what is the gate code?",
        "What colour is my bicycle?",
        "hello",
    ):
        engine.ask(question, scope=scope)
    clock.advance(timedelta(days=1))

    found = impact(engine.plan("gc", scope=scope))

    assert len(found.checks) == 2
    assert [(loss.result.check.question, loss.lost_already) for loss in found.losses] == [
        ("what is the gate code?", True)
    ]


def test_another_users_questions_are_not_checked(engine, scope, clock, impact):
    other = Scope(tenant=scope.tenant, user="omar")
    for whose in (scope, other):
        engine.remember("The gate code is 4471", scope=whose, tier="short", importance=0.3)
    engine.ask("What is the gate code?", scope=other)
    clock.advance(timedelta(days=1))

    assert impact(engine.plan("gc", scope=scope)).checks == ()
    assert len(impact(engine.plan("gc", scope=other)).checks) == 1
