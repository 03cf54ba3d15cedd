from datetime import UTC, datetime

from playwright.sync_api import expect

from memory import Engine
from memory.ui.charts import EXPIRED, SERIES
from memory.workspace import Workspace
from tests.store.records import DAY, put, record

LIGHT = {"MEMLOUPE_MODELS": "light"}


def drag_across_the_timeline(tab):
    tab.settle()
    box = tab.page.locator(".st-key-timeline .nsewdrag").bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.7)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"] * 0.9, box["y"] + box["height"] * 0.8, steps=5)
    tab.page.mouse.up()


def test_a_gc_is_previewed_amended_applied_and_undone(server, visit):
    server.start(**LIGHT)
    tab = visit("lifecycle")
    expired, trashed = (int(tab.figure(name).inner_text()) for name in ("expired", "trashed"))
    tab.screenshot("lifecycle")

    tab.press("Run GC")
    expect(tab.dialog).to_contain_text("What did the sound check give at the bench?")
    tab.screenshot("gc-preview")
    tab.press("Pin it", within=tab.dialog)
    expect(tab.dialog).to_contain_text("this plan harms none")
    tab.tick_row(3, within=tab.dialog)
    tab.press("Leave out", within=tab.dialog)
    expect(tab.figure("expired")).to_have_text(str(expired))

    tab.press(f"move {expired - 2} memories to the trash and pin 1 memory", within=tab.dialog)
    expect(tab.figure("expired")).to_have_text("1")
    expect(tab.figure("trashed")).to_have_text(str(trashed + expired - 2))

    tab.open_tab("Journal")
    tab.press("Undo", within=tab.page.locator(".st-key-journal"))
    expect(tab.figure("expired")).to_have_text(str(expired))
    expect(tab.figure("trashed")).to_have_text(str(trashed))
    tab.screenshot("journal")

    tab.open_tab("Trash")
    tab.tick_row(0)
    tab.press("Restore 1")
    expect(tab.figure("trashed")).to_have_text(str(trashed - 1))

    tab.open_tab("Cards")
    tab.page.locator(".beside button.cite").first.click()
    expect(tab.page.locator(".source.focused mark")).to_be_visible()
    tab.screenshot("cards")

    tab.page.locator("[class*=st-key-erase-] button:visible").first.click()
    tab.press("Erase 1 memory for good", within=tab.dialog)
    expect(tab.page.get_by_text("Erased 1 memory.")).to_be_visible()


def test_looking_ahead_changes_nothing_and_a_range_can_be_pinned(server, visit):
    with Engine.open(server.folder, models="light") as engine:
        for number in range(3):
            engine.remember(f"Crate {number} holds the winter bulbs", tier="work", importance=0.2)
    server.start(**LIGHT)
    tab = visit("lifecycle", scheme="dark")
    slider = tab.page.get_by_role("slider")

    slider.press("End")
    expect(tab.figure("expired")).to_have_text("3")
    tab.press("Run GC")
    expect(tab.dialog.get_by_role("button", name="to the trash")).to_be_disabled()
    tab.page.keyboard.press("Escape")

    tab.press("Copy to sandbox")
    expect(tab.page.get_by_text("Sandbox clock")).to_be_visible()
    tab.press("Run GC")
    tab.press("Move 3 memories to the trash", within=tab.dialog)
    expect(tab.figure("trashed")).to_have_text("3")
    tab.press("Delete this copy")
    expect(tab.figure("live")).to_have_text("3")

    drag_across_the_timeline(tab)
    tab.press("Pin 3")
    expect(tab.notice("Pinned 3 memories")).to_be_visible()
    with Engine.open(server.folder) as engine:
        assert [memory.pinned for memory in engine.find()] == [True] * 3

    tab.open_tab("Jobs")
    tab.screenshot("jobs-dark")
    tab.press("Erase this user")
    tab.dialog.get_by_role("textbox").fill("default")
    tab.dialog.get_by_role("textbox").press("Enter")
    tab.press("Erase everything for good", within=tab.dialog)
    expect(tab.figure("live")).to_have_text("0")


def test_what_has_just_expired_is_grey_on_the_timeline(server, visit):
    def store_crate(*, lasting):
        now = datetime.now(UTC)
        with Workspace.open(server.folder, preset="light") as workspace:
            put(
                workspace.store,
                record(f"Crate for {lasting}.", stored_at=now - DAY, expires_at=now + lasting),
            )

    store_crate(lasting=DAY)
    server.start(**LIGHT)
    tab = visit("lifecycle")
    store_crate(lasting=0 * DAY)  # Only now, or the GC at start-up would take it.
    tab.open("lifecycle")

    chart = tab.page.locator(".st-key-timeline .js-plotly-plot")
    expect(chart.locator(".bars .point")).to_have_count(2)
    assert chart.evaluate("chart => chart.data[0].marker.color").count(SERIES[EXPIRED]) == 1


def test_many_memories_are_a_histogram_and_a_range_takes_more_than_one_page(server, visit):
    now = datetime.now(UTC)
    crates = [record(f"Crate {n}.", stored_at=now, expires_at=now + 30 * DAY) for n in range(300)]
    late = record("The last crate.", stored_at=now, expires_at=now + 90 * DAY)
    with Workspace.open(server.folder, preset="light") as workspace:
        put(workspace.store, *crates, late)
    server.start(**LIGHT)
    tab = visit("lifecycle")
    expect(tab.page.get_by_text("counted by when they expire")).to_be_visible()

    drag_across_the_timeline(tab)
    tab.press("Pin 300")

    expect(tab.notice("Pinned 300 memories")).to_be_visible()
    with Engine.open(server.folder) as engine:
        assert [memory.id for memory in engine.find(scope=late.scope) if not memory.pinned] == [late.id]
