"""Messages read by a chat model, and conversations that another agent hands over."""

import pytest

from memory import MemloupeError
from tests.store.records import texts

SISTER = {"quote": "She lives in Ghent", "fact": "The user's sister Ottilie lives in Ghent."}


def user(text):
    return {"role": "user", "content": text}


def test_a_models_wording_finds_the_memory_and_the_persons_words_are_the_evidence(endpoint, engine, scope):
    endpoint.reading({"facts": [SISTER]})
    engine.learn("She lives in Ghent", scope=scope)

    [item] = engine.recall("Ottilie", scope=scope).evidence

    assert (item.text, item.memory.wordings) == ("She lives in Ghent", (SISTER["fact"],))
    assert (item.candidate.keyword.rank, item.candidate.signals.coverage) == (1, 0)


def test_a_fact_with_no_quote_from_the_sentence_is_dropped(endpoint, engine, scope):
    endpoint.reading({"facts": [{"quote": "I own a yacht", "fact": "The user owns a yacht."}]})

    engine.learn("I like the sea", scope=scope)

    assert [(memory.text, memory.wordings) for memory in engine.find(scope=scope)] == [("I like the sea", ())]


@pytest.mark.parametrize("entry", [{"act": "small_talk"}, {"act": "asks"}, {"kind": "note"}])
def test_a_model_cannot_drop_a_statement_or_shorten_its_life(endpoint, engine, scope, entry):
    endpoint.reading(entry)

    engine.learn("I finished chemo", scope=scope)

    assert [(memory.text, memory.tier) for memory in engine.find(scope=scope)] == [
        ("I finished chemo", "long")
    ]


def test_a_model_alone_cannot_have_something_forgotten(endpoint, engine, scope):
    engine.remember("My address is 12 Elm Street", scope=scope)
    endpoint.reading({"act": "forget"})

    turn = engine.ask("My address should slip your mind", scope=scope)

    assert (len(turn.forgettings[0].choices), engine.stats(scope=scope).live) == (1, 1)


def test_the_rules_reading_stands_when_the_model_fails(endpoint, engine, scope):
    endpoint.fail_reading(500, "Down")
    endpoint.reply("Noted.")

    turn = engine.ask("I live in Graz", scope=scope)

    assert turn.reading.problem.startswith("Read by rule only.")
    assert texts(engine.find(scope=scope)) == ["I live in Graz"]


def test_what_is_not_to_be_kept_is_not_sent_to_be_read(endpoint, engine, scope):
    engine.ask("Don't save this, but I have lupus", scope=scope)
    assert "lupus" not in str((endpoint.read, endpoint.requests))


def test_a_growing_conversation_stores_only_what_is_new(engine, scope):
    said = [user("I'm allergic to peanuts"), {"role": "assistant", "content": "Noted. You own a yacht."}]
    first = engine.learn(said, scope=scope, conversation="ticket")
    said += [user("Oh and shellfish too"), user("What can I eat?")]

    second, third = (engine.learn(said, scope=scope, conversation="ticket") for _ in range(2))

    assert [[w.outcome for w in learned.written] for learned in (first, second, third)] == [
        ["stored"],
        ["stored"],
        [],
    ]
    assert [(memory.text, memory.context) for memory in engine.find(scope=scope)] == [
        ("Oh and shellfish too", "I'm allergic to peanuts"),
        ("I'm allergic to peanuts", None),
    ]


def test_sending_a_conversation_again_does_not_bring_back_what_was_forgotten(engine, scope):
    said = [user("My address is 12 Elm Street"), user("Forget my address")]
    for _ in range(2):
        engine.learn(said, scope=scope, conversation="ticket")
        assert engine.find(scope=scope) == ()


@pytest.mark.parametrize("messages", [[{"content": "No role"}], [7], {"role": "user"}])
def test_messages_of_another_shape_are_refused(engine, scope, messages):
    with pytest.raises(MemloupeError, match="role"):
        engine.learn(messages, scope=scope)
