import time

import pytest
from sqlalchemy import select

from memory.core.errors import InvalidInputError
from memory.server.endpoints import Endpoints
from memory.store.database.schema import metadata
from memory.store.settings.api_keys import Keys
from tests.server.mcp_client import over_http

SECRET = "a secret for the tests"
OPERATOR = {"authorization": f"Bearer {SECRET}"}
PATHS = ("/", "/api/v1/stats", "/api/v1/openapi.json", "/mcp")
CODE = "The vault code is 740291."


def statuses(http, headers=None):
    return [http.get(path, headers=headers).status_code for path in PATHS]


OPEN = [200, 200, 200, 405]  # MCP takes only POST.


def test_on_loopback_programs_get_in_and_other_sites_do_not(http, engine):
    port = http.base_url.port
    for own in ({}, {"host": f"localhost:{port}"}, {"host": "[::1]"}, {"origin": f"http://127.0.0.1:{port}"}):
        assert statuses(http, own) == OPEN, own
    for foreign in (
        {"host": f"rebound.invalid:{port}", "origin": f"http://rebound.invalid:{port}"},
        {"host": "localhost.invalid"},
        {"host": "[::1"},
        {"origin": "https://site.invalid"},
        {"origin": f"http://127.0.0.1:{port + 1}"},
        {"origin": "null"},
        {"x-forwarded-for": "127.0.0.2"},
    ):
        assert statuses(http, foreign) == [403] * 4, foreign
        assert http.post("/api/v1/memories", json={"text": CODE}, headers=foreign).status_code == 403
    assert statuses(http, {"sec-fetch-site": "cross-site"}) == [200, 403, 403, 403]
    assert http.get("/").headers["x-frame-options"] == "SAMEORIGIN"
    assert engine.stats().live == 0


def test_a_secret_guards_everything_but_health(serve, new_key):
    http = serve(SECRET)

    assert statuses(http) == statuses(http, {"authorization": "Bearer wrong"}) == [401] * 4
    assert statuses(http, OPERATOR) == statuses(http, OPERATOR | {"host": "memory.invalid"}) == OPEN
    assert statuses(http, OPERATOR | {"origin": "https://site.invalid"}) == [403] * 4
    assert statuses(http, new_key("acme")) == [401, *OPEN[1:]]
    assert http.get("/api/v1/health").json()["parts"] == []
    assert http.get("/api/v1/health", headers=OPERATOR).json()["parts"]


def test_signing_in_leads_back_to_the_page_and_lasts_a_week(serve, monkeypatch):
    http = serve(SECRET)
    assert 'value="/activity?user=a&amp;task=%22b"' in http.get('/activity?user=a&task="b').text

    assert http.post("/sign-in", data={"secret": "틀린 비밀"}).status_code == 401
    assert not http.cookies
    for onward, led_to in (("//site.invalid", "/"), ("/\\site.invalid", "/"), ("/?user=a", "/?user=a")):
        signed_in = http.post("/sign-in", data={"secret": SECRET, "next": onward})
        assert (signed_in.status_code, signed_in.headers["location"]) == (303, led_to)

    assert statuses(http) == OPEN
    assert "HttpOnly" in signed_in.headers["set-cookie"]
    cookie = {"cookie": signed_in.headers["set-cookie"].split(";")[0]}
    assert SECRET not in cookie["cookie"]
    assert statuses(serve("another secret for the tests"), cookie) == [401] * 4
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: int(time.time()) + 8 * 86_400)
    assert statuses(http, cookie) == [401] * 4


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
@pytest.mark.parametrize("address", ["0.0.0.0", None])
async def test_streamlit_run_by_hand_needs_the_secret_too(anyio_backend, address):
    with pytest.raises(InvalidInputError, match="MEMLOUPE_SECRET"):
        async with Endpoints(lambda: None).running(address):
            pass


def test_a_revoked_key_stops_at_once_even_where_none_is_needed(http, workspace, new_key, clock):
    key = new_key("acme")
    assert statuses(http, key) == OPEN

    with workspace.store.write() as tx:
        keys = Keys(tx.connection)
        keys.revoke(keys.listed()[0].id, clock.now())

    assert statuses(http, key)[1:] == [401] * 3


def test_a_key_for_one_user_opens_no_other(http, engine, scope, new_key):
    engine.remember(CODE, scope=scope)

    assert http.get("/api/v1/stats", headers=new_key("acme", user="mina")).json()["live"] == 1
    assert http.get("/api/v1/stats?user=mina", headers=new_key("acme", user="omar")).status_code == 403


def rows_of(tenant, workspace):
    with workspace.store.read() as tx:
        tables = [table for table in metadata.sorted_tables if "user" in table.c]
        return {t.name: tx.connection.execute(select(t).where(t.c.tenant == tenant)).all() for t in tables}


def test_a_second_tenants_key_gets_nothing_from_any_route_or_tool(serve, workspace, new_key):
    http, ours, theirs = serve(SECRET), new_key("acme"), new_key("globex")
    where, question = {"user": "mina", "task": "vault"}, "What is the vault code?"

    def call(route, body, key, ids, **named):
        method, path = route.split()
        filled = body and {name: ids.get(name, value) for name, value in body.items()}
        url = "/api/v1" + path.format(**ids)
        return http.request(method, url, json=filled, params=where | named, headers=key)

    ids = call("POST /memories", {"text": CODE, "tier": "work"}, ours, {}).json()
    ids |= call("PATCH /memories/{memory_id}", {"importance": 0.1}, ours, ids).json()
    ids |= call("POST /hooks/before-llm-call", {"goal": question}, ours, {}).json()
    ids |= call("POST /plans", {"job": "end_task"}, ours, {}).json()
    real = {name: ids[name] for name in ("memory_id", "receipt_id", "briefing_id", "plan_id")}
    absent = dict.fromkeys(real, "00000000-0000-7000-8000-000000000000")
    before = rows_of("acme", workspace)

    by_id = {
        "GET /memories/{memory_id}": None,
        "PATCH /memories/{memory_id}": {"text": "It is 1."},
        "DELETE /memories/{memory_id}": None,
        "POST /why-not": {"query": question, "memory_id": ...},
        "POST /hooks/after-llm-call": {"briefing_id": ..., "prompt": "", "answer": ""},
        "GET /plans/{plan_id}": None,
        "POST /plans/{plan_id}/apply": None,
        "POST /receipts/{receipt_id}/undo": None,
    }
    by_scope = {
        "GET /memories": None,
        "GET /stats": None,
        "GET /traces": None,
        "GET /users": None,
        "POST /recall": {"query": question, "all_tasks": True},
        "POST /ask": {"message": "What do you know about me?"},
        "POST /hooks/before-llm-call": {"goal": question},
        "POST /plans": {"job": "end_task"},
        "POST /memories": {"text": "The sky is blue at 12."},
        "POST /hooks/after-tool-call": {"tool": "ls", "output": "There are 3 files."},
        "POST /learn": {"messages": [{"role": "user", "content": "Forget the vault code."}]},
        "POST /hooks/task-end": {"outcome": "Done"},
    }
    paths = http.get("/api/v1/openapi.json", headers=theirs).json()["paths"]
    assert {*by_id, *by_scope, "GET /health"} == {f"{m.upper()} {p}" for p in paths for m in paths[p]}

    def alike(text):
        for name, id_ in real.items():
            text = text.replace(id_, absent[name])
        return text

    for route, body in by_id.items():
        foreign, missing = call(route, body, theirs, real), call(route, body, theirs, absent)
        assert (foreign.status_code, alike(foreign.text)) == (404, missing.text), route
    assert call("GET /stats", None, theirs, {}).json()["live"] == 0
    for route, body in by_scope.items():
        response = call(route, body, theirs, {})
        assert response.status_code == 200, route
        assert "740291" not in response.text
        assert alike(response.text) == response.text
    for route, body in (by_id | by_scope).items():
        assert call(route, body, theirs, real, tenant="acme").status_code == 403, route
    assert call("GET /health", None, theirs, {}).json()["parts"] == []

    # An id may also ride in a body.
    own = call("POST /hooks/before-llm-call", {"goal": question}, theirs, {}).json()["briefing_id"]
    for route, body_with in {
        "POST /memories": lambda id_: {"text": "It is 1.", "supersedes": id_},
        "POST /hooks/after-llm-call": lambda id_: {
            "briefing_id": own,
            "prompt": "",
            "answer": "",
            "used_ids": [id_],
        },
    }.items():
        foreign, missing = (call(route, body_with(i["memory_id"]), theirs, {}) for i in (real, absent))
        assert (foreign.status_code, alike(foreign.text)) == (404, missing.text), route

    foreign, missing = (
        call("POST /plans", {"job": "restore", "memory_ids": [i["memory_id"]]}, theirs, {}).json()
        for i in (real, absent)
    )
    assert (foreign["groups"]["total"], alike(str(foreign["left_out"]))) == (0, str(missing["left_out"]))

    assert http.post("/mcp?tenant=acme", json={}, headers=theirs).status_code == 403
    with over_http(http.base_url.join("/mcp?user=mina&task=vault"), theirs) as tools:
        assert set(tools.listed()) == {
            "recall",
            "forget",
            "why_not",
            "remember",
            "brief",
            "list_memories",
            "mark_done",
        }
        assert "740291" not in str([tools("brief"), tools("list_memories")])
        assert "740291" not in str(tools("recall", query=question, tenant="acme"))
        assert tools.call("why_not", query=question, words="740291").is_error
        for name in ("forget", "why_not", "mark_done"):
            foreign, missing = (
                tools.call(name, query=question, memory_id=i["memory_id"]) for i in (real, absent)
            )
            assert (foreign.is_error, alike(foreign.content[0].text)) == (True, missing.content[0].text)
        assert tools("remember", text=CODE, tenant="acme")["outcome"] == "stored"  # And not a duplicate.

    assert rows_of("acme", workspace) == before
    assert all(call(route, by_id[route], ours, real).status_code == 200 for route in reversed(by_id))


def test_a_users_key_reads_what_is_shared_and_cannot_change_it(serve, new_key):
    http, tenants, users = serve(SECRET), new_key("acme"), new_key("acme", user="mina")
    shared, question = {"text": CODE, "shared": True}, {"query": "What is the vault code?"}
    memory_id = http.post("/api/v1/memories", json=shared, headers=tenants).json()["memory_id"]
    its_path = f"/api/v1/memories/{memory_id}"

    assert http.post("/api/v1/recall", json=question, headers=users).json()["evidence"][0]["shared"]
    assert http.get(its_path, headers=users).json()["shared"]
    for method, path, body in (
        ("POST", "/api/v1/memories", shared),
        ("POST", "/api/v1/memories", {"text": "It is 1.", "supersedes": memory_id}),
        ("PATCH", its_path, {"text": "It is 1."}),
        ("DELETE", its_path, None),
        ("DELETE", f"{its_path}?user=(shared)", None),
    ):
        assert http.request(method, path, json=body, headers=users).status_code == 403, (method, path)
    with over_http(http.base_url.join("/mcp"), users) as tools:
        assert tools.call("forget", memory_id=memory_id).is_error

    others = new_key("globex")
    assert http.post("/api/v1/recall", json=question, headers=others).json()["evidence"] == []
    assert http.get(f"{its_path}?user=(shared)", headers=others).status_code == 404
    assert http.delete(f"{its_path}?user=(shared)", headers=tenants).json()["changed"] == 1
