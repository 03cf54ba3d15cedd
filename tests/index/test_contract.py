"""What every index must do. It also runs on the Qdrant server at MEMLOUPE_TEST_QDRANT_URL, if that is set."""

import os
import random
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from qdrant_client import QdrantClient

from memory import Scope
from memory.core.plan import Change
from memory.index.audit import Audit, audit
from memory.index.collection import connect
from memory.index.local_index import EmbeddedIndex
from memory.index.points import BATCH
from memory.index.server_index import ServedIndex
from memory.index.sparse import query_vector
from memory.store.database.deployment import Deployment, load_deployment
from memory.store.database.store import Store
from memory.store.erasure import Erasure
from memory.store.logs.pruning import Pruning
from memory.store.settings.index_progress import Collections
from tests.conftest import START
from tests.store.records import DAY, MINA, put, record, write

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes have no effect")

OMAR = replace(MINA, user="omar")
WORDS = ("apple", "banana", "cherry")
VECTORS = dict(zip(WORDS, np.eye(3, dtype=np.float32), strict=True))
REAL_SERVER = os.environ.get("MEMLOUPE_TEST_QDRANT_URL")


@pytest.fixture
def store(folder):
    with closing(Store.in_folder(folder)) as opened:
        yield opened


@pytest.fixture(params=["edge", "local mode", "stand-in", *(["server"] if REAL_SERVER else [])])
def index(request, store, folder):
    match request.param:
        case "edge":
            opened = EmbeddedIndex(store, folder / "index")
        case "local mode":
            opened = ServedIndex(store, Deployment(), QdrantClient(":memory:"))
        case "stand-in":
            request.getfixturevalue("on_qdrant")
            opened = ServedIndex(store, load_deployment())
        case "server":
            request.getfixturevalue("server_left_clean")
            opened = ServedIndex(store, Deployment(qdrant_url=REAL_SERVER))
    with closing(opened):
        yield opened


@pytest.fixture
def server_left_clean(store):
    yield
    with closing(connect(Deployment(qdrant_url=REAL_SERVER))) as client, store.read() as tx:
        for name in Collections(tx.connection).all():
            client.delete_collection(name)


def add(store, *words, scope=MINA):
    return put(store, *(record(word, scope=scope) for word in words), vectors=VECTORS)


def found(index, query, scope=MINA, **options):
    index.catch_up()
    query = query_vector(query) if isinstance(query, str) else query
    return dict(index.nearest(scope, query, **{"limit": 9} | options))


def test_an_empty_index_finds_nothing(index):
    assert found(index, "apple") == found(index, VECTORS["apple"]) == {}


def test_a_dense_search_gives_cosines_best_first_up_to_the_limit(index, store):
    apple, banana, _ = add(store, *WORDS)

    hits = found(index, np.array([0.6, 0.8, 0], dtype=np.float32), limit=2)

    assert list(hits) == [banana.id, apple.id]
    assert list(hits.values()) == pytest.approx([0.8, 0.6])


def test_a_rare_word_outweighs_a_common_one(index, store):
    *apples, banana = add(store, "apple", "apple", "apple", "banana")

    assert list(found(index, "apple banana")) == [banana.id, *sorted(apple.id for apple in apples)]
    assert found(index, "zebra") == found(index, {}) == {}


def test_another_users_memories_are_neither_found_nor_move_a_score(index, store):
    apple, _ = add(store, "apple", "banana")
    alone = found(index, "apple")

    theirs = add(store, "apple", "apple", "apple", scope=OMAR)

    assert found(index, "apple") == pytest.approx(alone)
    assert list(alone) == [apple.id]
    assert found(index, VECTORS["apple"], among=[theirs[0].id]) == {}


def test_a_search_can_be_kept_to_some_ids(index, store):
    _, banana, _ = add(store, *WORDS)

    assert list(found(index, VECTORS["apple"], among=[banana.id])) == [banana.id]
    assert list(found(index, "apple banana", among=[banana.id])) == [banana.id]
    assert found(index, "apple", among=[]) == {}


def test_a_memory_is_found_by_keyword_until_its_vector_comes(index, store):
    (apple,) = put(store, record("apple"))
    assert (list(found(index, "apple")), found(index, VECTORS["apple"])) == ([apple.id], {})

    with store.write() as tx:
        tx.changes.add_vectors([apple], VECTORS, START)

    assert found(index, VECTORS["apple"]) == pytest.approx({apple.id: 1})


def test_a_rewording_with_no_vector_yet_loses_the_old_one(index, store):
    (apple,) = add(store, "apple")
    index.catch_up()

    write(store, Change.edit(apple, text="banana"))

    assert found(index, "apple") == found(index, VECTORS["apple"]) == {}
    assert list(found(index, "banana")) == [apple.id]


def test_a_guest_is_seen_only_by_its_host_and_only_for_a_while(index, store):
    guest = Scope(tenant="guest")
    visitor = record("apple", scope=guest)

    with index.hosting([(visitor, VECTORS["apple"])]):
        assert list(found(index, VECTORS["apple"], guest=guest)) == [visitor.id]
        assert (found(index, "apple"), audit(index, store).agrees) == ({}, True)

    assert found(index, "apple", guest=guest) == {}


def test_an_erased_user_goes_and_may_come_back(index, store):
    add(store, "apple", scope=OMAR)
    add(store, "banana")
    index.catch_up()

    with store.write() as tx:
        Erasure(tx.connection, MINA, START).delete_user()
        Collections(tx.connection).note_erased(MINA)
        tx.feed.note_erasure()
    (cherry,) = add(store, "cherry")

    assert list(found(index, "banana cherry")) == [cherry.id]
    assert audit(index, store) == Audit(points=2, missing=0, stray=0, wrong=0)


def test_changes_that_were_pruned_before_it_read_them_are_not_missed(index, store):
    (apple,) = add(store, "apple")
    index.catch_up()
    write(store, Change(apple, None))
    kept = add(store, "banana", "cherry")

    with store.write() as tx:
        Pruning(tx.connection).drop_logs(before=START + DAY)

    assert set(found(index, "apple banana cherry")) == {memory.id for memory in kept}


def test_it_agrees_with_the_store_after_any_changes_and_after_a_rebuild(index, store):
    chance = random.Random(7)
    live = add(store, *chance.choices(WORDS, k=BATCH + 20))
    for _ in range(8):
        write(store, Change(live.pop(chance.randrange(len(live))), None))
        write(store, Change.edit(live.pop(), text=chance.choice(WORDS)), vectors=VECTORS)
        add(store, chance.choice(WORDS), scope=chance.choice((MINA, OMAR)))
        if chance.random() < 0.5:
            index.catch_up()

    assert audit(index, store) == Audit(points=BATCH + 20, missing=0, stray=0, wrong=0)
    index.rebuild()
    assert audit(index, store) == Audit(points=BATCH + 20, missing=0, stray=0, wrong=0)


def test_an_audit_finds_what_the_feed_never_told_of_and_a_rebuild_mends_it(index, store):
    apple, banana, _ = add(store, *WORDS)
    index.catch_up()
    write(store, Change(apple, None), Change.edit(banana, text="cherry"), vectors=VECTORS)
    add(store, "apple")
    with store.write() as tx:
        tx.connection.exec_driver_sql("UPDATE changes SET reindex = false")

    assert audit(index, store) == Audit(points=3, missing=1, stray=1, wrong=1)
    index.rebuild()
    assert audit(index, store).agrees
