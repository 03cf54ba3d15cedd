import json

import pytest

ANA = ["Ana lives in Porto.", "Ana works at the aquarium.", "Omar lives in Leeds."]


@pytest.fixture
def friends(engine, scope):
    for fact in ANA:
        engine.remember(fact, scope=scope, kind="fact")


def queries(query, *rewordings, needs=None):
    return json.dumps({"query": query, "rewordings": rewordings, "needs": needs})


def rewrite_requests(endpoint):
    return [
        json.loads(body["messages"][-1]["content"]) for body in endpoint.requests if not body.get("stream")
    ]


@pytest.mark.parametrize(
    ("follow_up", "fact"), [("Where does she work?", ANA[1]), ("What about Omar?", ANA[2])]
)
def test_a_follow_up_is_resolved_by_rule(engine, friends, scope, follow_up, fact):
    engine.ask("Where does Ana live?", scope=scope)

    turn = engine.ask(follow_up, scope=scope)

    assert turn.trace.evidence[0].text == fact
    assert fact in turn.text


def test_a_follow_up_is_not_answered_with_the_earlier_answer(engine, scope, set_gate):
    set_gate(unsure=0, answer=0)
    engine.ask("My dog is called Bori.", scope=scope)

    assert engine.ask("How old is he?", scope=scope).verdict == "search_more"
    assert engine.ask("What is he called?", scope=scope).verdict == "answer"


def test_a_pronoun_points_first_at_its_own_message(engine, friends, scope):
    engine.ask("Where does Omar live?", scope=scope)

    query = engine.ask("I had lunch with Ana. Where does she work?", scope=scope).trace.query

    assert "Ana" in query
    assert "Omar" not in query


def test_nothing_is_borrowed_by_a_whole_question_or_from_another_conversation(engine, friends, scope):
    engine.ask("Where does Ana live?", scope=scope)

    assert (
        engine.ask("Where does she work?", scope=scope, conversation="new").trace.query
        == "Where does she work?"
    )
    assert engine.ask("Where does Omar live?", scope=scope).trace.query == "Where does Omar live?"


def test_the_goal_widens_a_search_and_stands_in_for_a_missing_subject(engine, friends, scope):
    focus = {"goal": "Visit Ana", "subtask": "Book a train"}

    leaning = engine.ask("Where does she work?", scope=scope, **focus).trace
    whole = engine.ask("Where does Omar live?", scope=scope, **focus).trace

    assert leaning.query == "Visit Ana Book a train Where does she work?"
    assert whole.rewordings == ("Where does Omar live? Visit Ana Book a train",)


def test_a_follow_up_is_resolved_by_the_model_from_turns_and_focus(endpoint, engine, friends, scope):
    endpoint.reply("Ana lives in Porto [1].")
    engine.ask("Where does Ana live?", scope=scope)
    endpoint.reply(queries("Where does Ana work?"))
    endpoint.reply("At the aquarium [1].")

    turn = engine.ask(
        "Where does she work?", scope=scope, goal="Visit", subtask="Book", constraints="No flights"
    )

    [request] = rewrite_requests(endpoint)
    assert request["recent_turns"][0]["user"] == "Where does Ana live?"
    assert (request["goal"], request["subtask"], request["constraints"]) == ("Visit", "Book", ["No flights"])
    assert (turn.trace.query, turn.trace.evidence[0].text) == ("Where does Ana work?", ANA[1])


def test_an_unusable_rewrite_falls_back_on_the_rule_and_says_so(endpoint, engine, friends, scope):
    endpoint.reply("I would rather not.")

    trace = engine.ask("Where does she work?", scope=scope, goal="Ana").trace

    assert trace.query == "Ana Where does she work?"
    assert trace.degraded[0].startswith("Rewritten by rule.")


def test_the_gate_checks_the_kind_of_evidence_that_the_model_named(endpoint, engine, friends, scope):
    for _ in range(2):
        endpoint.reply(queries("Where does Ana work?", needs="decision"))
    endpoint.reply("I am not sure.")

    turn = engine.ask("Where does she work?", scope=scope, goal="Ana")

    assert turn.verdict == "search_more"
    assert "needs a decision" in turn.trace.gate.reason


def test_search_more_runs_once_with_new_words_and_a_wider_k(endpoint, engine, scope, set_gate):
    set_gate(unsure=0, answer=1)
    for number in range(12):
        engine.remember(f"Ferry number {number} is painted red.", scope=scope)
    question = "When does the ferry leave?"
    endpoint.reply(queries(question, "ferry timetable"))
    endpoint.reply("I am not sure.")

    turn = engine.ask(question, scope=scope)

    assert [request["already_tried"] for request in rewrite_requests(endpoint)] == [[question]]
    assert (turn.verdict, turn.trace.rewordings) == ("search_more", ("ferry timetable",))
    assert len(turn.trace.evidence) == 10
    assert "Say that you are unsure" in endpoint.prompts[-1][0]["content"]


def test_an_unsure_reply_leaves_out_evidence_that_is_not_close(engine, scope, set_gate):
    set_gate(unsure=0.25, answer=1)
    engine.remember("The ferry leaves at noon.", scope=scope)
    engine.remember("Omar grows leeks behind the shed.", scope=scope)

    turn = engine.ask("When does the ferry leave?", scope=scope)

    assert (turn.verdict, len(turn.trace.evidence)) == ("search_more", 2)
    assert "noon" in turn.text
    assert "leeks" not in turn.text


def test_when_still_unsure_the_three_closest_are_shown_and_not_renewed(engine, scope, set_gate):
    set_gate(unsure=0, answer=1)
    for number in range(5):
        engine.remember(f"Ferry number {number} is painted red.", scope=scope)

    turn = engine.ask("When does the ferry leave?", scope=scope)

    assert turn.text.startswith("I'm not sure")
    assert turn.text.count("•") == 3
    assert {memory.references for memory in engine.find(scope=scope)} == {0}
