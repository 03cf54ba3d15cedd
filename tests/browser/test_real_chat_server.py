"""Opt-in: the dashboard with a real chat server. `scripts/check_chat_server.py` starts one and runs these.

A weak model may answer badly, so they check that its work arrives and is shown, not that it is right.
"""

import os
import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from memory import Engine
from memory.core.pair import Basis
from memory.core.policy import Policy
from memory.store.database.schema import pairs
from memory.workspace import Workspace
from tests.browser.dashboard import Server

URL = os.environ.get("MEMLOUPE_TEST_CHAT_URL")
MODEL = os.environ.get("MEMLOUPE_TEST_CHAT_MODEL", "")
KEY = os.environ.get("MEMLOUPE_TEST_CHAT_KEY", "")
NOTES = (
    "The launch is on 14 March in Lisbon.",
    "We use PostgreSQL for billing.",
    "The budget is 4,000 euros.",
)
SLOW_MS = 300_000

pytestmark = pytest.mark.skipif(not URL, reason="MEMLOUPE_TEST_CHAT_URL names no server.")


@pytest.fixture
def server(tmp_path):
    """Not the shared one, since a chat model is set for a whole process."""
    process = Server(tmp_path / "data", tmp_path / "server.log")
    yield process
    process.stop()


@pytest.fixture
def visit(server, new_tab):
    def open_page(address):
        tab = new_tab(server)
        tab.open(address)
        return tab

    return open_page


def start_connected(server):
    chat = {"OPENAI_BASE_URL": URL, "OPENAI_API_KEY": KEY, "MEMLOUPE_CHAT_MODEL": MODEL}
    server.start(MEMLOUPE_MODELS="light", MEMLOUPE_TIMEOUT="300", **chat)


def test_a_model_is_connected_answers_is_questioned_and_is_judged(server, visit):
    with Workspace.open(server.folder, preset="light") as workspace:
        Engine(workspace).remember("I live in Porto.")
        with workspace.store.write() as tx:
            tx.settings.set_policy(Policy(answer_samples=3))
    server.start(MEMLOUPE_MODELS="light", MEMLOUPE_TIMEOUT="300")
    tab = visit("settings?workspace=own")
    page = tab.page

    tab.open_tab("Models")
    page.get_by_role("textbox", name="Address").fill(URL)
    page.get_by_role("textbox", name="Model").fill(MODEL)
    page.get_by_label("Key", exact=True).fill(KEY)
    tab.press("Test and use it")
    expect(page.get_by_text(f"chat by {MODEL}")).to_be_visible(timeout=SLOW_MS)

    page.get_by_role("link", name="Chat").click()
    tab.wait_for_models()
    reply = tab.say("Where do I live?")
    expect(reply).to_contain_text(MODEL)
    expect(reply).to_contain_text(re.compile(r"Other answers: \d of 2 agree"))

    reply.get_by_role("link", name="Why not?").click()
    words = page.get_by_role("textbox", name="Which memory did you expect?")
    expect(page.get_by_text("Pick the memory that you expected")).to_be_visible()
    words.fill("Porto")
    words.press("Enter")
    expect(tab.notice(re.compile("Nothing lost it|did not cite", re.IGNORECASE))).to_be_visible()

    page.get_by_role("link", name="Quality").click()
    tab.open_tab("Judge")
    tab.press("Judge 1 answer")
    expect(tab.notice("Judged")).to_contain_text(re.compile("1 of 1|length limit"), timeout=SLOW_MS)
    tab.screenshot("real-judge")


def test_a_model_writes_a_card_or_nothing_expires(server, visit):
    with Engine.open(server.folder, models="light") as engine:
        for note in NOTES:
            engine.remember(note, kind="note", tier="short")
    start_connected(server)
    tab = visit("lifecycle?workspace=own")

    tab.press("Summarize")

    expect(tab.dialog).to_contain_text(
        re.compile("written by the chat model|quoted nothing|length limit"), timeout=SLOW_MS
    )
    tab.screenshot("real-card")


def test_a_model_labels_a_pair_that_the_rules_doubt(server, visit):
    with Engine.open(server.folder, models="light") as engine:
        engine.remember("I ride my bike to the office")
        engine.remember("I commute to the office by bike")
    start_connected(server)
    tab = visit("review?workspace=own")

    for _ in range(SLOW_MS // 1000):
        with Workspace.open(server.folder) as workspace, workspace.store.read() as tx:
            bases = tx.connection.scalars(select(pairs.c.basis)).all()
        if bases not in ([], [Basis.DOUBT]):
            break
        tab.page.wait_for_timeout(1000)
    tab.open("review?workspace=own")
    print(bases)
    tab.screenshot("real-label")
    assert bases in ([Basis.MODEL], [Basis.MODEL_FAILED])
