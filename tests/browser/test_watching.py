import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.dashboard import Server
from tests.integrations.shop import FAULTS

# It is called app.py, as the dashboard's own script is.
APP = """
from memory import Engine
from memory.integrations.mem0 import watch
from memory.models.registry import PRESETS, Models
from memory.models.settings import load_settings
from tests.integrations.shop import FAULTS, shop_memory

opened = shop_memory(Models(PRESETS["light"], load_settings()).embedder())
store = opened.__enter__()
with Engine.open() as engine:
    for query, arguments, _ in FAULTS.values():
        watch(store, engine).search(query, **arguments)
"""
CAUSES = {
    "filtered": "The filter topic='food' leaves it out",
    "other_user": "It is stored for another user, 'alice@shop.example'",
    "cut_by_k": "top_k=2 cuts it off",
    "never_stored": "Never stored",
}


@pytest.fixture
def watching(tmp_path):
    """A dashboard in the tests' own environment, since the wheel's has no mem0."""
    (tmp_path / "app.py").write_text(APP)
    server = Server(tmp_path / "data", tmp_path / "server.log")
    server.start(
        *("--watch", "app:store"),
        command=Path(sys.executable).with_name("memloupe"),
        MEMLOUPE_MODELS="light",
        PYTHONPATH=str(Path(__file__).parents[2]),
    )
    yield server
    server.stop()


def test_why_not_names_four_faults_in_a_mem0_app(watching, new_tab):
    tab = new_tab(watching)
    tab.open("retrieval")
    tab.open_tab("Why not?")

    for stage, (query, _, words) in FAULTS.items():
        tab.press("Recent")
        tab.page.locator(".options.recent button", has_text=query).click()
        expect(tab.page.get_by_role("textbox", name="Query")).to_have_value(query)
        tab.settle()
        tab.page.get_by_label("Some words of the record").fill(words)
        tab.press("Find out why")

        expect(tab.page.locator(".cause")).to_contain_text(CAUSES[stage])
        expect(tab.page.locator(".fix")).to_have_count(int(stage != "never_stored"))
        tab.screenshot(f"watching-{stage}")
