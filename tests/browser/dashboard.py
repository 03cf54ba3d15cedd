"""A real dashboard process, and a person's way of using it."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import urlopen

from playwright.sync_api import expect

from tests.browser.reruns import Reruns

# With no graphics card, emulating one takes the cores from the server.
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-gpu"]
SECRET = "a secret for the tests"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, folder, log):
        self.folder = folder
        self._log = log
        self._process = None
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, *flags, command=None, **environment):
        command = (
            command or os.environ.get("MEMLOUPE_TEST_COMMAND") or Path(sys.executable).with_name("memloupe")
        )
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                [command, "--port", str(self.port), "--data-dir", self.folder, *flags],
                cwd=self._log.parent,  # Not the checkout: the command has to find its own files.
                env=os.environ | environment,
                stdout=log,
                stderr=log,
            )
        for _ in range(3000):
            assert self._process.poll() is None, self.output
            try:
                with urlopen(f"{self.url}/_stcore/health"):
                    return
            except (URLError, ConnectionError):
                time.sleep(0.1)
        raise AssertionError(f"The dashboard did not start:\n{self.output}")

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.wait(60)
            self._process = None

    @property
    def output(self):
        return self._log.read_text()


class Dashboard:
    def __init__(self, page, server, query=None):
        """Every address that it opens has the `query`."""
        self.page = page
        self._query = urlencode(query or {})
        self._server = server
        self._reruns = Reruns(page)
        self.transcript = page.locator(".st-key-transcript")
        self.inspector = page.locator(".st-key-inspector")
        self.dialog = page.get_by_role("dialog")
        self.message_box = page.get_by_placeholder("Tell me something")
        self.replies = page.locator('[class*="st-key-reply-"]:not(.st-key-reply-coming)')

    @property
    def exceptions(self):
        """Each that the page has shown, however briefly."""
        return self._reruns.exceptions

    def open(self, address="", *, secret=None):
        query = self._query and f"{'&' if '?' in address else '?'}{self._query}"
        self.page.goto(f"{self._server.url}/{address}{query}")
        if secret:
            self.page.get_by_label("Secret").fill(secret)
            self.page.get_by_role("button", name="Sign in").click()
        expect(self.page.get_by_text("Memloupe", exact=True)).to_be_visible()
        self.settle()

    def wait_for_models(self):
        expect(self.message_box).to_be_visible()
        expect(self.page.get_by_text("has loaded.")).to_have_count(0, timeout=300_000)
        self.settle()

    def settle(self):
        self._reruns.wait()
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.locator('[data-stale="true"]')).to_have_count(0)

    def say(self, message):
        """Send a message, and return its reply."""
        self.settle()
        before = self.replies.count()
        self.type(message)
        return self._reply_after(before)

    def type(self, message):
        self.message_box.fill(message)
        self.message_box.press("Enter")

    def suggest(self, question):
        expect(self.page.get_by_role("button", name=question, exact=True)).to_be_visible()
        self.settle()
        before = self.replies.count()
        self.press(question)
        return self._reply_after(before)

    def press(self, label, within=None):
        self.settle()
        (within or self.page).get_by_role("button", name=label).first.click()

    def choose(self, label, option, *, typed=False):
        self.settle()
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        if typed:
            box.fill(option)
        self.page.get_by_role("option", name=option).first.click()

    def open_tab(self, name):
        self.settle()
        self.page.get_by_role("tab", name=name).click()
        expect(self.page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")

    def tick_row(self, row, within=None):
        self.click_row(row, within, x=16)

    def click_row(self, row, within=None, *, x):
        """A table is drawn on a canvas, so its rows are found by their height."""
        table = (within or self.page).get_by_test_id("stDataFrame")
        expect(table.locator("td").first).to_be_attached()
        self.settle()
        table.click(position={"x": x, "y": 50 + 30 * row}, delay=50)

    def press_in_row(self, row, *, x):
        """A table finds its button under the pointer first, and shows that by the cursor."""
        table, position = self.page.get_by_test_id("stDataFrame"), {"x": x, "y": 50 + 30 * row}
        expect(table.locator("td").first).to_be_attached()
        self.settle()
        table.hover(position=position)
        expect(table.locator(".dvn-scroller")).to_have_css("cursor", "pointer")
        table.click(position=position, delay=50)

    def click_point(self, point):
        """A chart takes a click only on the point whose label it is showing."""
        self.settle()
        point.scroll_into_view_if_needed()  # This waits until it has stopped moving.
        point.hover(force=True)
        expect(self.page.locator(".hoverlayer .hovertext, .hoverlayer .legend").first).to_be_attached()
        point.click(force=True)

    def upload(self, *paths):
        self.settle()
        self.page.locator("input[type=file]").set_input_files(paths)

    def figure(self, name):
        return self.page.locator(".figure", has=self.page.get_by_text(name, exact=True)).locator("b")

    def notice(self, text):
        return self.page.locator(".callout", has_text=text)

    def screenshot(self, name):
        """Kept only when MEMLOUPE_TEST_SCREENSHOTS names a folder."""
        if folder := os.environ.get("MEMLOUPE_TEST_SCREENSHOTS"):
            self.settle()
            expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
            self.page.mouse.move(0, 0)
            self.page.wait_for_timeout(1500)  # Charts are drawn after the script has ended.
            self.page.screenshot(path=Path(folder) / f"{name}.png")

    def _reply_after(self, before):
        expect(self.replies).to_have_count(before + 1)
        expect(self.page.locator(".st-key-reply-coming")).to_have_count(0)
        self.settle()
        return self.replies.nth(before)
