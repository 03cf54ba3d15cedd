"""Takes the manual's screenshots from the English demo: `uv run python -m scripts.screenshots`."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

from tests.browser.dashboard import Dashboard, Server

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def walk(tab: Dashboard) -> None:
    tab.open()
    tab.wait_for_models()
    for question in ("Who has been stealing the crabs?", "When does my passport expire?", "Where do I live?"):
        tab.suggest(question)
    tab.screenshot("chat")

    tab.open(f"retrieval?{urlencode({'q': 'What is wrong with the pump?'})}")
    tab.screenshot("retrieval")
    for page in ("quality", "memories", "lifecycle", "review"):
        tab.open(page)
        tab.screenshot(page)


def main() -> None:
    os.environ["MEMLOUPE_TEST_SCREENSHOTS"] = str(IMAGES)
    expect.set_options(timeout=120_000)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder, "data"), Path(folder, "server.log"))
        server.start()
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            walk(Dashboard(browser.new_page(viewport={"width": 1440, "height": 900}), server))
        finally:
            server.stop()


if __name__ == "__main__":
    main()
