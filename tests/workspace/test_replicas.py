"""Two replicas, each with a folder of its own, on one real PostgreSQL and one Qdrant."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from memory import Engine, MemloupeError
from memory.index.audit import audit
from memory.scheduler import Chore, Scheduler
from memory.services.runtime import Runtime
from memory.store.database.store import Store
from memory.workspace import Workspace
from tests.store.records import texts
from tests.workspace.test_processes import finish, process, wait_for_pause

DOG, CAT = "My dog is called Bori.", "My cat is called Nabi."
MINUTE = timedelta(minutes=1)


@pytest.fixture(autouse=True)
def _servers(on_postgres, on_qdrant):
    pass


@pytest.fixture
def second(workspace, tmp_path, clock):
    with Workspace.open(tmp_path / "second", clock=clock) as opened:
        yield opened


def end_every_connection(postgres, url):
    with postgres.connect() as connection:
        query = "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = %s"
        connection.exec_driver_sql(query, (url.database,))


def test_each_sees_at_once_what_the_other_writes_edits_and_erases(engine, second, folder):
    other = Engine(second)
    pet = engine.remember(DOG).memory_id
    assert texts(other.recall("puppy").evidence) == [DOG]

    other.update(pet, text=CAT)
    assert texts(engine.recall("puppy").evidence) == [CAT]

    engine.erase(pet)
    assert not other.recall("puppy").candidates
    assert list(folder.rglob("*")) == []


def test_a_plan_that_both_apply_at_once_is_applied_once_and_either_can_undo_it(engine, second, clock):
    engine.remember("The hall has 90 seats.", ttl=MINUTE, importance=0.1)
    clock.advance(MINUTE)
    plan = engine.plan("gc")

    with ThreadPoolExecutor() as pool:
        receipts = list(pool.map(lambda replica: replica.apply(plan), (engine, Engine(second))))

    assert sorted((receipt.changed, len(receipt.skipped)) for receipt in receipts) == [(0, 1), (1, 0)]
    Engine(second).undo(receipts[0].id or receipts[1].id)
    assert (engine.stats().expired, engine.stats().trashed) == (1, 0)


def test_two_processes_that_start_write_and_search_at_once_lose_nothing(tmp_path, on_qdrant):
    script = """
        pause()
        with Engine.open(folder, models="light") as engine:
            for n in range(5):
                text = f"Parcel {n} of {name} has arrived."
                engine.remember(text)
                engine.remember(f"The last parcel is {name} {n}.", key="last")
                assert engine.recall(text).evidence[0].text == text
    """
    with process(script, tmp_path / "a", "anna") as a, process(script, tmp_path / "b", "bert") as b:
        for child in (a, b):
            wait_for_pause(child)
        for child in (a, b):
            print(file=child.stdin, flush=True)
        for child in (a, b):
            finish(child)

    with Workspace.open(tmp_path / "c") as workspace:
        stats = Engine(workspace).stats()
        assert (stats.live, stats.superseded, audit(workspace.index, workspace.store).agrees) == (11, 9, True)
    assert len(on_qdrant.sent("PUT", "")) == 1


def test_a_job_that_outlasts_its_interval_is_not_started_by_the_other(workspace, second, clock):
    ran_meanwhile = []

    def step():
        clock.advance(2 * MINUTE)
        ran_meanwhile.append(Scheduler(second, [quick]).run_due())
        return Counter()

    slow = Chore("job", "Job", lambda _: MINUTE, lambda _: [step])
    quick = Chore("job", "Job", lambda _: MINUTE, lambda _: [])

    assert Scheduler(workspace, [slow]).run_due() == ["Job"]
    assert ran_meanwhile == [[]]
    assert Scheduler(second, [quick]).run_due() == ["Job"]


def test_a_killed_replica_lets_go_of_its_lock(workspace, tmp_path):
    script = """
        from pathlib import Path
        from memory.workspace import Workspace
        with Workspace.open(Path(folder)).store.exclusive("job-gc"):
            pause()
    """
    with process(script, tmp_path / "second") as child:
        wait_for_pause(child)
        with workspace.store.exclusive("job-gc", wait=0.01) as taken:
            assert not taken

    with workspace.store.exclusive("job-gc", wait=60) as taken:
        assert taken


def test_a_replica_carries_on_after_the_database_ends_its_connections(engine, postgres, on_postgres):
    engine.remember(DOG)

    end_every_connection(postgres, on_postgres)

    assert texts(engine.recall("puppy").evidence) == [DOG]


def test_no_statement_is_prepared_since_a_pooler_may_change_the_connection(workspace):
    with workspace.store.read() as tx:
        for _ in range(10):  # The driver would prepare one at its sixth use.
            prepared = tx.connection.exec_driver_sql("SELECT count(*) FROM pg_prepared_statements").scalar()

    assert prepared == 0


def test_sandboxes_stay_in_the_folder(engine, workspace, folder, clock, on_qdrant):
    engine.remember(DOG)
    with closing(Runtime(folder, clock)) as runtime:
        runtime.copy_to_sandbox("own", at=clock.now())
        for place in ("copy", "en"):
            Engine(runtime.services(place)._workspace).remember(CAT)
            runtime.services(place)._workspace.index.catch_up()

    with Engine.open(folder / "sandboxes" / "copy", clock=clock) as copy:
        assert set(texts(copy.recall("pet").evidence)) == {DOG, CAT}
    with workspace.store.read() as tx:
        assert (tx.feed.size(), tx.settings.read().clock_offset, on_qdrant.requests) == (1, None, [])


def test_a_user_who_may_not_create_tables_is_told_so(postgres, new_database):
    url = new_database()
    with postgres.connect() as connection:
        connection.exec_driver_sql(f"CREATE ROLE {url.database} LOGIN")
        connection.exec_driver_sql(f"ALTER ROLE {url.database} SET search_path = pg_catalog")

    with pytest.raises(MemloupeError, match=r"permission denied.*may create"):
        Store(url.set(username=url.database))


def test_a_missing_database_is_named_without_its_password(on_postgres, monkeypatch, folder):
    url = on_postgres.set(database="absent", password="hunter2").update_query_dict({"password": "hunter2"})
    monkeypatch.setenv("MEMLOUPE_DATABASE_URL", url.render_as_string(hide_password=False))

    with pytest.raises(MemloupeError, match=r"absent.*MEMLOUPE_DATABASE_URL") as refused:
        Engine.open(folder)

    assert "hunter2" not in str(refused.value)
