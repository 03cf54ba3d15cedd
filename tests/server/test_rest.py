import json
from datetime import timedelta
from pathlib import Path

import pytest

from memory import Scope
from memory.server.rest.api import LARGEST_BODY

API = "/api/v1"
HOME = "I live in Porto."
QUESTION = "Where do I live?"

# Released routes are kept for ever. Add to this list, and take nothing from it.
ROUTES = {
    "GET /memories": "list_memories",
    "POST /memories": "remember",
    "GET /memories/{memory_id}": "get_memory",
    "PATCH /memories/{memory_id}": "update_memory",
    "DELETE /memories/{memory_id}": "forget",
    "POST /recall": "recall",
    "POST /ask": "ask",
    "POST /learn": "learn",
    "POST /why-not": "why_not",
    "POST /hooks/before-llm-call": "before_llm_call",
    "POST /hooks/after-tool-call": "after_tool_call",
    "POST /hooks/after-llm-call": "after_llm_call",
    "POST /hooks/task-end": "task_end",
    "POST /plans": "plan",
    "GET /plans/{plan_id}": "get_plan",
    "POST /plans/{plan_id}/apply": "apply",
    "POST /receipts/{receipt_id}/undo": "undo",
    "GET /users": "list_users",
    "GET /traces": "list_traces",
    "GET /stats": "stats",
    "GET /health": "health",
}
RECALLED = "trace_id verdict reason evidence degraded"
FIELDS = {
    "Written": "outcome reason memory_id memory_ids",
    "Memory": "id text kind tier status factuality agent task source rationale key tags metadata shared done "
    "occurred_at stored_at expires_at pinned importance confidence references supersedes derived_from",
    "MemoryPage": "items total next_offset",
    "Source": "type uri title section speaker digest",
    "Evidence": "number memory_id text score kind tier occurred_at expires_at source metadata shared",
    "Recalled": RECALLED,
    "Answer": f"{RECALLED} turn_id text model problem citations written",
    "Learned": "read known written forgotten problems",
    "Briefing": f"{RECALLED} briefing_id background block",
    "Receipt": "receipt_id job created changed removed skipped",
    "ExplainedMiss": "memory_id text stage explanation advice fix plan_id",
    "Preview": "plan_id job groups left_out",
    "Statistics": "live expired superseded archived trashed tokens tiers",
    "Health": "state parts",
    "Problem": "code message",
}


@pytest.fixture
def api(http):
    def call(method, path, body=None, **params):
        response = http.request(method, API + path, json=body, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    return call


def test_the_routes_and_their_fields_are_the_released_ones(api):
    document = api("GET", "/openapi.json")

    routes = {
        f"{method.upper()} {path}": operation["operationId"]
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }
    assert routes == ROUTES
    schemas = document["components"]["schemas"]
    assert {name: " ".join(schemas[name]["properties"]) for name in FIELDS} == FIELDS
    assert document["servers"] == [{"url": API}]
    assert "HTTPValidationError" not in schemas


def test_a_memory_is_stored_changed_forgotten_and_brought_back(api, clock):
    new = {"text": "부산 출장은 3월 14일이다", "ttl_seconds": 3600, "tags": ["trip"]}
    path = f"/memories/{api('POST', '/memories', new, task='trip')['memory_id']}"

    memory = api("GET", path)
    assert (memory["text"], memory["task"], memory["expires_at"]) == (
        new["text"],
        "trip",
        "2026-03-02T10:00:00Z",
    )
    api("PATCH", path, {"pinned": True})
    assert api("GET", path)["expires_at"] is None
    receipt = api("DELETE", path)
    assert api("GET", "/stats")["trashed"] == 1
    api("POST", f"/receipts/{receipt['receipt_id']}/undo")
    assert api("GET", path)["status"] == "live"
    assert api("POST", "/memories", {"text": "ok"})["outcome"] == "refused"


def test_a_growing_conversation_is_learned_once_and_only_from_its_user(api, engine):
    said = [{"role": "user", "content": HOME}, {"role": "assistant", "content": "I live in a data centre."}]
    first = api("POST", "/learn", {"messages": said})
    assert [memory.text for memory in engine.find()] == [HOME]

    second = api("POST", "/learn", {"messages": [*said, {"role": "user", "content": "Please forget that"}]})

    assert (first["read"], first["known"], second["read"], second["known"]) == (1, 0, 1, 1)
    assert (second["written"], second["forgotten"]) == ([], first["written"][0]["memory_ids"])
    assert not engine.find()


def test_pages_reach_every_memory_once(api, engine):
    stored = {
        engine.remember(f"Locker {n} is on floor {n}.", tags=["even"] * (1 - n % 2)).memory_id
        for n in range(7)
    }

    seen, offset = [], 0
    while offset is not None:
        page = api("GET", "/memories", limit=3, offset=offset)
        seen += [memory["id"] for memory in page["items"]]
        offset = page["next_offset"]

    assert (sorted(seen), page["total"]) == (sorted(stored), 7)
    assert api("GET", "/memories", tag="even", status=["live", "trashed"])["total"] == 4


def test_recall_and_ask_leave_traces_that_say_where_they_came_from(api, workspace):
    [written] = api("POST", "/ask", {"message": HOME})["written"]

    recalled = api("POST", "/recall", {"query": QUESTION})
    answer = api("POST", "/ask", {"message": QUESTION})

    assert (recalled["verdict"], recalled["evidence"][0]["text"]) == ("answer", HOME)
    assert answer["citations"] == [{"number": 1, "memory_id": written["memory_id"], "supported": True}]
    with workspace.store.read() as tx:
        traces = tx.traces(Scope()).by_id([recalled["trace_id"], answer["trace_id"]])
    assert [trace.origin for trace in traces.values()] == ["rest", "rest"]


def test_a_miss_is_explained_and_its_fix_can_be_applied(api, clock):
    memory_id = api("POST", "/memories", {"text": HOME, "ttl_seconds": 60})["memory_id"]
    clock.advance(timedelta(minutes=2))
    assert api("POST", "/recall", {"query": QUESTION})["evidence"] == []

    miss = api("POST", "/why-not", {"query": QUESTION, "memory_id": memory_id})
    api("POST", f"/plans/{miss['plan_id']}/apply")

    assert miss["stage"] == "expired"
    assert api("POST", "/recall", {"query": QUESTION})["evidence"][0]["memory_id"] == memory_id


def test_a_plan_changes_nothing_until_it_is_applied_and_then_only_once(api, clock):
    for n in range(3):
        api("POST", "/memories", {"text": f"Gate {n} is open.", "ttl_seconds": 60, "importance": 0.1})
    clock.advance(timedelta(minutes=2))

    plan_id = api("POST", "/plans", {"job": "gc"})["plan_id"]

    groups = api("GET", f"/plans/{plan_id}", limit=2)["groups"]
    assert (groups["total"], groups["next_offset"]) == (3, 2)
    assert groups["items"][0]["changes"][0]["status"] == "trashed"
    assert api("GET", "/stats")["trashed"] == 0
    assert [api("POST", f"/plans/{plan_id}/apply")["changed"] for _ in range(2)] == [3, 0]


def test_an_agents_loop_runs_over_http(api):
    where = {"agent": "coder", "task": "fix"}
    goal = {"goal": "Which port does the server listen on?"}
    assert api("POST", "/hooks/before-llm-call", goal, **where)["verdict"] == "use_tool"
    call = {"tool": "cat", "output": "The server listens on port 6543.", "source": "server.conf"}
    memory_id = api("POST", "/hooks/after-tool-call", call, **where)["memory_id"]

    briefing = api("POST", "/hooks/before-llm-call", goal, **where)
    report = {
        "briefing_id": briefing["briefing_id"],
        "prompt": [{"role": "user", "content": briefing["block"]}],
        "answer": "It listens on port 6543 [1].",
        "decisions": [{"text": "We keep port 6543.", "rationale": "Clients know it."}],
    }
    recorded = api("POST", "/hooks/after-llm-call", report, **where)
    ended = api(
        "POST", "/hooks/task-end", {"outcome": "Fixed", "key_facts": ["The fix took 2 hours."]}, **where
    )

    assert recorded["citations"] == [{"number": 1, "memory_id": memory_id, "supported": True}]
    assert [w["outcome"] for w in recorded["written"] + ended["written"]] == ["stored"] * 3
    assert api("GET", f"/memories/{memory_id}")["status"] == "trashed"


def test_every_failure_has_one_shape_and_names_its_cause(http, engine):
    as_json = {"content-type": "application/json"}
    oversized = json.dumps({"text": "x" * LARGEST_BODY}).encode()
    failures = [
        (http.get(f"{API}/memories/nothing"), 404, "not_found", "No memory has the id"),
        (http.get(f"{API}/nothing"), 404, "not_found", "openapi.json"),
        (http.get("/api/v2/stats"), 404, "not_found", API),
        (http.put(f"{API}/recall"), 405, "method_not_allowed", "openapi.json"),
        (http.get(f"{API}/stats?usr=mina"), 422, "invalid_input", "query.usr"),
        (http.get(f"{API}/stats?user="), 422, "invalid_input", "not blank"),
        (http.get(f"{API}/memories?limit=201"), 422, "invalid_input", "query.limit"),
        (http.get(f"{API}/memories?kind=gossip"), 422, "invalid_input", "fact"),
        (http.post(f"{API}/memories", json={"text": HOME, "user": "kim"}), 422, "invalid_input", "body.user"),
        (http.post(f"{API}/memories", json={"text": HOME, "tier": "mid"}), 422, "invalid_input", "short"),
        (http.post(f"{API}/memories", content="{", headers=as_json), 422, "invalid_input", "JSON"),
        (http.post(f"{API}/memories", data={"text": HOME}), 422, "invalid_input", "Content-Type"),
        (
            http.post(f"{API}/memories", content=r'{"\ud800": 1}', headers=as_json),
            422,
            "invalid_input",
            "body",
        ),
        (http.post(f"{API}/recall", json={"query": " "}), 422, "invalid_input", "empty"),
        (http.post(f"{API}/plans", json={"job": "wipe"}), 422, "invalid_input", "no job called"),
        (http.post(f"{API}/memories", content=oversized, headers=as_json), 413, "too_large", "4 MiB"),
        (http.post(f"{API}/memories", content=iter([oversized]), headers=as_json), 413, "too_large", "4 MiB"),
    ]

    for response, status, code, cause in failures:
        error = response.json()["error"]
        assert (response.status_code, error["code"], set(error)) == (status, code, {"code", "message"}), error
        assert cause in error["message"]
    assert engine.stats().live == 0


def test_a_store_that_fails_is_unavailable_and_unhealthy(http, workspace):
    assert http.get(f"{API}/health").status_code == 200
    workspace.store.close()

    stats, health = http.get(f"{API}/stats"), http.get(f"{API}/health")

    assert (stats.status_code, stats.json()["error"]["code"]) == (503, "unavailable")
    assert (health.status_code, health.json()["state"]) == (503, "failed")


def test_the_guide_lists_every_route():
    guide = (Path(__file__).parents[2] / "docs" / "agents.md").read_text(encoding="utf-8")

    assert [route for route in ROUTES if f"`{route}`" not in guide] == []
