import json
from contextlib import closing

import pytest
from qdrant_client import QdrantClient, models
from werkzeug import Response

from memory import MemloupeError
from tests.importing.samples import counts, drafts, read_at, texts

pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")

PAYLOADS = {
    "mem0": [{"data": "Keeps ferrets.", "userId": "ada", "createdAt": "2025-11-05T12:00:00Z"}, {"hash": "h"}],
    "mem0_entities": [{"data": "ferrets"}],
    "chain": [{"page_content": "The bus leaves at six.", "metadata": {"source": "times.txt"}}],
    "llama": [
        {"_node_content": json.dumps({"text": "Fire it slowly."}), "creation_date": "2026-01-15"},
        {"_node_content": json.dumps({"text_resource": {"text": "Let it cool."}})},
        {"text": "Then glaze it."},
    ],
    "mcp": [{"document": "Ship on Fridays.", "metadata": None}],
    "custom": [{"body": f"Box {n} is full."} for n in range(300)],
}


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    """The other tool keeps its folder open, and so locked."""
    folder = tmp_path_factory.mktemp("qdrant")
    with closing(QdrantClient(path=str(folder))) as client:
        for name, payloads in PAYLOADS.items():
            client.create_collection(name, {"own": models.VectorParams(size=2, distance="Cosine")})
            points = [
                models.PointStruct(id=n, vector={"own": [1, 0]}, payload=p) for n, p in enumerate(payloads)
            ]
            client.upsert(name, points)
        yield folder


@pytest.mark.parametrize(
    ("collection", "expected"),
    [
        ("mem0", [("Keeps ferrets.", "2025-11-05")]),
        ("chain", [("The bus leaves at six.", None)]),
        ("llama", [("Fire it slowly.", "2026-01-15"), ("Let it cool.", None), ("Then glaze it.", None)]),
        ("mcp", [("Ship on Fridays.", None)]),
    ],
)
def test_each_tools_text_is_found_by_itself(theirs, collection, expected):
    found = drafts(read_at(theirs, collection=collection))
    assert [(d.text, d.occurred_at and str(d.occurred_at.date())) for d in found] == expected


def test_what_is_left_open_is_asked_for(theirs):
    with pytest.raises(MemloupeError, match=r"chain, custom, llama, mcp, mem0\.$"):
        read_at(theirs)
    with pytest.raises(MemloupeError, match="Choose the field that holds it: body"):
        read_at(theirs, collection="custom")
    assert len(set(texts(read_at(theirs, collection="custom", columns={"text": "body"})))) == 300


def test_a_folder_is_left_untouched_and_the_copy_is_recalled(theirs, engine, scope):
    def files():
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in theirs.rglob("*")
        }

    before = files()
    report, again = (engine.import_file(theirs, scope=scope, collection="mem0") for _ in range(2))

    assert (counts(report), counts(again), files()) == ((1, 0, 0, 1), (0, 1, 0, 1), before)
    assert "Memloupe's retrieval" in report.notes[0]
    assert engine.recall("ferrets", scope=scope).evidence[0].memory.tags == ("user:ada",)


@pytest.fixture
def server(httpserver):
    """Answers as Qdrant does, one point at a time."""

    def scroll(request):
        if request.headers.get("api-key") != "their-key":
            return Response(status=403)
        at = request.json.get("offset") or 0
        point = {"id": at, "payload": {"document": f"Shelf {at} holds the jam."}}
        page = {"points": [point], "next_page_offset": None if at else 1}
        return Response(json.dumps({"result": page, "status": "ok", "time": 0}), mimetype="application/json")

    httpserver.expect_request("/collections", "GET").respond_with_json(
        {"result": {"collections": [{"name": "jam"}]}}
    )
    httpserver.expect_request("/collections/jam/points/scroll", "POST").respond_with_handler(scroll)
    httpserver.expect_request("/shop/collections").respond_with_data("<html>A shop</html>")
    return httpserver


@pytest.mark.parametrize("path", ["/", "/collections/jam", "/dashboard#/collections/jam"])
def test_a_server_is_only_listed_and_scrolled(server, path):
    assert len(read_at(server.url_for("/").rstrip("/") + path, api_key="their-key")) == 2
    assert {request.path for request, _ in server.log} <= {"/collections", "/collections/jam/points/scroll"}


def test_a_wrong_key_or_address_names_the_remedy_and_no_key_is_kept(server, engine, scope, folder):
    url = server.url_for("/")
    for address, key, remedy in [
        (url, "wrong", "Check the API key"),
        (url + "shop", None, "cannot be read as a Qdrant server"),
        (url.replace("//", "//me:hunter2@"), None, "holds a password"),
    ]:
        with pytest.raises(MemloupeError, match=remedy) as raised:
            engine.import_file(address, scope=scope, api_key=key)
        assert "hunter2" not in str(raised.value)

    assert engine.import_file(url, scope=scope, api_key="their-key").stored == 2
    assert not any(b"their-key" in path.read_bytes() for path in folder.glob("memloupe.db*"))


def refusal(status, reason, **headers):
    return Response(json.dumps({"status": {"error": reason}}), status, headers)


def test_a_strict_collection_is_read_in_the_pages_and_at_the_rate_that_it_allows(server):
    for reply in (
        refusal(400, 'Bad request: Limit exceeded 256 > 5 for "limit".'),
        refusal(429, "Rate limiting exceeded", **{"Retry-After": "0"}),
    ):
        server.expect_oneshot_request("/collections/jam/points/scroll").respond_with_response(reply)

    assert len(read_at(server.url_for("/collections/jam"), api_key="their-key")) == 2
    assert [request.json["limit"] for request, _ in server.log] == [256, 5, 5, 5]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (refusal(429, "Slow down", **{"Retry-After": "0"}), r"over its rate limit \(Slow down\)"),
        (refusal(429, "Slow down", **{"Retry-After": "3600"}), "over its rate limit"),
        (refusal(429, "Slow down"), r"429 \(Slow down\). Try again later"),
        (refusal(400, "Timeout too long for their-key"), r"400 \(Timeout too long for …\)"),
    ],
)
def test_a_servers_refusal_is_passed_on_with_its_reason(httpserver, reply, cause):
    httpserver.expect_request("/collections/jam/points/scroll").respond_with_response(reply)

    with pytest.raises(MemloupeError, match=cause):
        read_at(httpserver.url_for("/collections/jam"), api_key="their-key")
