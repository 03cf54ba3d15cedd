"""Summary cards as evidence."""

from datetime import timedelta

import pytest

CHAT = [
    ("Dana", "I adopted a greyhound called Comet in January."),
    ("Omar", "I started a job at the Halvorsen shipyard on 3 February."),
    ("Dana", "My sister Ines is getting married in Seville in October."),
    ("Omar", "I bought a second-hand Yamaha piano for 900 euros."),
]
QUESTION = "Which piano did Omar buy?"


@pytest.fixture
def summarised(any_engine, clock, scope, import_chat):
    import_chat(any_engine, CHAT)
    any_engine.apply(any_engine.plan("summarize", scope=scope), scope=scope)
    clock.advance(timedelta(minutes=1))
    any_engine.apply(any_engine.plan("gc", scope=scope), scope=scope)
    assert {memory.kind for memory in any_engine.find(scope=scope)} == {"summary"}
    return any_engine


def test_a_card_answers_with_its_matching_item_once_the_originals_are_gone(summarised, scope):
    trace = summarised.recall(QUESTION, scope=scope)

    quote = trace.evidence[0].quotes[0]
    assert (trace.verdict, quote.speaker, quote.text) == ("answer", *CHAT[3])
    assert "Seville" not in trace.evidence[0].text
    # Omar and the greyhound are both on the card, but not in one item.
    assert summarised.recall("What is Omar's dog called?", scope=scope).verdict != "answer"
    assert summarised.recall("What is my dog called?", scope=scope).verdict != "answer"


def test_a_card_does_not_repeat_its_live_originals(engine, scope, import_chat):
    import_chat(engine, CHAT)
    originals = engine.find(scope=scope)
    engine.apply(engine.plan("summarize", scope=scope), scope=scope)
    for memory in originals:
        engine.update(memory.id, scope=scope, pinned=True)

    trace = engine.recall(QUESTION, scope=scope)

    assert trace.evidence[0].text == CHAT[3][1]
    assert [c.fate for c in trace.candidates if trace.memories[c.memory_id].card] == ["repeats"]


def test_a_card_speaks_only_for_the_originals_that_are_gone(engine, clock, scope, import_chat):
    import_chat(engine, CHAT)
    (piano,) = (memory for memory in engine.find(scope=scope) if "piano" in memory.text)
    engine.apply(engine.plan("summarize", scope=scope), scope=scope)
    engine.update(piano.id, scope=scope, pinned=True)
    clock.advance(timedelta(minutes=1))

    evidence = engine.recall(QUESTION, scope=scope).evidence

    assert (
        [item.memory_id for item in evidence if "piano" in item.text] == [evidence[0].memory_id] == [piano.id]
    )
    assert "Comet" in engine.recall("What is Dana's greyhound called?", scope=scope).evidence[0].text


def test_a_card_gives_what_the_speaker_went_on_to_say(engine, scope):
    told = ["I went to the auction in Ghent.", "I came home with a Yamaha piano.", "I sold my kayak to Ines."]
    for speaker, text in zip(("Omar", "Omar", "Dana"), told, strict=True):
        engine.remember(text, scope=scope, tier="short", speaker=speaker)
    engine.apply(engine.plan("summarize", scope=scope), scope=scope)

    [evidence] = engine.recall("What did Omar get at the auction in Ghent?", scope=scope).evidence

    assert [quote.text for quote in evidence.quotes] == told[:1]
    assert evidence.text.splitlines() == [f"Omar: {text}" for text in told[:2]]
