"""Takes the manual's screenshots: `uv run python -m scripts.screenshots`."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import FilePayload, expect, sync_playwright

from tests.browser.dashboard import CHROMIUM_FLAGS, Dashboard, Server
from tests.importing.samples import gpt_chat, gpt_instructions, gpt_message, zipped

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def walk_the_demo(tab: Dashboard) -> None:
    tab.open()
    tab.wait_for_models()
    for question in ("Who has been stealing the crabs?", "Where do I live?"):
        tab.suggest(question)
    tab.screenshot("chat")

    tab.open(f"retrieval?{urlencode({'q': 'How much current is pump 4 drawing?'})}")
    tab.screenshot("retrieval")
    for page in ("quality", "lifecycle", "review", "settings"):
        tab.open(page)
        tab.screenshot(page)

    tab.open("memories")
    tab.click_row(2, x=200)
    tab.screenshot("memories")
    tab.open_tab("People and things")
    tab.screenshot("people")

    tab.open()
    tab.press("Take the tour")
    for step in ("Ask", "See the evidence", "Move the clock", "Ask again", "Ask why not"):
        tab.press(step, within=tab.page.locator(".st-key-tour"))
    expect(tab.notice("The smallest fix")).to_be_visible()
    tab.screenshot("why-not")
    tab.press("End", within=tab.page.locator(".st-key-tour"))
    tab.settle()


def watch_another_tool(tab: Dashboard) -> None:
    tab.open("retrieval?workspace=en")
    tab.choose("Retriever", "Watched: purchasing-bot")
    tab.open_tab("Why not?")
    tab.press("Try “")
    expect(tab.notice("The fix")).to_be_visible()
    tab.screenshot("watching")


def import_a_chat(tab: Dashboard) -> None:
    chat = gpt_chat(
        gpt_instructions("Works nights as a nurse.", "Answer in metric units."),
        gpt_message("user", "I am allergic to sesame."),
        gpt_message("user", "What can I cook tonight?"),
        gpt_message("assistant", "Try a leek risotto."),
        title="Dinner",
    )
    export = FilePayload(
        name="export.zip", mimeType="application/zip", buffer=zipped({"conversations.json": [chat]})
    )
    tab.open("import?workspace=own")
    tab.page.locator(".st-key-source input[type=file]").set_input_files(export)
    tab.press("Import 2 records")
    expect(tab.page.get_by_role("button", name="Store the ticked")).to_be_visible()
    tab.screenshot("import")


def main() -> None:
    os.environ["MEMLOUPE_TEST_SCREENSHOTS"] = str(IMAGES)
    expect.set_options(timeout=120_000)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder, "data"), Path(folder, "server.log"))
        server.start()
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
            )
            tab = Dashboard(browser.new_page(viewport={"width": 1440, "height": 900}), server)
            tab.page.set_default_timeout(120_000)
            walk_the_demo(tab)
            watch_another_tool(tab)
            import_a_chat(tab)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
