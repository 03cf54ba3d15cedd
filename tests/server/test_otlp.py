import gzip
import json

import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.language_models import FakeListChatModel
from langchain_core.vectorstores import InMemoryVectorStore
from openinference.instrumentation import using_user
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from memory import Engine, Scope
from memory.server.rest.dependencies import LARGEST_BODY
from tests.migrated import migrated

HERS = Scope(user="alice")
SECRET = "a-long-enough-secret-for-the-test"


def provider_for(http, **options):
    """It sends each span by itself, so a trace arrives in pieces."""
    provider = TracerProvider(shutdown_on_exit=False)
    exporter = OTLPSpanExporter(str(http.base_url.join("/v1/traces")), **options)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    return provider


def any_value(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(any_value, value))}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": k, "value": any_value(v)} for k, v in value.items()]}}
    return {{str: "stringValue", int: "intValue", float: "doubleValue"}[type(value)]: value}


def export(*spans):
    listed = [
        {
            "traceId": "5b8efff798038103d269b633813fc60c",
            "spanId": f"{number:016x}",
            "name": "step",
            "kind": 3,
            "startTimeUnixNano": str(number * 10**9),
            "endTimeUnixNano": str(number * 10**9 + 12 * 10**6),
            "attributes": any_value(attributes)["kvlistValue"]["values"],
        }
        for number, attributes in enumerate(spans, start=1)
    ]
    return {"resourceSpans": [{"scopeSpans": [{"spans": listed}]}]}


def searching(user=None):
    return {
        "gen_ai.operation.name": "search_memory",
        "gen_ai.memory.store.id": "prefs",
        "gen_ai.memory.query.text": "Which seat?",
        "gen_ai.memory.records": [{"id": "m1", "content": "Likes window seats. PIN is 4471", "score": 0.9}],
    } | ({"user.id": user} if user else {})


def listed(http, **options):
    return http.get("/api/v1/traces", **options).json()["items"]


@pytest.mark.parametrize("compression", [Compression.NoCompression, Compression.Gzip])
def test_an_instrumented_langchain_app_is_logged_and_its_answer_checked(http, engine, compression):
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    store.add_documents([Document("Alice is allergic to peanuts."), Document("Alice lives in Porto.")])
    model = FakeListChatModel(responses=["Alice is allergic to peanuts. Alice lives in Madrid."])
    chain = store.as_retriever() | str | model
    instrumentor = LangChainInstrumentor()
    instrumentor.instrument(tracer_provider=provider_for(http, compression=compression))
    try:
        with using_user("alice"):
            chain.invoke("What is Alice allergic to?")
    finally:
        instrumentor.uninstrument()

    (item,) = listed(http)
    assert (item["query"], item["user"], item["origin"]) == ("What is Alice allergic to?", "alice", "watched")
    search = engine.watching.get(item["id"], HERS)
    assert {record.text for record in search.records} == {
        "Alice is allergic to peanuts.",
        "Alice lives in Porto.",
    }
    assert [claim.supported for claim in search.answer] == [True, False]


def test_a_reranker_joins_the_search_that_fed_it(http, engine):
    def documents(prefix, *ids):
        return {f"{prefix}.{n}.document.{key}": id_ for n, id_ in enumerate(ids) for key in ("id", "content")}

    tracer = provider_for(http).get_tracer("app")
    found = {"openinference.span.kind": "RETRIEVER", "input.value": "Which?", "user.id": "alice"}
    reranker = documents("reranker.input_documents", "a", "b") | documents("reranker.output_documents", "b")
    with tracer.start_as_current_span("request"):
        tracer.start_span("letters", attributes=found | documents("retrieval.documents", "a", "b")).end()
        tracer.start_span("digits", attributes=found).end()
        tracer.start_span("rerank", attributes=reranker | {"openinference.span.kind": "RERANKER"}).end()

    digits, letters = (engine.watching.get(item["id"], HERS) for item in listed(http))
    assert ([r.id for r in letters.records], [r.id for r in letters.returned]) == (["a", "b"], ["b"])
    assert digits.came_back_empty


def test_genai_spans_in_json_are_masked_and_kept_once(http, engine):
    reply = [{"role": "assistant", "parts": [{"type": "text", "content": "Likes window seats."}]}]
    body = export(
        searching(),
        {
            "gen_ai.operation.name": "chat",
            "gen_ai.output.messages": json.dumps(reply),
            "gen_ai.usage.input_tokens": 70,
        },
        {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.top_k": 5},
        {"http.route": "/ask", "user.id": "alice"},
    )
    packed = {"content-type": "application/json", "content-encoding": "gzip"}

    first = http.post("/v1/traces", json=body)
    again = http.post("/v1/traces", content=gzip.compress(json.dumps(body).encode()), headers=packed)

    assert [(r.status_code, r.json()) for r in (first, again)] == [(200, {})] * 2
    bare, search = (engine.watching.get(item["id"], HERS) for item in listed(http))
    assert (search.retriever, search.milliseconds, search.tokens) == ("prefs", 12, 70)
    assert search.records[0].text == "Likes window seats. PIN is [secret]"
    assert [claim.supported for claim in search.answer] == [True]
    assert (bare.call.query, bare.call.k, bare.records, bare.came_back_empty) == ("", 5, None, False)
    assert bare.answer == ()


def test_a_span_goes_only_where_its_key_allows(serve, new_key):
    http, hers = serve(SECRET), new_key("shop", user="alice")
    operator = {"authorization": f"Bearer {SECRET}"}

    assert http.post("/v1/traces", json=export(searching())).status_code == 401
    assert http.post("/v1/traces", json=export(searching("bob")), headers=hers).status_code == 403
    assert http.post("/v1/traces?tenant=bank", json=export(searching()), headers=hers).status_code == 403
    mixed = http.post("/v1/traces", json=export(searching("bob"), searching("alice")), headers=hers)
    http.post("/v1/traces", json=export(searching("bob")), headers=new_key("shop"))

    assert mixed.json()["partialSuccess"]["rejectedSpans"] == "1"
    assert [item["user"] for item in listed(http, headers=hers)] == ["alice"]
    assert [item["user"] for item in listed(http, params={"tenant": "shop"}, headers=operator)] == [
        "bob",
        "alice",
    ]
    assert listed(http, headers=operator) == []


def test_a_bad_request_is_refused_with_its_cause(http):
    as_json, protobuf = {"content-type": "application/json"}, {"content-type": "application/x-protobuf"}
    packed = protobuf | {"content-encoding": "gzip"}
    for body, headers, status in [
        (b"{", as_json, 400),
        (b"[1]", as_json, 400),
        (b'{"resourceSpans": 3}', as_json, 400),
        (b"\xff\xff", protobuf, 400),
        (b"plain", packed, 400),
        (gzip.compress(b"")[:-4], packed, 400),
        (gzip.compress(bytes(LARGEST_BODY + 1)), packed, 413),
        (bytes(LARGEST_BODY + 1), protobuf, 413),
        (b"{}", {"content-type": "text/plain"}, 415),
        (b"{}", as_json | {"origin": "http://elsewhere.example"}, 403),
    ]:
        response = http.post("/v1/traces", content=body, headers=headers)
        assert (response.status_code, bool(response.json()["error"]["message"])) == (status, True), body[:20]


@pytest.mark.parametrize("with_text", [False, True])
def test_our_recalls_go_out_as_spans_and_their_text_only_if_asked(
    http, engine, tmp_path, monkeypatch, with_text
):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", str(http.base_url))
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", str(with_text))
    with Engine.open(migrated(tmp_path / "sender"), models="light") as sender:
        written = sender.remember("I live in Porto.", scope=HERS)
        sender.recall("Where do I live?", scope=HERS)

    (search,) = engine.watching.latest("memloupe", HERS, limit=5)
    (record,) = search.records
    assert record.id == written.memory_id
    assert (search.call.query, record.text) == (
        ("Where do I live?", "I live in Porto.") if with_text else ("", "")
    )
