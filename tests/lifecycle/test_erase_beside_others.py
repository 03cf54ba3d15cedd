"""Nobody else waits for an erase, and what was erased still leaves the files."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest

from memory import Engine, Scope
from memory.health import examine_storage
from memory.index.audit import audit
from memory.index.shard import Shard
from memory.index.sparse import query_vector
from memory.scheduler import CHORES, Scheduler
from memory.store.database.store import Store
from tests.lifecycle.test_erase import ASKED, CODE, OTHER, files_with
from tests.store.records import record

OMAR = Scope(tenant="globex", user="omar")
ERASE = """
import sys
from memory import Engine, Scope
with Engine.open(sys.argv[1]) as engine:
    print(*engine.erase(scope=Scope(tenant="acme", user="mina"), everything=True).pending)
"""


@pytest.fixture
def secret(engine, workspace, scope):
    """Its id and its vector's bytes. Another tenant wrote before it, and the index holds both."""
    engine.remember(OTHER, scope=OMAR)
    memory_id = engine.remember(CODE, scope=scope).memory_id
    workspace.index.catch_up()
    with workspace.store.read() as tx:
        [(_, vector)] = tx.feed.entries([memory_id])
    return memory_id, vector.tobytes()


@pytest.fixture
def rebuild(secret, monkeypatch):
    """Holds up the next index that is built, once it has its first points."""
    begun, may_end, create, upsert, new = threading.Event(), threading.Event(), Shard.create, Shard.upsert, []

    def held_upsert(shard, points):
        upsert(shard, points)
        if shard in new and not begun.is_set():
            begun.set()
            assert may_end.wait(60), "Someone waited for the rebuild."

    monkeypatch.setattr(Shard, "create", lambda folder: new.append(create(folder)) or new[-1])
    monkeypatch.setattr(Shard, "upsert", held_upsert)
    yield begun, may_end
    may_end.set()


@pytest.fixture
def vacuums(monkeypatch):
    """Counts them, in a store that is taken for a large one."""
    done, vacuum = [], Store.vacuum
    monkeypatch.setattr("memory.writing.housekeeping.SMALL_STORE", 0)
    monkeypatch.setattr(Store, "vacuum", lambda store: done.append(vacuum(store)))
    return done


def in_the_index(folder, vector):
    return any(vector in path.read_bytes() for path in (folder / "index").glob("*/**/*") if path.is_file())


def best(engine, question, scope=OMAR):
    return engine.recall(question, scope=scope).evidence[0].text


def test_others_recall_write_and_preview_while_the_index_is_rebuilt(
    engine, workspace, scope, folder, secret, rebuild
):
    (memory_id, vector), (begun, may_end) = secret, rebuild
    guest = record("visitor", scope=Scope(tenant="guest"))
    with ThreadPoolExecutor() as pool:
        erasing = pool.submit(engine.erase, memory_id, scope=scope)
        assert begun.wait(60)

        engine.remember("My cat is called Nabi.", scope=OMAR)
        assert "Nabi" in best(engine, "What is my cat called?")
        assert engine.recall(ASKED, scope=scope).candidates == ()
        with workspace.index.hosting([(guest, np.ones(384, np.float32))]):
            assert not erasing.done()
            may_end.set()
            assert erasing.result().pending == ()
            assert workspace.index.nearest(OMAR, query_vector("visitor"), limit=1, guest=guest.scope)

    assert (in_the_index(folder, vector), audit(workspace.index, workspace.store).agrees) == (False, True)


def test_a_process_answers_while_it_takes_in_anothers_erase(
    engine, workspace, scope, folder, secret, rebuild
):
    (_, vector), (begun, may_end) = secret, rebuild
    report = subprocess.check_output([sys.executable, "-c", ERASE, str(folder)], text=True)
    assert ("Another process holds the index" in report, in_the_index(folder, vector)) == (True, True)

    assert best(engine, "What is my dog called?") == OTHER
    assert begun.wait(60)
    assert workspace.index.nearest(scope, query_vector("zebrawood"), limit=9) == []

    may_end.set()
    engine.close()
    assert not in_the_index(folder, vector)


def test_the_next_process_finds_an_index_ready(engine, clock, scope, folder, secret, monkeypatch):
    engine.close()
    with Engine.open(folder, clock=clock) as eraser:
        eraser.erase(secret[0], scope=scope)
    monkeypatch.delattr(Shard, "create")

    with Engine.open(folder, clock=clock) as later:
        assert best(later, "What is my dog called?") == OTHER
    assert not in_the_index(folder, secret[1])


def test_a_large_database_is_overwritten_at_once_and_rewritten_in_a_lull(
    engine, workspace, clock, scope, folder, secret, vacuums
):
    [note] = engine.erase(secret[0], scope=scope).pending

    assert ("stray copies" in note, files_with(folder, "zebrawood"), len(vacuums)) == (True, [], 0)
    counts = []
    for quiet in (False, True, True):
        clock.advance(timedelta(minutes=1))
        if not quiet:
            engine.remember("My cat is called Nabi.", scope=OMAR)
        Scheduler(workspace, [chore for chore in CHORES if chore.key == "compact"]).run_due()
        counts.append(len(vacuums))
    assert counts == [0, 1, 1]


@pytest.mark.parametrize(
    "finish",
    [lambda w: w.housekeeper.tidy(), lambda w: examine_storage(w, rebuild=True)],
    ids=["daily", "doctor"],
)
def test_it_is_rewritten_once_even_with_no_lull(engine, workspace, scope, folder, secret, vacuums, finish):
    engine.erase(secret[0], scope=scope)

    finish(workspace)
    finish(workspace)

    assert len(vacuums) == 1


def test_a_store_that_never_overwrote_its_rows_is_rewritten_at_its_first_erase(
    engine, workspace, scope, folder, secret, vacuums
):
    with workspace.store.write() as tx:
        tx.connection.exec_driver_sql("UPDATE workspace SET vacuumed_after = NULL")

    assert (engine.erase(secret[0], scope=scope).pending, len(vacuums)) == ((), 1)
    assert (len(engine.erase(scope=OMAR, everything=True).pending), len(vacuums)) == (1, 1)
