"""What was stored in each format must open, whole, in every later release."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from memory import ManualClock
from memory.analysis.quality.checks import run_check
from memory.services import Services
from memory.store.settings.checks import Checks
from memory.workspace import Workspace
from tests.released.writing import HERE, JUN, MINA, NOW, described

MIGRATIONS = HERE.parents[1] / "memory/store/database/migrations/versions"
FORMATS = sorted(path.name[:4] for path in MIGRATIONS.glob("0*.py"))


@pytest.fixture(params=FORMATS)
def sample(request):
    return HERE / request.param


@pytest.fixture
def contents(sample):
    return json.loads((sample / "contents.json").read_text("utf-8"))


@pytest.fixture
def workspace(sample, folder):
    with Workspace.open(shutil.copytree(sample, folder), clock=ManualClock(NOW)) as opened:
        yield opened


def test_no_value_of_any_table_is_lost(sample, workspace):
    with (
        closing(sqlite3.connect(f"{(sample / 'memloupe.db').as_uri()}?immutable=1", uri=True)) as then,
        closing(sqlite3.connect(workspace.folder / "memloupe.db")) as now,
    ):
        tables = [name for (name,) in then.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        assert "memories" in tables
        for table in set(tables) - {"alembic_version"}:
            stored = then.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{column[0]}"' for column in stored.description)
            assert set(now.execute(f"SELECT {columns} FROM {table}")) == set(stored), table


def test_its_memories_policy_and_conversations_read_the_same(workspace, engine, contents):
    assert described(engine) == contents["memories"]
    with workspace.store.read() as tx:
        asked = tx.turns(MINA).get(tx.turns(MINA).latest("default", 1)[0].id)
        assert tx.policy.k == 4
        assert [refusal.text for refusal in tx.journal(MINA).refusals(10)] == ["ok"]
    (summary,) = Services(workspace).users.ranked(MINA, asked.at, all_users=False)
    assert summary.questions >= 1
    assert summary.milliseconds >= asked.retrieval_ms > 0
    assert asked.message == "Where do I live?"
    assert asked.trace.evidence[0].text == "I moved to Porto last week"


def test_it_can_be_searched_checked_undone_and_written_to(workspace, engine, contents):
    assert "level 2" in engine.recall("Where do visitors park?", scope=MINA).evidence[0].text
    assert "3월 14일" in engine.recall("부산 출장", scope=JUN).evidence[0].text
    with workspace.store.read() as tx:
        checks = Checks(tx.connection, MINA).of_the_user().values()
    assert all(run_check(check, workspace.retriever.recall).passed for check in checks)

    trashed = engine.stats(scope=MINA).trashed
    engine.undo(contents["gc"], scope=MINA)

    assert trashed > engine.stats(scope=MINA).trashed == 0
    assert engine.remember("I moved to Porto last week", scope=MINA).outcome == "duplicate"
