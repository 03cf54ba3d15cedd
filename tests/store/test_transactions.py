"""The contract for opening a store, and for using it from several threads."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import JSON

from memory import Engine, MemloupeError, Scope
from memory.core.plan import Change, Group, Job
from memory.models.registry import PRESETS, Models
from memory.models.settings import load_settings
from memory.store.database.schema import metadata
from memory.store.database.store import DATABASE_FILE, Store
from memory.workspace import Workspace
from memory.writing.apply import commit
from tests.conftest import START
from tests.store.records import DAY, MINA, contents, put, record


def _differs(_context, _found, column, *_defaults):
    """None leaves it to Alembic, which cannot compare two JSON values on PostgreSQL."""
    return False if isinstance(column.type, JSON) else None


def test_the_migrations_give_exactly_the_schema(store):
    with store.read() as tx:
        context = MigrationContext.configure(tx.connection, opts={"compare_server_default": _differs})
        assert compare_metadata(context, metadata) == []


def test_a_newer_schema_is_refused_and_left_alone(store, url):
    with store.write() as tx:
        tx.connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(MemloupeError, match=r"newer Memloupe \(schema 9999\)"):
        Store(url)

    with store.read() as tx:
        assert tx.connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == "9999"


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    file = tmp_path / DATABASE_FILE
    file.write_text("My shopping list\n" * 100)

    with pytest.raises(MemloupeError, match=f"{DATABASE_FILE}.*not a database"):
        Engine.open(tmp_path)
    with pytest.raises(MemloupeError, match="cannot be used as a data folder"):
        Engine.open(file)

    assert file.read_text() == "My shopping list\n" * 100


def test_a_migration_that_fails_halfway_leaves_nothing(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE_FILE)) as foreign:
        foreign.execute("CREATE TABLE turns (theirs)")

        with pytest.raises(MemloupeError, match="Check that it is a Memloupe store"):
            Engine.open(tmp_path)

        assert foreign.execute("SELECT name FROM sqlite_master").fetchall() == [("turns",)]


def test_replicas_that_start_together_create_one_store(new_database):
    url = new_database()

    def store_id(_):
        with closing(Store(url)) as store, store.read() as tx:
            return tx.settings.read().store_id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(store_id, range(4)))) == 1


def test_a_transaction_that_fails_writes_nothing(store):
    def write_then_fail():
        with store.write() as tx:
            commit(tx, Job.REMEMBER, [Group("New", (Change.create(record()),))], scope=MINA, now=START)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_then_fail()

    assert contents(store) == [[], [], []]


def test_a_reader_keeps_its_view_and_does_not_hold_up_a_writer(store):
    with store.read() as tx:
        put(store, record())
        assert tx.feed.all_ids() == []


def test_writers_take_turns_so_no_update_is_lost(store):
    [counter] = put(store, record())

    def cite(_):
        with store.write() as tx:
            memory = tx.memories(MINA, START).get(counter.id)
            cited = Group("Cited", (Change.edit(memory, references=memory.references + 1),))
            commit(tx, Job.RENEW, [cited], scope=MINA, now=START)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(cite, range(30)))

    with store.read() as tx:
        assert tx.memories(MINA, START).get(counter.id).references == 30
        assert tx.feed.end().number == 31


def test_a_closed_store_says_so(store):
    store.close()
    with pytest.raises(MemloupeError, match="has been closed"):
        store.policy()


def test_the_whole_engine_runs_on_it(store, tmp_path, clock):
    notes = tmp_path / "notes.md"
    notes.write_text("# Office\n\nThe printer is on the third floor.")
    scope = Scope(task="launch")
    with Engine(Workspace(tmp_path, store, Models(PRESETS["light"], load_settings()), clock)) as engine:

        def remember(text, **options):
            return engine.remember(text, scope=scope, **options).outcome

        with ThreadPoolExecutor(4) as pool:
            outcomes = sorted(pool.map(remember, ["My dog is called Bori."] * 4))
            list(pool.map(lambda n: remember(f"The build is number {n}.", key="build"), range(4)))
        assert outcomes == ["duplicate"] * 3 + ["stored"]
        assert engine.stats(scope=scope).superseded == 3
        assert "Bori" in engine.ask("What is my dog called?", scope=scope).text

        imported = engine.import_file(notes, scope=scope)
        clock.advance(100 * DAY)
        collected = engine.apply(engine.plan("gc", scope=scope), scope=scope)
        assert engine.stats(scope=scope).trashed == 3

        assert engine.undo(collected.id, scope=scope).changed == 3
        assert engine.undo(imported.receipt_id, scope=scope).removed == 1
