"""What SQLite does for one call, in query plans and in steps of its machine, which no load can disturb."""

import json
import re
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine as Database
from sqlalchemy import event

from memory import Engine, ManualClock
from memory.core.record import Source
from memory.models.registry import PRESETS, Models
from memory.store.database.store import Store
from memory.workspace import Workspace
from tests.conftest import START
from tests.store.records import MINA, put, record

_STEPS_PER_TICK = 10
# A whole table; all of a user's rows; or an index that nearly every row matches, with a null.
_READS_EVERYTHING = re.compile(
    r"SCAN (memories|labels|changes|journal|traces)|memories.* \(tenant=\? AND user=\?( AND state=\?)?\)"
)


@contextmanager
def without_models(folder):
    parts = (folder, Store.in_folder(folder), Models.off(PRESETS["light"]), ManualClock(START))
    with Workspace(*parts) as workspace:
        yield workspace


@contextmanager
def watching():
    plans, ticks = set(), []

    def before(connection, _cursor, statement, parameters, _context, many):
        sqlite = connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: ticks.append(1), _STEPS_PER_TICK)
        if not many and statement.startswith(("SELECT", "UPDATE", "DELETE")):
            plans.update(row[-1] for row in sqlite.execute(f"EXPLAIN QUERY PLAN {statement}", parameters))

    event.listen(Database, "before_cursor_execute", before)
    yield plans, ticks
    event.remove(Database, "before_cursor_execute", before)


SIZE = 3000


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    with without_models(tmp_path_factory.mktemp("large")) as workspace:
        messages = (
            record(f"item{n}", conversation="log", position=n, source=Source(record=str(n)), tags=("log",))
            for n in range(SIZE)
        )
        put(workspace.store, *messages)
        workspace.index.catch_up()
        yield Engine(workspace)


@pytest.mark.parametrize(
    "call",
    [
        lambda e: e.remember("I live in Lisbon.", scope=MINA),
        lambda e: [e.remember(f"It is build {n}.", scope=MINA, key="build") for n in (1, 2)],
        lambda e: e.remember("Tea costs 3 euros.", scope=MINA, source_type="web", uri="https://shop.test"),
        lambda e: e.update(e.remember("Room 4 is free.", scope=MINA).memory_id, scope=MINA, text="Room 5"),
        lambda e: e.recall("item7", scope=MINA),
        lambda e: e.recall("item7", scope=MINA, tags="log"),
    ],
    ids=["remember", "key", "uri", "update", "recall", "recall by tag"],
)
def test_a_write_or_a_recall_does_not_read_all_of_a_users_memories(large, call):
    with watching() as (plans, ticks):
        call(large)

    assert [plan for plan in plans if _READS_EVERYTHING.search(plan)] == []
    # A plan can look like a lookup and still visit every row, at several steps each.
    assert 0 < len(ticks) * _STEPS_PER_TICK < 2 * SIZE


def test_an_import_four_times_as_long_takes_about_four_times_the_work(tmp_path):
    def work(length):
        file = tmp_path / f"{length}.jsonl"
        file.write_text(
            "\n".join(json.dumps({"role": "user", "content": f"Box {n}."}) for n in range(length))
        )
        with without_models(tmp_path / str(length)) as workspace, watching() as (_, ticks):
            assert workspace.import_file(file, MINA).stored == length
        return len(ticks)

    assert work(1024) < 4.3 * work(256)
