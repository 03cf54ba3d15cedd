"""What a dashboard does behind the page, and what it does not make a person wait for."""

from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select

from memory import Engine, Scope
from memory.scheduler import Scheduler
from memory.services.runtime import Runtime
from memory.store.database.schema import metadata
from memory.workspace import Workspace
from memory.writing.embedding import BATCH
from tests.store.records import put, record

MINUTE = timedelta(minutes=1)
HALL = "The hall has 90 seats."


def unembedded(workspace):
    with workspace.store.read() as tx:
        return tx.feed.count_unembedded()


def test_a_recall_and_an_undo_leave_a_long_reembedding_to_the_background(endpoint, folder, clock):
    Workspace.open(folder, preset="openai").close()
    with closing(Runtime(folder, clock)) as runtime:
        workspace = runtime.services("own")._workspace
        workspace.models.waits = True  # Loads the embedder alone, and in this thread.
        engine = Engine(workspace)
        engine.remember(HALL, ttl=MINUTE, importance=0.1)
        workspace.models.waits = False
        clock.advance(MINUTE)
        receipt = engine.apply(engine.plan("gc"))
        put(workspace.store, *(record(f"Crate {n} is packed.", scope=Scope()) for n in range(3 * BATCH)))

        trace = engine.recall("crate 17", rerank=False)
        engine.undo(receipt.id)

        assert (trace.evidence[0].text, bool(trace.degraded)) == ("Crate 17 is packed.", True)
        assert unembedded(workspace) == 3 * BATCH
        runtime.tend()
        assert unembedded(workspace) == 0


def test_a_dashboard_takes_up_an_embedder_that_another_process_chose(
    endpoint, engine, folder, clock, monkeypatch
):
    monkeypatch.setenv("MEMLOUPE_RERANKER", str(folder))  # Fails at once, in place of a long load.
    engine.remember(HALL)
    with closing(Runtime(folder, clock)) as runtime:
        runtime.tend()
        Workspace.open(folder, preset="openai", reembed=True).close()

        runtime.tend()

        assert runtime.services("own")._workspace.models.choice.preset == "openai"
        assert Engine(runtime.services("own")._workspace).recall("hall").evidence[0].text == HALL


@pytest.fixture
def undone(engine, workspace, clock):
    """A memory that the scheduler collected and a person put back."""
    memory_id = engine.remember(HALL, ttl=MINUTE, importance=0.1).memory_id
    clock.advance(MINUTE)
    Scheduler(workspace).run_due()
    with workspace.store.read() as tx:
        (entry,) = tx.journal(Scope()).entries(limit=9, jobs=["gc"])
    engine.undo(entry.id)
    return memory_id


def tend_after(wait, workspace, clock):
    clock.advance(wait)
    assert "GC" in Scheduler(workspace).run_due()


def test_the_scheduler_leaves_an_undone_gc_undone_and_collects_the_rest(engine, workspace, clock, undone):
    other = engine.remember("The annex has 20 seats.", ttl=MINUTE, importance=0.1).memory_id

    tend_after(10 * MINUTE, workspace, clock)

    assert (engine.get(undone).status, engine.get(other).status) == ("expired", "trashed")
    assert engine.apply(engine.plan("gc")).changed == 1


def test_it_is_collected_once_it_has_had_another_life(engine, workspace, clock, undone):
    engine.remember(HALL, ttl=MINUTE, importance=0.1)

    tend_after(10 * MINUTE, workspace, clock)

    assert engine.get(undone).status == "trashed"


def test_it_is_collected_once_the_journal_has_forgotten(engine, workspace, clock, undone):
    tend_after(timedelta(days=15), workspace, clock)
    tend_after(10 * MINUTE, workspace, clock)

    assert engine.get(undone).status == "trashed"


def test_erasing_on_postgresql_leaves_the_words_in_no_row_and_vacuums(on_postgres, engine, workspace):
    def everything():
        with workspace.store.read() as tx:
            return str([tx.connection.execute(select(table)).all() for table in metadata.sorted_tables])

    engine.ask("My locker code is zebrawood.")
    secret = engine.ask("What is my locker code?").trace.evidence[0].memory_id
    engine.update(secret, tags=["gym"])
    engine.remember(HALL)
    assert "zebrawood" in everything()

    report = workspace.erase(secret, Scope())

    assert ("zebrawood" in everything(), HALL in everything()) == (False, True)
    assert ["PostgreSQL" in note and "backups" in note for note in report.pending] == [True]
    with workspace.store.read() as tx:
        assert tx.connection.exec_driver_sql("SELECT pg_stat_get_vacuum_count('memories'::regclass)").scalar()
