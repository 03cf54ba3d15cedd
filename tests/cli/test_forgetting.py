import io
from datetime import UTC, datetime

import pytest

from memory import Scope
from memory.core.errors import StoreError
from memory.writing.apply import Applier
from tests.store.records import DAY, MINA, put, record

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def two_users(workspace):
    put(
        workspace.store,
        record("Expired note", expires_at=LONG_AGO),
        record("Old trash", status="trashed", retired_at=LONG_AGO),
    )
    put(workspace.store, record("Omar's note", scope=Scope(user="omar"), expires_at=LONG_AGO + DAY))


def test_gc_describes_each_kind_of_change(memloupe, two_users):
    mina = ("--tenant", MINA.tenant, "--user", MINA.user)

    dry, real = memloupe("gc", "--dry-run", *mina).out, memloupe("gc", *mina).out

    assert "1 memory would be moved to the trash, 1 would be purged for good." in dry
    assert "1 memory moved to the trash, 1 purged for good." in real
    assert "Expired: 1. Purged from the trash: 1." in real
    assert ("Old trash" in dry, "Old trash" in real) == (True, False)


def test_all_users_reaches_everyone(memloupe, two_users):
    done = memloupe("gc", "--all-users", "--json").json["users"]

    assert [(each["user"], each["changed"], each["removed"]) for each in done] == [
        ("mina", 1, 1),
        ("omar", 1, 0),
    ]
    assert "default / omar:" in memloupe("summarize", "--all-users").out
    assert memloupe("gc", "--all-users", "--user", "omar").code == 2


def test_one_users_failure_does_not_stop_the_next(memloupe, two_users, monkeypatch):
    apply = Applier.apply

    def fail_for_mina(self, plan, scope, origin=None):
        if scope == MINA:
            raise StoreError("The disk is full.")
        return apply(self, plan, scope)

    monkeypatch.setattr(Applier, "apply", fail_for_mina)

    ran = memloupe("gc", "--all-users", "--json")

    assert (ran.code, ran.json["users"][0]["changed"], ran.json["failures"][0]["user"]) == (1, 1, "mina")


@pytest.mark.parametrize(("typed", "left"), [("y\n", 0), ("n\n", 1), ("", 1)])
def test_erase_asks_first(memloupe, monkeypatch, typed, left):
    memory_id = memloupe("remember", "We decided to use Postgres.", "--json").json["memory_id"]
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))

    ran = memloupe("erase", memory_id)

    assert (ran.code, "Postgres" in ran.err) == (left, True)
    assert memloupe("stats", "--json").json["live"] == left


def test_erase_takes_an_id_or_everything(memloupe):
    memory_id = memloupe("remember", "We decided to use Postgres.", "--json").json["memory_id"]

    assert memloupe("erase", "--yes").code == memloupe("erase", memory_id, "--everything", "--yes").code == 2
    assert memloupe("erase", "--everything", "--yes", "--json").json["memories"] == 1
