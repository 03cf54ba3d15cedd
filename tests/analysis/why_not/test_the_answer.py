"""Why not? judges what the reply leads with, always has a next step, and says what else a fix changes."""

from dataclasses import replace
from datetime import timedelta

import pytest

from memory.core.check import Check
from memory.core.draft import Draft
from memory.core.record import Stance
from memory.retrieval.request import Request
from memory.services import Services

STANDUP, ROOM = "The team standup is at 9:30 on weekdays", "The team holds its standup in room 4"
HEATING, ROOF = (f"Who should I call about the {thing}?" for thing in ("heating", "roof"))


@pytest.fixture
def quoted_for(engine, scope):
    def ask(question):
        turn = engine.ask(question, scope=scope, conversation=question)
        return turn.citations[0].memory_id if turn.citations else None

    return ask


def test_evidence_that_the_reply_does_not_lead_with_is_not_the_answer(
    engine, scope, keep, why_not, quoted_for
):
    question = "Where is the team standup?"
    keep(STANDUP), keep(ROOM)
    first, second = engine.recall(question, scope=scope).evidence

    answer = why_not(question, second.memory_id)

    assert answer.stage == "ignored"
    assert f"the reply leads with “{first.text}”" in answer.explanation
    assert answer.fix.leads
    engine.apply(answer.fix.plan, scope=scope)
    assert quoted_for(question) == second.memory_id


@pytest.mark.parametrize(
    ("question", "right", "other"),
    [
        ("What does my wife do?", "My wife teaches chemistry at a college", "My wife drives a red Volvo"),
        ("What does my wife do?", "Sam is a nurse at the county hospital", "My wife drives a red Volvo"),
        (HEATING, "Piet services our boiler, on 555-0142", "The radiators were painted in May"),
        ("When is the bin collected?", "The rubbish goes out with the neighbours'", "I keep bees"),
        ("What is my blood type?", "My sister plays the cello", "I keep bees"),
    ],
)
def test_a_miss_always_has_a_next_step(engine, scope, keep, why_not, quoted_for, question, right, other):
    keep(other)
    expected = keep(right)

    answer = why_not(question, expected)

    if answer.fix and answer.fix.leads and not answer.fix.policy:
        engine.apply(answer.fix.plan, scope=scope)
        assert quoted_for(question) == expected
    else:
        assert answer.stage == "retrieved" or answer.fix or "Reword it" in answer.advice


@pytest.mark.parametrize(
    ("text", "stance", "read_as"),
    [
        ("My dog is called Bori.", Stance.SUPPOSED, "a supposition"),
        ("My dog is called Bori.", Stance.ASKED, "a question"),
        ('I wrote: "My dog is called Bori."', Stance.REPORTED, "someone else's"),
    ],
)
def test_what_was_not_read_as_a_statement_says_so_and_can_be_marked_as_one(
    workspace, scope, why_not, carry_out, text, stance, read_as
):
    question = "What is my dog called?"
    dog = workspace.writer.remember(Draft(text=text, stance=stance), scope).memory_id

    answer = why_not(question, dog)

    assert f"It was read as {read_as}" in answer.explanation
    assert answer.fix.description == "Mark it as a statement."
    carry_out(answer.fix, question)


def test_a_memory_about_something_else_says_so(keep, why_not, set_policy):
    set_policy(answer_support=1)

    answer = why_not("What is my dog called?", keep("My accountant is called Priya."))

    assert answer.stage == "gated"
    assert "does not name what the question is about" in answer.explanation


def test_an_outdated_value_names_the_newer_one_and_can_take_its_place(
    engine, scope, clock, keep, why_not, quoted_for
):
    question, newer = "How much is the rent?", "The rent went up to 1,350."
    older = keep("The rent is 1,200.")
    clock.advance(timedelta(days=1))
    keep(newer)

    answer = why_not(engine.ask(question, scope=scope).trace, older)

    assert answer.stage == "ignored"
    assert f"“{newer}”, said on 3 Mar 2026, was taken for a newer value" in answer.explanation
    engine.apply(answer.fix.plan, scope=scope)
    assert quoted_for(question) == older


def test_a_fix_says_which_declined_questions_and_checks_it_changes(
    workspace, engine, scope, keep, why_not, set_policy
):
    boiler, services = keep("Piet services the boiler and the radiators."), Services(workspace)
    alike = ["Who should I call about heating?", ROOF, "What is my blood type?"]
    checked = ["Who should I call about the tiles?", "Who do I call about the heating?"]
    checks = [Check(question=question, scope=scope, must_decline=True) for question in checked]
    unlogged = (
        services.retrieval.recall(Request(query=q), scope, log=False) for q in (HEATING, *alike, *checked)
    )
    set_policy(answer_support=max(0.5, *(trace.gate.support + 0.01 for trace in unlogged)))
    alone = why_not(HEATING, boiler)
    assert (alone.fix.tried_on, alone.fix.side_effects) == (0, ())
    assert "may change other answers" in alone.advice

    assert all(engine.recall(question, scope=scope).verdict != "answer" for question in alike)
    services.checks.save(checks, scope)

    answer = why_not(HEATING, boiler)

    engine.apply(answer.fix.plan, scope=scope)
    questions = [*alike, *checked]
    changed = {question for question in questions if engine.recall(question, scope=scope).lead}
    assert changed >= {alike[0], checks[1].question}
    assert answer.fix.tried_on == len(questions)
    assert {question for question in questions if f"“{question}”" in answer.advice} == changed
    assert f"The check “{checks[1].question}” would fail." in answer.advice


def test_a_refused_write_is_stored_with_its_own_scope_and_source(engine, scope, why_not):
    own, question = replace(scope, agent="scout", task="trip"), "When does the harbour office open?"
    engine.remember("The harbour office opens at 6:00.", scope=own, source_type="web", tags=["port"])

    answer = why_not(question, words="harbour")

    assert answer.fix.description == "Store it anyway, as web text, by the agent “scout” in the task “trip”."
    engine.apply(answer.fix.plan, scope=scope)
    (stored,) = engine.find(scope=scope)
    assert (stored.scope, stored.source.type, stored.factuality) == (own, "web", "quoted")
    assert stored.tags == ("port",)
    assert not engine.recall(question, scope=scope).evidence
