import logging
import shutil
import sys
from pathlib import Path

import pytest
from streamlit.runtime.pages_manager import PagesManager

from memory.core.clock import SystemClock
from memory.sandbox.demo import open_demo
from memory.services.runtime import runtime
from tests.migrated import migrated
from tests.pages.tab import Tab, close_dashboard, finish_background_work

PAGES = Path(__file__).parents[2] / "pages"


@pytest.fixture(scope="session")
def script(tmp_path_factory):
    """AppTest draws nothing for an `st.App`, so this calls the function that the app would."""
    beside_the_pages = tmp_path_factory.mktemp("app")
    (beside_the_pages / "pages").symlink_to(PAGES)
    (beside_the_pages / "main.py").write_text("from app import main\nmain()\n")
    return beside_the_pages / "main.py"


@pytest.fixture
def visit(script, folder, monkeypatch, caplog):
    """Opens a tab on the small English models. Nothing behind the page may log a traceback."""
    monkeypatch.setenv("MEMLOUPE_DATA_DIR", str(migrated(folder)))
    monkeypatch.setenv("MEMLOUPE_MODELS", "light")
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)  # As under an `st.App`.
    # AppTest leaves its script as `__main__`, which any later child process would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    runtime.cache_clear()

    def new_tab(address=""):
        tab = Tab(script)
        tab.open(address)
        return tab

    yield new_tab
    close_dashboard()
    logged = caplog.get_records("call")
    assert [record.exc_text for record in logged if record.exc_info and record.levelno >= logging.ERROR] == []


@pytest.fixture(scope="session")
def _replayed_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    english = folder / "sandboxes" / "demo-en"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMLOUPE_MODELS", "light")
        open_demo("en", english, SystemClock()).close()
        finish_background_work(english)
    return folder / "sandboxes"


@pytest.fixture
def demo(_replayed_demo, folder):
    """Spares a test the seconds that the English demo takes to replay and embed."""
    shutil.copytree(_replayed_demo, folder / "sandboxes", ignore=shutil.ignore_patterns("index"))
