import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.dashboard import CHROMIUM_FLAGS, Dashboard, Server

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


def pytest_collection_modifyitems(items):
    """Streamlit can drop a click that crosses a background rerun. A real fault fails every try."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=2))


@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def server(folder, tmp_path):
    process = Server(folder, tmp_path / "server.log")
    yield process
    process.stop()
    assert "Traceback" not in process.output


@pytest.fixture
def visit(browser, server):
    """Opens a tab. No page may show an exception, or ask anything of another server."""
    pages, foreign = [], []

    def refuse(route):
        foreign.append(route.request.url)
        route.abort()

    def new_tab(address="", *, scheme="light"):
        context = browser.new_context(
            viewport={"width": 1440, "height": 900}, color_scheme=scheme, reduced_motion="reduce"
        )
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda url: not url.startswith(server.url), refuse)
        pages.append(context.new_page())
        dashboard = Dashboard(pages[-1], server)
        dashboard.open(address)
        return dashboard

    yield new_tab
    exceptions = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.context.close()
    assert (exceptions, foreign) == ([], [])
