"""Requests that wait on the chat model are bounded, and hold up no other."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import pytest
from pytest_httpserver import HTTPServer
from werkzeug import Response

from memory import MemloupeError
from memory.server.chat_limit import LIMIT_VARIABLE, ChatLimit
from tests.browser.dashboard import Server
from tests.migrated import migrated

STREAMLITS_THREADS = 28
HOME = {"text": "I live in Porto."}


class SlowModel:
    """Answers no request until it is told to, and then with an error."""

    def __init__(self):
        self.asked = threading.Semaphore(0)
        self.answers = threading.Event()

    def __call__(self, _request):
        self.asked.release()
        self.answers.wait()
        return Response('{"error": "Overloaded."}', 500, {"x-should-retry": "false"})

    @contextmanager
    def holding(self, count, http):
        def ask(user):
            return http.post("/api/v1/ask", params={"user": user}, json={"message": "I like green tea."})

        with ThreadPoolExecutor(count) as pool:
            try:
                replies = pool.map(ask, range(count))
                assert all(self.asked.acquire(timeout=120) for _ in range(count))
                yield
            finally:
                self.answers.set()
        assert [reply.status_code for reply in replies] == [200] * count


@pytest.fixture
def model(monkeypatch):
    with HTTPServer("127.0.0.1", threaded=True) as server:
        server.expect_request("/v1/chat/completions").respond_with_handler(slow := SlowModel())
        monkeypatch.setenv("OPENAI_BASE_URL", server.url_for("/v1"))
        yield slow


@pytest.fixture
def dashboard(model, folder, tmp_path):
    process = Server(migrated(folder), tmp_path / "server.log")
    process.start(MEMLOUPE_MODELS="light", **{LIMIT_VARIABLE: str(STREAMLITS_THREADS + 1)})
    with httpx2.Client(base_url=process.url, timeout=120, trust_env=False) as http:
        yield http
    process.stop()


def call_tool(http, name, arguments):
    body = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    }
    return http.post("/mcp", json=body, headers={"accept": "application/json, text/event-stream"})


def refused(response):
    return (response.status_code, response.headers.get("retry-after")) == (503, "5") and (
        LIMIT_VARIABLE in response.json()["error"]["message"]
    )


def test_more_waiting_calls_than_streamlit_has_threads_stop_nothing_else(dashboard, model):
    with model.holding(STREAMLITS_THREADS + 1, dashboard):
        assert dashboard.get("/api/v1/health").status_code == 200
        dashboard.post("/api/v1/memories", json=HOME).raise_for_status()
        question = {"query": "Where do I live?"}
        assert "Porto" in dashboard.post("/api/v1/recall", json=question).raise_for_status().text
        assert "Porto" in call_tool(dashboard, "recall", question).raise_for_status().text
        assert refused(dashboard.post("/api/v1/ask", json={"message": "Hello!"}))

    assert dashboard.post("/api/v1/ask", json={"message": "Hello!"}).status_code == 200


def test_whatever_needs_the_model_is_refused_before_it_stores_anything(
    model, serve, engine, set_policy, monkeypatch
):
    monkeypatch.setenv(LIMIT_VARIABLE, "1")
    set_policy(model_importance=True, model_reading=False)
    http = serve()

    with model.holding(1, http):
        assert refused(http.post("/api/v1/ask", json={"message": HOME["text"]}))
        assert refused(http.post("/api/v1/learn", json={"messages": HOME["text"]}))
        assert refused(http.post("/api/v1/memories", json=HOME))
        assert refused(call_tool(http, "remember", HOME))
        assert not engine.find()

    assert json.loads(call_tool(http, "remember", HOME).text)["result"]["isError"] is False


@pytest.mark.parametrize("limit", ["0", "-1", "many", "1.5"])
def test_a_limit_that_is_no_count_is_named(monkeypatch, limit):
    monkeypatch.setenv(LIMIT_VARIABLE, limit)

    with pytest.raises(MemloupeError, match=LIMIT_VARIABLE):
        ChatLimit()
