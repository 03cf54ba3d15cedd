import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.dashboard import CHROMIUM_FLAGS, Dashboard, Server, free_port

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


def pytest_collection_modifyitems(items):
    """Streamlit can drop a click that crosses a background rerun. A real fault fails every try."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=2))


@pytest.fixture(scope="session")
def port():
    """One address for all tests, so that the browser fetches and compiles Streamlit's scripts once."""
    return free_port()


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("chromium"),
            executable_path=chromium,
            args=[*CHROMIUM_FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            viewport={"width": 1440, "height": 900},
            reduced_motion="reduce",
        )
        context.set_default_timeout(PATIENCE_MS)
        yield context
        context.close()


@pytest.fixture
def server(folder, tmp_path, port):
    process = Server(folder, tmp_path / "server.log", port)
    yield process
    process.stop()
    assert "Traceback" not in process.output


@pytest.fixture
def visit(browser, server):
    """Opens a tab. No page may show an exception, or ask anything of another server."""
    pages, requested = [], []

    def new_tab(address="", *, scheme="light"):
        pages.append(page := browser.new_page())
        page.emulate_media(color_scheme=scheme)
        page.on("request", lambda request: requested.append(request.url))
        dashboard = Dashboard(page, server)
        dashboard.open(address)
        return dashboard

    yield new_tab
    exceptions = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.close()
    foreign = [url for url in requested if url.startswith("http") and not url.startswith(server.url)]
    assert (exceptions, foreign) == ([], [])
