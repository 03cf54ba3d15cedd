import json
from datetime import UTC, datetime, timedelta

from memory import Engine, ManualClock

DOG, ABOUT_THE_DOG = "My dog is called Bori, <b>for</b> $5 or $6 ![x](/x.png)", "What is my dog called?"
UNKNOWN = "When does my passport expire?"


def fill(folder, endpoint):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=3))
    with Engine.open(folder, clock=clock, models="light") as engine:
        engine.remember(DOG)
        for reply in ("Your dog is called Bori [1].", "Your dog is called Max [1]."):
            endpoint.reply(reply)
            engine.ask(ABOUT_THE_DOG)
            clock.advance(timedelta(days=1))
        engine.ask(UNKNOWN)


def test_answers_are_measured_and_a_judges_quotes_are_checked(endpoint, visit, folder):
    fill(folder, endpoint)
    tab = visit("quality?workspace=own")

    assert tab.figure("grounded") == "50%"

    tab.open_tab("Judge")
    for quote in ("My dog is called Max.", DOG):
        endpoint.reply(json.dumps({"rulings": [{"sentence": 1, "supported": True, "quote": quote}]}))
    tab.press("Judge 2 answers")
    misquoted, supported = tab.texts(".ruling")
    assert "misquoted" in misquoted
    assert DOG in supported


def test_checks_are_saved_run_imported_and_guard_the_policy(endpoint, visit, folder):
    fill(folder, endpoint)
    tab = visit("quality?workspace=own&tab=Checks")

    for question in (ABOUT_THE_DOG, UNKNOWN):
        tab.fill("A question to turn into a check", question)
        tab.press("New check")
        assert question in tab.text("dialog")
        tab.press("Save the check", "dialog")
        assert question in tab.text(".check")
    tab.press("Run the checks")
    assert tab.texts(".check .badge") == ["passes", "passes"]
    declines, retrieves = tab.texts(".demands")
    assert "must decline" in declines
    assert DOG in retrieves

    exported = json.loads(tab.download("Export"))
    exported["checks"][0]["must_not_retrieve"] = ["Bori"]
    tab.upload({"checks.json": json.dumps(exported).encode()}, "main")
    assert "Imported 2 checks." in tab.notices
    tab.press("Run the checks")
    assert tab.texts(".check .badge") == ["fails", "passes"]

    tab.open_tab("Trace log")
    assert len(tab.all(".logged-recall")) == 3
    tab.press("Keep only a hash of each query")
    tab.press("Save", "dialog")
    assert "Saved the policy." in tab.notices
    tab.fill("Words of a query", "passport")
    (found,) = tab.all(".logged-recall")
    tab.click(found)
    assert tab.widget("Query", kinds="text_input").value == UNKNOWN

    for name in ("Support to search more", "Support to answer"):
        tab.fill(name, 0.0)
    tab.press("Save as the policy")
    assert "1 of 2 saved checks would fail." in tab.text("dialog")
    tab.press("Cancel", "dialog")
    assert not tab.all("dialog")
    with Engine.open(folder) as engine:
        assert engine.recall(UNKNOWN).verdict != "answer"
