"""Drags and clicks on charts, canvases and the product's own HTML."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from memory import Engine, ManualClock
from memory.workspace import Workspace
from tests.store.records import DAY, put, record

FERRY, NIGHT = "The ferry to Jeju leaves at 9:40 from pier 2.", "The night ferry to Jeju leaves at 23:00."
QUERY = "When does the ferry to Jeju leave?"


def drag_across_the_timeline(tab):
    tab.settle()
    area = tab.page.locator(".st-key-timeline .nsewdrag")
    area.hover()  # This waits until the chart has its size.
    box = area.bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.7)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"] * 0.9, box["y"] + box["height"] * 0.8, steps=5)
    tab.page.mouse.up()


@pytest.mark.parametrize(
    ("count", "drawn_as"), [(3, "A bar runs from storing"), (300, "counted by when they")]
)
def test_a_range_of_the_timeline_is_pinned_and_a_row_opens_its_memory(
    server, visit, engine, scope, count, drawn_as
):
    now = datetime.now(UTC)
    crates = [
        record(f"Crate {n}.", scope=scope, stored_at=now, expires_at=now + 30 * DAY) for n in range(count)
    ]
    late = record("The last crate.", scope=scope, stored_at=now, expires_at=now + 90 * DAY)
    with Workspace.open(server.folder) as workspace:
        put(workspace.store, *crates, late)
    tab = visit("lifecycle", scheme="dark")
    expect(tab.page.get_by_text(drawn_as)).to_be_visible()

    drag_across_the_timeline(tab)
    tab.press(f"Pin {count}")

    expect(tab.notice(f"Pinned {count} memories")).to_be_visible()
    assert [memory.id for memory in engine.find(scope=scope) if not memory.pinned] == [late.id]

    expect(tab.page.get_by_text("1 memory expiring")).to_be_visible()
    tab.press_in_row(0, x=62)
    expect(tab.page.locator(".memory-text")).to_have_text(late.text)


def test_a_point_of_a_metric_leads_to_its_turn(endpoint, server, visit, scope):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=3))
    with Engine.open(server.folder, clock=clock, models="light") as engine:
        engine.remember("My dog is called Bori", scope=scope)
        for reply in ("Your dog is called Bori [1].", "Your dog is called Max [1]."):
            endpoint.reply(reply)
            engine.ask("What is my dog called?", scope=scope)
            clock.advance(timedelta(days=1))
    tab = visit("quality")
    points = tab.page.locator(".st-key-metric-grounding .point")

    expect(points).to_have_count(2)
    tab.click_point(points.last)
    expect(tab.dialog.locator(".logged-turn")).to_have_text([re.compile("0 of 1.*called Max")])
    tab.settle()
    tab.dialog.locator(".logged-turn").click()
    expect(tab.page.locator('[class*="st-key-reply-selected"]')).to_contain_text("called Max")


def test_a_citation_a_lane_and_a_point_of_the_map_each_select_their_memory(visit, engine, scope):
    for text in (FERRY, NIGHT):
        engine.remember(text, scope=scope)
    tab = visit()
    tab.wait_for_models()
    one_memory = tab.page.locator(".one-memory")

    reply = tab.say(QUERY)
    reply.locator("button.cite").first.click()
    expect(tab.inspector.locator(".evidence.focused")).to_contain_text("ferry to Jeju")

    tab.settle()
    reply.get_by_role("link", name="Trace").click()
    expect(one_memory).to_contain_text("evidence 1")
    tab.settle()
    tab.page.locator(".lane .label").last.click()
    expect(one_memory).to_contain_text("evidence 2")

    tab.open_tab("Map")
    tab.click_point(tab.page.locator(".scatterlayer .textpoint", has_text="1"))
    expect(one_memory).to_contain_text("evidence 1")


def test_a_check_is_downloaded_as_a_file(visit, engine, scope):
    engine.remember(FERRY, scope=scope)
    tab = visit("quality?tab=Checks")
    tab.page.get_by_placeholder("A question to turn into a check").fill(QUERY)
    tab.press("New check")
    tab.press("Save the check", within=tab.dialog)
    expect(tab.page.locator(".check", has_text=QUERY)).to_be_visible()

    with tab.page.expect_download() as download:
        tab.press("Export")

    assert [check["question"] for check in json.loads(download.value.path().read_text())["checks"]] == [QUERY]


def test_a_double_click_acts_once(visit, engine, scope, tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("\n".join(["text", *(f"Shelf {n} holds the red boxes" for n in range(16))]))
    tab = visit("import")
    tab.page.locator(".st-key-source input[type=file]").set_input_files(rows)

    tab.page.get_by_role("button", name="Import 16 records").dblclick(delay=50)
    expect(tab.figure("stored")).to_have_text("16")
    tab.settle()
    tab.page.get_by_role("button", name="Undo", exact=True).dblclick(delay=50)

    expect(tab.notice("16 memories removed")).to_be_visible()
    tab.settle()
    expect(tab.notice("undone already")).to_have_count(0)
    expect(tab.dialog).to_have_count(0)
    assert not engine.find(scope=scope)
