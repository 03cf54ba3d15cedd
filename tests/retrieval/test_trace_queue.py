"""A trace is written behind the caller."""

import pickle
import sqlite3
from contextlib import closing, contextmanager

import pytest

from memory import Engine, Scope
from memory.services import Services
from tests.migrated import migrated

FERRY = "When does the ferry leave?"


@contextmanager
def write_lock_held(folder):
    with closing(sqlite3.connect(folder / "memloupe.db", isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        yield


def logged(folder):
    with closing(sqlite3.connect(folder / "memloupe.db")) as reader:
        return [id_ for (id_,) in reader.execute("SELECT id FROM traces ORDER BY number")]


@pytest.fixture(autouse=True)
def _ferry(engine, scope):
    engine.remember("The ferry leaves at 9:40", scope=scope)


def test_a_recall_waits_for_no_writer_and_its_trace_can_be_read_at_once(engine, workspace, folder, scope):
    with write_lock_held(folder):
        trace = engine.recall(FERRY, scope=scope)
        assert (Services(workspace).traces.get(trace.id, scope), logged(folder)) == (trace, [])
        assert Services(workspace).traces.get(trace.id, Scope(user="other")) is None

    engine.close()

    assert logged(folder) == [trace.id]


def test_a_write_that_fails_keeps_the_trace_waiting_and_it_is_logged_once(engine, workspace, folder, scope):
    trace = engine.recall(FERRY, scope=scope)
    with pytest.raises(ZeroDivisionError), workspace.store.write():
        raise ZeroDivisionError

    for _ in range(2):
        with workspace.store.write():
            pass

    assert logged(folder) == [trace.id]


def test_an_erase_reaches_a_trace_that_is_not_written_yet(engine, workspace, folder, scope):
    trace = engine.recall(FERRY, scope=scope)

    workspace.erase(None, scope)
    assert Services(workspace).traces.get(trace.id, scope) is None
    engine.close()

    assert logged(folder) == []


def test_a_trace_is_a_whole_value_once_its_engine_is_closed(tmp_path, scope):
    with Engine.open(migrated(tmp_path / "other"), models="light") as engine:
        for number in range(20):
            engine.remember(f"Ferry {number} leaves from the north pier", scope=scope)
        trace = engine.recall(FERRY, scope=scope)

    copy = pickle.loads(pickle.dumps(trace))

    assert len({copy.memories[candidate.memory_id].text for candidate in copy.candidates}) == 20
