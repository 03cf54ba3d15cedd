"""For what only a browser can show. A page's logic is tested in tests/pages, at a fraction of the cost."""

import os
import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from memory import Engine, Scope
from tests.browser.dashboard import CHROMIUM_FLAGS, SECRET, Dashboard, Server

PATIENCE_MS = 120_000

expect.set_options(timeout=PATIENCE_MS)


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


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """One dashboard for all the tests, on the small English models."""
    place = tmp_path_factory.mktemp("dashboard")
    process = Server(place / "data", place / "server.log")
    process.start(MEMLOUPE_MODELS="light", MEMLOUPE_SECRET=SECRET)
    yield process
    process.stop()
    assert "Traceback" not in process.output, process.output


@pytest.fixture
def scope():
    """Keeps the tests apart."""
    return Scope(tenant=uuid.uuid4().hex[:8])


@pytest.fixture
def engine(server):
    with Engine.open(server.folder, models="light") as opened:
        yield opened


@pytest.fixture
def new_tab(browser):
    """No page may show an exception or ask anything of another server, and no server may log a traceback."""
    tabs, requested = [], []

    def open_on(server, query=None, *, scheme="light"):
        page = browser.new_page()
        page.emulate_media(color_scheme=scheme)
        page.on("request", lambda request: requested.append((request.url, server.url)))
        tabs.append((tab := Dashboard(page, server, query), server, len(server.output)))
        return tab

    yield open_on
    for tab, server, logged_before in tabs:
        tab.page.close()
        assert tab.exceptions == []
        assert "Traceback" not in server.output[logged_before:], server.output[logged_before:]
    assert [url for url, own in requested if url.startswith("http") and not url.startswith(own)] == []


@pytest.fixture
def visit(browser, server, scope, new_tab):
    """Opens a page of the shared dashboard, signed in and in this test's own scope."""

    def open_page(address="", **options):
        tab = new_tab(server, {"workspace": "own", "tenant": scope.tenant, "user": scope.user}, **options)
        signed_in = any("memloupe" in cookie["name"] for cookie in browser.cookies(server.url))
        tab.open(address, secret=None if signed_in else SECRET)
        return tab

    return open_page
