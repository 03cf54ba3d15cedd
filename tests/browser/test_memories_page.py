import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

PRICE = "Ferry tickets go for $5 ~ $10, and crossings take 1~24 hours."
# What any of the planted texts would turn into, if a page read it as HTML, Markdown or LaTeX.
INTERPRETED = '[src*="planted"], [href*="planted"], #planted, .katex, del:not(.diff *), [class*=colored-text]'


@pytest.fixture
def planted(httpserver):
    """Texts whose images, if a page fetched them, would be asked of this test's own server."""
    image = httpserver.url_for("/planted.png")
    yield {
        "html": f'The ferry sign reads <b id="planted">Keep left</b> <img src="{image}">.',
        "markdown": f"The ferry map is ![map]({image}), says [the board]({image}) in :red[red].",
        "price": PRICE,
    }
    assert httpserver.log == []


def search(tab, words):
    tab.settle()
    box = tab.page.get_by_role("searchbox", name="Search")
    box.fill(words)
    box.press("Enter")
    tab.settle()


def open_row(tab, row):
    tab.click_row(row, x=200)
    return tab.page.locator(".st-key-detail")


def retype(tab, text):
    tab.dialog.get_by_role("textbox", name="Text").fill(text)
    tab.press("Save", within=tab.dialog)


def is_inert(tab):
    tab.settle()
    expect(tab.page.get_by_test_id("stSkeleton")).to_have_count(0)
    assert tab.page.locator(INTERPRETED).count() == 0, tab.page.url
    assert tab.page.get_by_test_id("stException").all_inner_texts() == [], tab.page.url


def test_memories_are_imported_found_edited_trashed_and_put_back_and_stay_text(visit, planted, tmp_path):
    texts = [*planted.values(), "The bakery on the quay opens at seven."]
    with (tmp_path / "notes.csv").open("w", newline="") as file:
        # A speaker and a title are users' text too.
        rows = ([text, planted["html"][21:50], planted["markdown"]] for text in texts)
        csv.writer(file).writerows([["text", "speaker", "title"], *rows])

    tab = visit("memories")
    expect(tab.page.get_by_text("Nothing is remembered yet")).to_be_visible()
    tab.settle()
    tab.page.get_by_role("main").get_by_role("link", name="Import").click()
    tab.page.locator(".st-key-source input[type=file]").set_input_files(tmp_path / "notes.csv")
    expect(tab.page.get_by_role("button", name="Import 4")).to_be_visible()
    is_inert(tab)
    tab.press("Import 4")
    expect(tab.figure("stored")).to_have_text("4")
    is_inert(tab)

    tab.open("memories")
    for text in planted.values():
        expect(tab.page.locator("td", has_text=text)).not_to_have_count(0)
    search(tab, '"$5 ~ $10"')
    expect(tab.figure("listed")).to_have_text("1")
    detail = open_row(tab, 0)
    expect(detail.locator(".memory-text")).to_have_text(PRICE)

    tab.press("Edit", within=detail)
    retype(tab, f"{PRICE} Bicycles ride free.")
    tab.open_tab("Versions")
    expect(detail.locator("ins")).to_have_text("Bicycles ride free.")
    tab.open_tab("Similar")
    expect(detail).to_contain_text(planted["html"])
    expect(detail).to_contain_text(planted["markdown"])
    is_inert(tab)

    search(tab, "ferry")
    tab.page.reload()
    expect(tab.figure("listed")).to_have_text("3")
    expect(tab.page.get_by_role("searchbox", name="Search")).to_have_value("ferry")
    tab.settle()
    tab.page.get_by_text("All 3", exact=True).last.click()
    tab.press("Trash", within=tab.page.locator(".st-key-actions"))
    expect(tab.dialog.locator("td", has_text=planted["html"])).to_be_attached()
    tab.press("Move 3 memories to the trash", within=tab.dialog)
    expect(tab.page.get_by_text("No live memory to list")).to_be_visible()
    tab.press("Undo")
    expect(tab.figure("listed")).to_have_text("3")

    tab.open()
    tab.wait_for_models()
    expect(tab.say("What do ferry tickets go for?")).to_contain_text(PRICE)
    tab.say(f"What does this say? {planted['markdown']} {planted['html']}")
    expect(tab.transcript).to_contain_text(planted["html"])
    every_page_and_tab_is_inert(tab)


def every_page_and_tab_is_inert(tab):
    """It follows the sidebar and the tabs, so a new page is covered as soon as it is there."""
    links = tab.page.locator(".st-key-links a")
    assert links.count() == len(list((Path(__file__).parents[2] / "pages").glob("*.py")))
    for number in range(links.count()):
        links.nth(number).click()
        is_inert(tab)
        tabs = tab.page.get_by_role("main").get_by_role("tablist").first.get_by_role("tab")
        for other in range(1, tabs.count()):
            tabs.nth(other).click()
            is_inert(tab)
