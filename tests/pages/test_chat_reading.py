"""How the Chat page shows what was made of a message, and lets a person put it right."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from memory import ManualClock, Scope, Status
from memory.core.reading import Reading

WRITTEN, TRANSCRIPT = '.st-key-inspector tab[title="Written"]', ".st-key-transcript"


@pytest.fixture
def clock():
    return ManualClock(datetime.now(UTC) - timedelta(hours=3))


def chip(tab, label):
    return tab.one(f'{WRITTEN} .chip:-soup-contains("{label}")')


def test_each_sentence_is_shown_as_it_was_read_and_one_click_overrules_it(visit, engine):
    tab = visit("?workspace=own")
    tab.say("If I lived in Oslo I would ski to work. My dog is called Bori.")
    supposed, told = tab.texts(".sentence")
    assert "a supposition by the rules." in supposed
    assert "a fact by the rules." in told

    tab.click(chip(tab, "a fact"))

    assert "a fact by you." in tab.texts(".sentence")[0]
    assert [memory.stance for memory in engine.find()] == ["stated", "stated"]
    tab.click(chip(tab, "small talk"))
    assert [memory.text for memory in engine.find()] == ["My dog is called Bori."]


def test_a_models_reading_its_failure_and_its_tokens_are_shown(endpoint, visit):
    facts = [{"quote": "My dog is called Bori", "fact": "The user's dog is Bori."}]
    endpoint.reading({"facts": facts}, usage=(900, 40))
    endpoint.reply("Noted.", usage=(600, 2))
    tab = visit("?workspace=own")

    tab.say("My dog is called Bori")
    assert "by the chat model" in tab.text(WRITTEN)
    assert "Also found by: “The user's dog is Bori.”" in tab.text(WRITTEN)
    assert "2 calls: 1,500 tokens in, 42 out" in tab.text(".st-key-inspector")

    endpoint.fail_reading(500, "The server fell over")
    endpoint.reply("Noted.")
    tab.say("The boiler is in the cellar")
    assert "The server fell over" in tab.text(WRITTEN)
    assert "tokens not reported" in tab.text(".st-key-inspector")


def test_what_was_forgotten_is_brought_back_or_erased(visit, engine):
    tab = visit("?workspace=own")
    tab.say("My locker is number 4471")
    tab.say("Please forget that")

    tab.press("Undo", tab.replies[-1])
    assert (engine.stats().live, "restored" in tab.replies[-1].get_text()) == (1, True)

    tab.say("Forget my locker number")
    tab.press("Erase", tab.replies[-1])
    tab.press("Erase 1 memory for good", "dialog")
    assert not engine.find(statuses=list(Status))
    tab.click(tab.one(".said"))
    assert b"4471" not in tab.source


def test_when_it_asks_which_to_forget_a_click_answers(visit, engine):
    for text in ("My brother plays the tuba.", "My brother is a vet in Ghent."):
        engine.remember(text)
    tab = visit("?workspace=own")
    tab.say("Forget about my brother")

    tab.click(tab.one('.choices [title*="tuba"]'))

    assert [memory.text for memory in engine.find()] == ["My brother is a vet in Ghent."]
    assert not tab.all(".choices")


def test_an_answer_marks_the_earlier_value_and_offers_to_replace_it(visit, engine, clock):
    for level in (3, 5, 7):
        clock.advance(timedelta(minutes=30))
        engine.remember(f"I parked on level {level}.", tier="long")
    tab = visit("?workspace=own")

    assert "Does “I parked on level 7.” replace" in tab.say("Which level did I park on?")
    assert tab.texts(".st-key-inspector .badge").count("earlier") == 2
    tab.press("Replace", TRANSCRIPT)
    assert [memory.text for memory in engine.find()] == ["I parked on level 7."]
    tab.press("Undo")
    assert engine.stats().live == 3

    tab.press("Keep both", TRANSCRIPT)
    assert "replace" not in tab.text(TRANSCRIPT)


def test_evidence_has_its_best_sentence_marked(visit, engine):
    engine.remember("We spent the weekend clearing out the garage. The spare key is under the red flowerpot.")
    tab = visit("?workspace=own")

    tab.say("Where is the spare key?")

    assert tab.texts(".st-key-inspector .best") == ["The spare key is under the red flowerpot."]
    assert "None" not in tab.text(".st-key-inspector")


def test_learned_withheld_and_old_turns_each_say_what_they_are(visit, engine, workspace):
    old = engine.ask("The boiler is in the cellar")
    with workspace.store.write() as tx:
        tx.turns(Scope()).save(replace(old, reading=Reading()))
    engine.ask("Please do not save this, but I was diagnosed with lupus")
    engine.learn("My dog is called Bori")
    tab = visit("?workspace=own")

    assert "Learned through Python, with no reply." in tab.replies[-1].get_text()
    assert "a fact by the rules" in tab.text(WRITTEN)
    tab.click(tab.all(".said")[1])
    assert tab.texts(".said")[1] == "Not kept, as you asked"
    assert ("in no memory or log" in tab.text(WRITTEN), tab.all(f"{WRITTEN} .chip")) == (True, [])
    tab.click(tab.all(".said")[0])
    assert "No reading was recorded" in tab.text(WRITTEN)
    assert "The boiler is in the cellar" in tab.text(WRITTEN)
