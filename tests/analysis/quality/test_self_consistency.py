import pytest

from memory.answering.citations import leading_claim
from memory.answering.entailment import give_one_answer
from memory.core.metrics import Metric

DOG, ABOUT_THE_DOG = "My dog is called Bori.", "What is my dog called?"


def test_further_answers_are_compared_with_the_reply(endpoint, engine, scope, set_policy, totals, folder):
    memory_id = engine.remember(DOG, scope=scope).memory_id
    set_policy(answer_samples=4)
    for reply in ("Your dog is called Bori [1].", "Bori [1].", "Your dog is called Max [1]."):
        endpoint.reply(reply)
    endpoint.fail(500, "Down")
    heard = []

    turn = engine.ask(ABOUT_THE_DOG, scope=scope, on_text=heard.append)

    assert turn.text == "".join(heard) == "Your dog is called Bori [1]."
    assert endpoint.prompts == [endpoint.prompts[0]] * 4
    assert {other.agrees for other in turn.other_answers} == {True, False, None}
    assert (turn.agreement, totals().share(Metric.SELF_CONSISTENCY)) == (0.5, (1, 2))
    assert engine.get(memory_id, scope=scope).references == 1
    engine.erase(memory_id, scope=scope)
    assert not [file for file in folder.glob("*.db*") if b"Bori" in file.read_bytes()]


def test_only_an_answer_by_the_model_is_sampled(endpoint, engine, scope, set_policy):
    engine.remember(DOG, scope=scope)
    set_policy(answer_samples=3)
    endpoint.reply("Hello!")
    endpoint.fail(500, "Down")

    turns = [engine.ask(message, scope=scope) for message in ("hello", ABOUT_THE_DOG)]

    assert [turn.agreement for turn in turns] == [None, None]
    assert len(endpoint.requests) == 2


@pytest.mark.parametrize(
    ("question", "first", "second", "agree"),
    [
        ("Where do I live?", "You live in Porto [1].", "Sure! Porto. [1] Earlier it was Lisbon [2].", True),
        ("Where do I live?", "You live in Lisbon [2].", "You live in Porto [1]. It was Lisbon [2].", False),
        ("What colour is my bike?", "Your bike is green [1].", "It is green, as you told me [1].", True),
        ("What colour is my bike?", "Your bike is green [1].", "Your bike is red [1].", False),
        ("How many cats do I have?", "You have two cats [1].", "You have 2 cats [1].", True),
        ("How many cats do I have?", "You have two cats [1].", "You have three cats [1].", False),
        ("Do I like jazz?", "Yes, you like jazz [1].", "No, you don't like jazz [1].", False),
        ("Where do I live?", "You live in Porto [1].", "I do not know.", False),
        ("나 어디 살아?", "부산에 살고 계세요 [1].", "부산에 사세요 [1].", True),
        ("나 어디 살아?", "부산에 살고 계세요 [1].", "서울에 살고 계세요 [1].", False),
    ],
)
def test_two_answers_agree_if_they_add_the_same_to_the_question(question, first, second, agree):
    first, second = leading_claim(first), leading_claim(second)

    assert give_one_answer(first, second, question) is give_one_answer(second, first, question) is agree
