import gc
import os
from datetime import UTC, datetime

import pytest
from hypothesis import settings

from memory import Engine, ManualClock, Scope
from memory.workspace import Workspace
from tests.endpoint import Endpoint
from tests.migrated import migrated

pytest_plugins = ["tests.servers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

START = datetime(2026, 3, 2, 9, tzinfo=UTC)  # A Monday.


def pytest_collection_finish():
    gc.freeze()  # Or each full collection walks all the frameworks that the test files have imported.


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings():
    """No test may spend a developer's key, or touch their workspace."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("OPENAI_", "MEMLOUPE_", "OTEL_")) and not name.startswith("MEMLOUPE_TEST_"):
                patch.delenv(name)
        for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "MEM0_TELEMETRY"):
            patch.setenv(name, "false")
        patch.setenv("MEMLOUPE_CITATION_MODEL", "off")  # It is slow to load. test_nli_check.py turns it on.
        yield


@pytest.fixture
def clock():
    return ManualClock(START)


@pytest.fixture
def scope():
    return Scope(tenant="acme", user="mina")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def workspace(folder, clock):
    """On the small English models."""
    with Workspace.open(migrated(folder), clock=clock, preset="light") as opened:
        yield opened


@pytest.fixture
def engine(workspace):
    return Engine(workspace)


@pytest.fixture
def set_policy(workspace):
    def change(**values):
        with workspace.store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(**values))

    return change


@pytest.fixture
def multilingual(tmp_path, clock):
    """An engine on the default models."""
    with Engine.open(migrated(tmp_path / "multilingual"), clock=clock) as opened:
        yield opened


@pytest.fixture
def endpoint(httpserver, monkeypatch):
    """A stand-in chat model. Ask for it before the engine, which reads the environment when it opens."""
    stand_in = Endpoint(httpserver)
    monkeypatch.setenv("OPENAI_BASE_URL", stand_in.url)
    return stand_in
