import asyncio
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from langgraph.store.base import GetOp, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

from memory import MemloupeError, Scope
from memory.integrations.langgraph import MemloupeStore
from memory.store.logs.activity import Act, Activity

MINA = ("memories", "mina")

labels = st.sampled_from(["a", "a-b", "a/", "가"])
namespaces = st.lists(labels, min_size=1, max_size=3).map(tuple)
keys = st.sampled_from(["k", " k", ""])
scalars = st.sampled_from([None, True, False, 0, 1, 2.5, 2**70, "", "ok", " Tea\0 e\u0301\r\n"])
names = st.sampled_from(["content", "x", "x.y", 'q"'])
anything = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner), max_leaves=3
)
values = st.builds(lambda fields, n: fields | {"n": n}, st.dictionaries(names, anything), st.integers(0, 3))
conditions = anything | st.dictionaries(st.sampled_from(["$eq", "$ne"]), anything, min_size=1)
orderings = st.dictionaries(
    st.sampled_from(["$gt", "$gte", "$lt", "$lte"]), st.integers(0, 3), min_size=1, max_size=2
)
filters = st.dictionaries(names, conditions, max_size=1) | st.fixed_dictionaries({"n": orderings})
patterns = st.builds(
    MatchCondition,
    st.sampled_from(["prefix", "suffix"]),
    st.lists(labels | st.just("*"), max_size=2).map(tuple),
)
puts = st.builds(PutOp, namespaces, keys, values, st.sampled_from([None, None, False, ["x"]]), st.none())
reads = st.one_of(
    st.builds(
        SearchOp,
        st.lists(labels, max_size=1).map(tuple),
        filters,
        st.just(50),
        st.just(0),
        st.sampled_from([None, None, "tea"]),
    ),
    st.builds(
        ListNamespacesOp,
        st.lists(patterns, max_size=2).map(tuple),
        st.none() | st.integers(1, 2),
        st.integers(1, 5),
        st.integers(0, 1),
    ),
)


@pytest.fixture
def store(engine):
    return MemloupeStore(engine, user_at=1)


def comparable(result):
    """Neither store promises an order without a query, nor the same times. A repr tells True from 1."""
    if isinstance(result, list) and not all(isinstance(each, tuple) for each in result):
        return sorted(map(comparable, result))
    return repr((result.namespace, result.key, result.value)) if hasattr(result, "value") else result


def test_it_does_what_langgraphs_own_store_does(engine):
    users = count()

    @settings(max_examples=8, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(st.lists(puts, min_size=3, max_size=5), st.lists(reads, min_size=8, max_size=12), values)
    def same(first, asked, newer):
        ours, theirs = MemloupeStore(engine, scope=Scope(user=f"user-{next(users)}")), InMemoryStore()
        gets = [GetOp(put.namespace, put.key) for put in first]
        changes = [first[0]._replace(value=None), first[1]._replace(value=newer), first[2]]
        for batch in (first, changes + gets, gets, asked):
            assert list(map(comparable, ours.batch(batch))) == list(map(comparable, theirs.batch(batch)))
            # It would go on listing a namespace that has been emptied, or only looked into.
            for namespace in [namespace for namespace, items in theirs._data.items() if not items]:
                del theirs._data[namespace]

    same()


def test_a_search_ranks_by_meaning_pages_and_is_traced(store, workspace):
    for key, text in {
        "pet": "Has a grey parrot",
        "food": "Is allergic to peanuts",
        "job": "Works as a nurse",
    }.items():
        store.put(MINA, key, {"content": text})
    store.put(("memories", "omar"), "food", {"content": "Is allergic to sesame"})

    found = asyncio.run(store.asearch(MINA, query="food allergies"))

    assert [item.value for item in found[:1]] == [{"content": "Is allergic to peanuts"}]
    assert found[0].score > found[1].score >= found[2].score
    assert [item.key for item in store.search(MINA, query="food allergies", limit=1, offset=1)] == [
        found[1].key
    ]
    assert [item.key for item in store.search(MINA, limit=2, offset=1)] == ["food", "pet"]
    with workspace.store.write() as tx:
        assert (
            Activity(tx.connection, Scope(user="mina")).events([Act.RECALL], limit=1)[0].text
            == "food allergies"
        )


def test_a_long_value_comes_back_whole_and_once(store, engine):
    value = {"content": "\n\n".join(f"Parcel {n} went to the depot by the evening van." for n in range(90))}
    store.put(MINA, "log", value)
    store.put(MINA, "other", {"content": "Likes trains"})

    assert len(engine.find(scope=Scope(user="mina"))) > 2
    assert [item.value for item in store.search(MINA, query="parcel", limit=2)] == [
        value,
        {"content": "Likes trains"},
    ]
    store.delete(MINA, "log")
    assert [item.key for item in store.search(MINA)] == ["other"]


def test_an_item_lasts_until_its_ttl_which_a_read_restarts(store, clock):
    store.put(MINA, "kept", {"n": 1})
    created = clock.now()
    for key in ("read", "unread"):
        store.put(MINA, key, {"n": 1}, ttl=10)
    for _ in range(2):
        clock.advance(timedelta(minutes=7))
        store.get(MINA, "unread", refresh_ttl=False)
        assert store.get(MINA, "read")
    assert store.get(MINA, "unread") is None

    clock.advance(timedelta(days=400))
    store.put(MINA, "kept", {"n": 2})
    assert [(item.key, item.created_at, item.updated_at) for item in store.search(MINA)] == [
        ("kept", created, clock.now())
    ]


def test_what_a_person_edits_or_erases_is_what_the_agent_gets(store, engine):
    scope = Scope(user="mina")
    store.put(MINA, "home", {"kind": "Memory", "content": {"content": "Lives in Lisbon"}})
    engine.update(engine.find(scope=scope)[0].id, text="Lives in Porto", scope=scope)

    (item,) = store.search(MINA, filter={"content": {"content": "Lives in Porto"}})
    assert item.value == {"kind": "Memory", "content": {"content": "Lives in Porto"}}
    engine.erase(scope=scope, everything=True)
    assert store.get(MINA, "home") is None


def test_what_cannot_be_done_is_refused_by_name(store, set_policy):
    set_policy(mask_patterns=[r"EMP-\d+"])
    for message, call in {
        "must name one": lambda: store.search(("memories",)),
        "keeps users apart": lambda: store.put(("memories", "(shared)"), "k", {}),
        "not JSON": lambda: store.put(MINA, "k", {"at": object()}),
        "no operator": lambda: store.search(MINA, filter={"n": {"$in": [1]}}),
        "would be masked": lambda: store.put(MINA, "EMP-7", {}),
    }.items():
        with pytest.raises(MemloupeError, match=message):
            call()
    assert store.search(MINA) == []
