import json
import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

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


def test_a_bad_day_leads_to_its_turn_and_a_check_guards_the_policy(endpoint, server, visit):
    fill(server.folder, endpoint)
    server.start(MEMLOUPE_MODELS="light")
    tab = visit("?workspace=own")
    tab.wait_for_models()
    page = tab.page

    def open_quality(name):
        page.get_by_role("link", name="Quality").click()
        tab.open_tab(name)
        tab.settle()

    open_quality("Metrics")
    expect(tab.figure("grounded")).to_have_text("50%")
    points = page.locator(".st-key-metric-grounding .point")
    expect(points).to_have_count(2)
    tab.screenshot("quality")
    points.last.click(force=True)
    expect(tab.dialog.locator(".logged-turn")).to_have_text([re.compile("0 of 1.*called Max")])
    tab.screenshot("quality-turns")
    tab.dialog.locator(".logged-turn").click()
    expect(page.locator('[class*="st-key-reply-selected"]')).to_contain_text("called Max")

    open_quality("Judge")
    for quote in ("My dog is called Max.", DOG):
        endpoint.reply(json.dumps({"rulings": [{"sentence": 1, "supported": True, "quote": quote}]}))
    tab.press("Judge 2 answers")
    expect(page.locator(".ruling")).to_contain_text(["misquoted", DOG])
    tab.screenshot("quality-judge")

    tab.open_tab("Checks")
    for question in (ABOUT_THE_DOG, UNKNOWN):
        tab.settle()
        page.get_by_placeholder("A question to turn into a check").fill(question)
        tab.press("New check")
        expect(tab.dialog).to_contain_text(question)
        tab.screenshot("quality-new-check")
        tab.press("Save the check", within=tab.dialog)
        expect(page.locator(".check", has_text=question)).to_be_visible()
    tab.press("Run the checks")
    expect(page.locator(".check .badge")).to_have_text(["passes", "passes"])
    expect(page.locator(".demands")).to_contain_text(["must decline", DOG])

    with page.expect_download() as download:
        tab.press("Export")
    exported = json.loads(download.value.path().read_text())
    exported["checks"][0]["must_not_retrieve"] = ["Bori"]
    tab.press("Import")
    edited = {"name": "checks.json", "mimeType": "application/json", "buffer": json.dumps(exported).encode()}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(edited)
    expect(tab.notice("Imported 2 checks.")).to_be_visible()
    page.keyboard.press("Escape")
    tab.press("Run the checks")
    expect(page.locator(".check .badge")).to_have_text(["fails", "passes"])
    tab.screenshot("quality-checks")

    tab.open_tab("Trace log")
    expect(page.locator(".logged-recall")).to_have_count(3)
    tab.screenshot("quality-log")
    tab.press("Keep only a hash of each query")
    tab.press("Save", within=tab.dialog)
    expect(tab.notice("The policy is saved.")).to_be_visible()
    page.get_by_placeholder("Words of a query").fill("passport")
    page.keyboard.press("Enter")
    expect(page.locator(".logged-recall")).to_have_count(1)
    tab.settle()
    page.locator(".logged-recall").click()
    expect(page.get_by_role("textbox", name="Query")).to_have_value(UNKNOWN)

    tab.settle()
    for name in ("Support to search more", "Support to answer"):
        page.get_by_role("slider", name=name).press("Home")
        tab.settle()
    tab.press("Save as the policy")
    expect(tab.dialog).to_contain_text("1 of 2 saved checks would fail.")
    tab.screenshot("quality-policy")
    tab.press("Cancel", within=tab.dialog)
    expect(tab.dialog).to_have_count(0)
    with Engine.open(server.folder) as engine:
        assert engine.recall(UNKNOWN).verdict != "answer"
