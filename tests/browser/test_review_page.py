from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from memory import Engine, ManualClock, Scope, Status
from memory.workspace import Workspace
from memory.writing.writer import renew

MARKUP = "Perhaps <b>that</b> thing for $5 or $6, ![x](/x.png)"


def fill(folder):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=40))
    with Workspace.open(folder, clock=clock, preset="light") as workspace:
        engine = Engine(workspace)
        engine.remember(MARKUP, tier="long")
        engine.remember("I live in Lisbon")
        clock.advance(timedelta(days=40))
        for text in ("I moved to Porto", "I prefer black coffee", "I like my coffee black"):
            engine.remember(text)
        for name, references in (("Heron", 3), ("Otter", 3), ("Stoat", 2)):
            written = engine.remember(f"There is a test server called {name}", tier="work")
            for _ in range(references):
                with workspace.store.write() as tx:
                    renew(tx, written.memory_ids, Scope(), clock.now())


def test_a_queue_is_cleared_singly_with_an_edit_and_in_bulk(server, visit):
    fill(server.folder)
    server.start(MEMLOUPE_MODELS="light")
    tab = visit("review?workspace=own")
    rows = tab.page.locator('[class*="st-key-proposal-"]')

    expect(rows).to_have_count(5)  # The duplicates arrive with the background scan.
    expect(tab.page.locator(".near-miss", has_text="Stoat")).to_contain_text("2 of 3 references")
    expect(rows.last).to_contain_text(MARKUP)
    expect(rows.first.locator("del")).to_have_text("live in Lisbon")
    expect(rows.first.locator("ins")).to_have_text("moved to Porto")
    tab.screenshot("review")

    tab.press("Reject", within=rows.first)
    expect(tab.figure("updates")).to_have_text("0")
    tab.press("Undo")
    expect(tab.figure("update")).to_have_text("1")
    tab.press("Accept", within=rows.first)
    expect(tab.notice("Replaced 1 older memory.")).to_be_visible()

    tab.press("Edit", within=rows.filter(has_text="coffee"))
    tab.dialog.get_by_role("textbox").fill("I take my coffee black, no sugar")
    tab.screenshot("review-edit")
    tab.press("Save and accept", within=tab.dialog)
    expect(rows).to_have_count(3)

    tab.settle()
    tab.page.get_by_role("radio", name="Promotions").click()
    expect(rows).to_have_count(2)
    tab.settle()
    tab.page.get_by_text("Select all").click()
    tab.screenshot("review-selected")
    tab.press("Accept 2 selected")
    expect(tab.notice("Promoted 2 memories")).to_be_visible()

    tab.page.get_by_role("radio", name="All").click()
    expect(rows).to_have_count(1)
    tab.settle()
    tab.page.get_by_text("Select all").click()
    tab.press("Reject 1 selected")
    expect(tab.page.get_by_text("Nothing to review", exact=True)).to_be_visible()
    tab.screenshot("review-empty")

    with Engine.open(server.folder) as engine:
        assert len(engine.find(statuses=Status.SUPERSEDED)) == 3
        assert sorted(memory.text for memory in engine.find(tiers="long") if not memory.card) == [
            "I moved to Porto",
            "I take my coffee black, no sugar",
            MARKUP,
            "There is a test server called Heron",
            "There is a test server called Otter",
        ]
