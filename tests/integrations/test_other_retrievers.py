import asyncio
import sys
import threading

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langgraph.store.memory import InMemoryStore
from qdrant_client import QdrantClient, models

from memory import MemloupeError, Scope
from memory.integrations import function, langgraph_store, qdrant
from memory.integrations.loading import check_target, load_retriever
from tests.integrations.shop import FACTS

HERS = Scope(user="alice")
ALLERGY = "What is she allergic to?"
KEY = "sk-" + "A1b2" * 8
ROWS = [
    {"id": n, "text": f"note {n}", "score": 1 - n / 10, "user_id": "ab"[n % 2], "shelf": n % 3}
    for n in range(9)
]


def notes(query, k=3, filters=None, threshold=0.0):
    passing = (row for row in ROWS if all(row[name] == value for name, value in (filters or {}).items()))
    return [row for row in passing if row["score"] >= threshold][:k]


@pytest.fixture
def embed(workspace):
    return lambda texts: workspace.models.embedder().embed(texts).tolist()


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    row=st.sampled_from(ROWS),
    k=st.integers(1, 9),
    threshold=st.sampled_from([0.0, 0.45, 0.85]),
    filters=st.fixed_dictionaries(
        {}, optional={"user_id": st.sampled_from("ab"), "shelf": st.integers(0, 2)}
    ),
)
def test_every_cause_is_real_and_every_fix_returns_the_record(engine, row, k, threshold, filters):
    watched = function.watch(notes, engine, records=lambda: ROWS)
    arguments = {"k": k, "threshold": threshold, "filters": filters}

    answer = watched.why_not("note", record_id=str(row["id"]), **arguments)

    wrong = {name for name, value in filters.items() if row[name] != value}
    assert (answer.stage == "returned") == (row in notes("note", **arguments))
    assert ("other_user" in answer.stages, "filtered" in answer.stages) == (
        "user_id" in wrong,
        "shelf" in wrong,
    )
    assert ("under_threshold" in answer.stages) == (row["score"] < threshold)
    assert answer.stage == "returned" or row in notes("note", **answer.fix.arguments)


def test_without_a_list_of_records_nothing_is_called_never_stored(engine):
    watched = function.watch(notes, engine)

    assert watched.why_not("note", words="zebra", filters={"user_id": "a"}).stage == "not_found"
    assert watched.why_not("note", words="note 7", filters={"user_id": "a"}).stage == "other_user"
    with pytest.raises(MemloupeError, match="either some of its words, or its id"):
        watched.why_not("note", words=" ")


def test_a_function_keeps_its_own_arguments_and_its_very_result(engine):
    result = [f"The key is {KEY}", "Room 4471\x00"]

    def search(question, user_id, top_k=2, **extra):
        return result

    def lazy(question):
        yield from result

    assert function.watch(search, engine)(f"Is it {KEY}?", "alice", password="hunter2!") is result
    assert list(function.watch(lazy, engine)("Which room?")) == result

    (logged,) = engine.watching.latest("search", HERS, limit=5)
    assert (logged.call.query, logged.call.k) == ("Is it [secret]?", 2)
    assert (logged.call.options, logged.altered) == ({"password": "[secret]"}, True)
    assert [record.text for record in logged.records] == ["The key is [secret]", "Room 4471"]
    assert engine.watching.latest("lazy", Scope(), limit=5)[0].records is None


def test_a_locked_database_does_not_hold_their_program_up(engine, workspace, monkeypatch, caplog):
    monkeypatch.setattr("memory.integrations.watched.PATIENCE_SECONDS", 0)
    watched = function.watch(notes, engine)

    with workspace.store.write():
        assert watched("first") == watched("second") == ROWS[:3]
    for thread in (thread for thread in threading.enumerate() if thread.name == "memloupe-watch"):
        thread.join()

    assert [search.call.query for search in engine.watching.latest("notes", Scope(), limit=5)] == ["first"]
    assert "database is busy" in caplog.text


def test_the_policys_masks_and_hashing_apply(engine, set_policy):
    set_policy(mask_patterns=("note 0",), hash_queries=True)

    function.watch(notes, engine)("a private question")

    (logged,) = engine.watching.latest("notes", Scope(), limit=5)
    assert logged.hashed
    assert "private" not in logged.call.query
    assert logged.records[0].text == "[secret]"


def test_a_langgraph_store_is_used_as_before_and_explained_in_its_own_arguments(engine, embed):
    store = InMemoryStore(index={"embed": embed, "dims": 384, "fields": ["text"]})
    watched = langgraph_store.watch(store, engine, user_at=1)
    for number, (user, text, topic) in enumerate(FACTS):
        watched.put(("memories", user.partition(".")[0]), str(number), {"text": text, "topic": topic})
    hers = ("memories", "alice")

    found = watched.search(hers, query=ALLERGY, limit=2)
    awaited = asyncio.run(watched.asearch(hers, query=ALLERGY, limit=2))
    watched.search(hers)

    assert found == awaited == store.search(hers, query=ALLERGY, limit=2)
    logged = engine.watching.latest("langgraph", HERS, limit=5)
    assert [search.records[0].text for search in logged] == ["Is allergic to peanuts"] * 2
    filtered = watched.why_not(hers, query=ALLERGY, words="peanuts", filter={"topic": "food"})
    assert (filtered.stage, filtered.fix.description.partition(".")[0]) == (
        "filtered",
        "Search with filter=None",
    )
    theirs = watched.why_not(hers, query="Which van?", words="red van")
    assert (theirs.stage, theirs.fix.arguments["namespace_prefix"]) == ("other_user", ("memories", "bob"))
    assert "limit=1 cuts" in watched.why_not(hers, query=ALLERGY, words="Lisbon", limit=1).explanation
    assert watched.why_not(hers, query=ALLERGY, words="shoe size").stage == "never_stored"
    assert watched.watcher.retriever.usual_call(ALLERGY, "bob").filters == {"namespace": ["memories", "bob"]}


def test_a_qdrant_collection_names_the_condition_that_loses_a_point(engine, embed):
    client = QdrantClient(":memory:")
    client.create_collection("facts", models.VectorParams(size=384, distance=models.Distance.COSINE))
    payloads = [
        {"page_content": text, "metadata": {"user": user, "topic": topic}} for user, text, topic in FACTS
    ]
    client.upload_collection("facts", embed([text for _, text, _ in FACTS]), payloads, range(len(FACTS)))
    watched = qdrant.watch(
        client, engine, collection="facts", embed=lambda text: embed([text])[0], user_field="metadata.user"
    )
    hers = models.FieldCondition(key="metadata.user", match=models.MatchValue(value="alice"))
    private = models.FieldCondition(key="metadata.topic", match=models.MatchAny(any=["health", "money"]))
    asked = {"query_filter": models.Filter(must=hers, must_not=[private]), "limit": 3}

    found = watched.search(ALLERGY, **asked)
    answer = watched.why_not(ALLERGY, words="peanuts", **asked)

    assert found == client.query_points("facts", query=embed([ALLERGY])[0], **asked)
    (logged,) = engine.watching.latest("facts", HERS, limit=5)
    assert engine.watching.ask(watched.watcher.retriever, logged.call, HERS).records == logged.records
    assert answer.stages == ("filtered",)
    assert "the record has metadata.topic='health'" in answer.explanation
    assert watched.search(ALLERGY, **answer.fix.arguments).points[0].id == 0
    assert watched.why_not("Her dog?", words="Biscuit", **asked).stage == "other_user"
    assert watched.why_not(ALLERGY, words="peanuts", score_threshold=0.99).stage == "under_threshold"


def test_a_target_is_loaded_from_the_current_folder_whatever_its_file_is_called(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "memory.py").write_text("def find(query, k=4):\n    return [query] * k\nnumber = 3\n")

    retriever = load_retriever("memory:find")

    assert [record.text for record in retriever.search(retriever.usual_call("a", "alice"))] == ["a"] * 4
    for target, said in {
        "memory:number": "of the type int",
        "memory:gone": "AttributeError",
        "memory": "module:name",
    }.items():
        with pytest.raises(MemloupeError, match=said):
            load_retriever(target)
    with pytest.raises(MemloupeError, match="There is no module nowhere"):
        check_target("nowhere:find")
