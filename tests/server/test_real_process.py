"""The `memloupe` command itself, with Streamlit behind the guard."""

import subprocess
import sys

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.dashboard import Server
from tests.server.mcp_client import over_http

SECRET = "a secret for the tests"
OPERATOR = {"authorization": f"Bearer {SECRET}"}

# Loaded into the server, so that a look-up would be seen, and would never leave this machine.
NO_LOOKUPS = """
from streamlit import net_util
net_util.get_internal_ip = net_util.get_external_ip = lambda: print("LOOKED UP", flush=True)
"""


@pytest.fixture
def server(folder, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_LOOKUPS)
    process = Server(folder, tmp_path / "server.log")
    process.start(MEMLOUPE_SECRET=SECRET, MEMLOUPE_MODELS="light", PYTHONPATH=str(tmp_path))
    yield process
    process.stop()
    assert not [word for word in ("Traceback", "LOOKED UP", SECRET) if word in process.output], process.output


def test_one_port_serves_the_dashboard_rest_and_mcp(server):
    with httpx2.Client(base_url=server.url, headers=OPERATOR, timeout=120, trust_env=False) as http:
        written = http.post("/api/v1/memories", json={"text": "I live in Porto."}).raise_for_status().json()
        assert "<title>Streamlit</title>" in http.get("/").text
    with over_http(f"{server.url}/mcp", OPERATOR) as tools:
        recalled = tools("recall", query="Where do I live?")
    # No page has been opened, so it was the API that loaded the models.
    assert (recalled["evidence"][0]["memory_id"], recalled["degraded"]) == (written["memory_id"], [])

    stream = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with connect(stream, origin=server.url, additional_headers=OPERATOR, proxy=None, open_timeout=120):
        pass
    for origin, headers in ((server.url, {}), ("https://site.invalid", OPERATOR)):
        with pytest.raises(InvalidStatus, match="403"):
            connect(stream, origin=origin, additional_headers=headers, proxy=None, open_timeout=120)


def test_the_command_line_loads_neither_fastapi_nor_mcp():
    script = "import sys, memory.cli.main; print({'fastapi', 'mcp', 'starlette'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
