import pytest
from playwright.sync_api import expect

from tests.browser.dashboard import Server


@pytest.fixture
def offline(folder, tmp_path):
    """A first start on the default models, with none of them downloaded."""
    process = Server(folder, tmp_path / "server.log")
    process.start(HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path / "hub"), XDG_CACHE_HOME=str(tmp_path / "cache"))
    yield process
    process.stop()
    assert "Traceback" not in process.output, process.output


def test_without_a_network_it_runs_on_keywords_and_says_so(offline, new_tab):
    tab = new_tab(offline)
    tab.open()

    expect(tab.page.get_by_role("button", name="Try loading again")).to_be_visible()
    expect(tab.notice("Searching by keyword only, as the embedder is not working.")).to_be_visible()
    expect(tab.suggest("Who has been stealing the crabs?")).to_contain_text("Marmalade the octopus")
    expect(tab.inspector).to_contain_text("Searched by keyword only.")
    tab.screenshot("offline")
