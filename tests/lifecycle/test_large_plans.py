"""A large plan is written in batches, between which other writers have their turn."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import MemloupeError
from memory.core.errors import StoreError
from memory.core.plan import Change, Group, Job
from memory.core.record import Kind
from memory.store.database.locks import file_lock
from memory.store.database.store import NOTHING_CHANGED
from memory.store.memories.writes import Changes
from memory.writing.batches import CHANGES_AT_ONCE, batches
from tests.conftest import START
from tests.store.records import contents, put, record

SIZE = 2 * CHANGES_AT_ONCE + 10
# Says how much of the GC it saw when its turn came.
OTHER_WRITER = """
import pathlib, sys
from memory.store.database.store import Store
store = Store.in_folder(pathlib.Path(sys.argv[1]))
input()
with store.write() as tx:
    print(tx.connection.exec_driver_sql("SELECT count(*) FROM memories WHERE state = 'trashed'").scalar())
"""


@pytest.fixture
def gc(engine, workspace, scope):
    notes = [record(f"Parcel {n}", expires_at=START, importance=0.1) for n in range(SIZE)]
    put(workspace.store, *notes, vectors={note.search_text: np.ones(384, np.float32) for note in notes})
    return engine.plan("gc", scope=scope)


@pytest.fixture
def before_second_batch(workspace, monkeypatch):
    def arrange(act):
        write, calls = workspace.store.write, []

        @contextmanager
        def counting():
            calls.append(None)
            if len(calls) == 2:
                act()
            with write() as tx:
                yield tx

        monkeypatch.setattr(workspace.store, "write", counting)

    return arrange


def latest_gc(workspace, scope):
    with workspace.store.read() as tx:
        return tx.journal(scope).entries(limit=1, jobs=[Job.GC])[0]


def until(condition):
    while not condition():
        time.sleep(0.005)


def during_the_first_batch(monkeypatch, act):
    write, acts = Changes.write, [act]

    def writing(*arguments, **options):
        write(*arguments, **options)
        if acts:
            acts.pop()()

    monkeypatch.setattr(Changes, "write", writing)


def test_another_process_writes_after_the_batch_that_it_waited_for(engine, scope, folder, gc, monkeypatch):
    def nobody_is_next():
        with file_lock(folder / "locks", "next-writer", 0) as taken:
            return taken

    command = [sys.executable, "-c", OTHER_WRITER, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:

        def let_it_queue():
            print(file=other.stdin, flush=True)
            until(lambda: not nobody_is_next() or other.poll() is not None)

        during_the_first_batch(monkeypatch, let_it_queue)
        assert engine.apply(gc, scope=scope).changed == SIZE
        assert int(other.stdout.read()) == CHANGES_AT_ONCE


def test_threads_write_in_the_order_in_which_they_came(engine, workspace, scope, folder, gc, monkeypatch):
    seen = []

    def write(number):
        with workspace.store.write() as tx:
            seen.append((number, tx.sizes(scope, START).stats().trashed))

    with ExitStack() as threads:

        def queue_up():
            for number in range(5):
                thread = threading.Thread(target=write, args=(number,))
                thread.start()
                threads.callback(thread.join)
                until(lambda waiting=number + 1: len(workspace.store._writers._line) > waiting)

        during_the_first_batch(monkeypatch, queue_up)
        engine.apply(gc, scope=scope)

    assert seen == [(number, CHANGES_AT_ONCE) for number in range(5)]


def test_it_is_one_entry_that_is_undone_whole(engine, workspace, scope, gc):
    before = contents(workspace.store)

    receipt = engine.apply(gc, scope=scope)

    entry = latest_gc(workspace, scope)
    assert (entry.id, entry.changed, entry.finished) == (receipt.id, SIZE, True)
    assert engine.undo(receipt.id, scope=scope).changed == SIZE
    assert (contents(workspace.store), latest_gc(workspace, scope).undone_at) == (before, START)


def test_a_failure_partway_says_so_and_can_be_undone(engine, workspace, scope, gc, before_second_batch):
    def fail():
        raise StoreError(f"The disk is full. {NOTHING_CHANGED} Make room.")

    before = contents(workspace.store)
    before_second_batch(fail)

    with pytest.raises(MemloupeError, match=f"{CHANGES_AT_ONCE} changes applied.*is full. Make room"):
        engine.apply(gc, scope=scope)

    entry = latest_gc(workspace, scope)
    assert (entry.changed, entry.finished) == (CHANGES_AT_ONCE, False)
    engine.undo(entry.id, scope=scope)
    assert contents(workspace.store) == before


def test_an_undo_partway_stops_it(engine, workspace, scope, gc, before_second_batch):
    before = contents(workspace.store)
    before_second_batch(lambda: engine.undo(latest_gc(workspace, scope).id, scope=scope))

    receipt = engine.apply(gc, scope=scope)

    assert (len(receipt.skipped), contents(workspace.store)) == (SIZE - CHANGES_AT_ONCE, before)


def test_a_memory_that_is_pinned_partway_is_left_alone(engine, scope, gc, before_second_batch):
    last = gc.changed[-1].id
    before_second_batch(lambda: engine.update(last, scope=scope, pinned=True))

    receipt = engine.apply(gc, scope=scope)

    assert (receipt.changed, [skip.memory_ids for skip in receipt.skipped]) == (SIZE - 1, [(last,)])


def test_a_card_in_a_later_batch_does_not_block_the_undo_of_its_source(engine, workspace, scope):
    notes = [record(f"Parcel {n}") for n in range(SIZE)]
    put(workspace.store, *notes, record("Parcels", kind=Kind.SUMMARY, derived_from=(notes[0].id,)))
    with workspace.store.read() as tx:
        [entry] = tx.journal(scope).entries(limit=1)

    assert engine.undo(entry.id, scope=scope).removed == SIZE + 1


POOL = [record(f"Parcel {n}") for n in range(12)]


@given(st.lists(st.tuples(st.integers(0, CHANGES_AT_ONCE), st.sampled_from(POOL)), max_size=8))
def test_batches_keep_the_order_and_never_part_groups_that_share_a_memory(shapes):
    groups = [Group("", (Change.create(record()),) * size, relies_on=(shared,)) for size, shared in shapes]

    parts = list(batches(groups))

    assert [group for part in parts for group in part] == groups
    shared = [id_ for part in parts for id_ in {group.relies_on[0].id for group in part}]
    assert len(shared) == len(set(shared))
