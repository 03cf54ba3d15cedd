from datetime import timedelta

from memory import Engine

ALLERGY = "I have a severe peanut allergy."


def one_round(folder, clock):
    """Closing waits for the round that opening starts."""
    Engine.open(folder, clock=clock, upkeep=True).close()


def test_with_upkeep_a_library_keeps_an_allergy_past_its_lifetime(engine, folder, clock):
    engine.remember(ALLERGY)
    clock.advance(timedelta(days=91))
    assert not engine.recall("What am I allergic to?").evidence

    one_round(folder, clock)

    assert ALLERGY in engine.recall("What am I allergic to?").evidence[0].text


def test_a_learned_conversation_is_summarised(engine, folder, clock):
    said = ("We decided to hold the launch in Ghent.", "The hall takes 300 guests.")
    engine.learn([{"role": "user", "content": text} for text in said], conversation="launch")
    clock.advance(timedelta(minutes=5))

    one_round(folder, clock)

    assert [(card.conversation, "Ghent" in card.text) for card in engine.find(kinds="summary")] == [
        ("launch", True)
    ]
