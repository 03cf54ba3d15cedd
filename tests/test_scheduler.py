from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from memory import Scope
from memory.core.check import Check, Expected
from memory.scheduler import CHORES, Chore, Scheduler
from memory.services import Services
from memory.services.runtime import Runtime
from memory.workspace import Workspace
from memory.writing.writer import renew
from tests.store.records import DAY, put, record
from tests.store.test_cost import watching

MINUTE = timedelta(minutes=1)
HALL = "The hall has 90 seats."


@pytest.fixture
def scheduler(workspace):
    return Scheduler(workspace)


@pytest.fixture
def users(engine, clock, scope):
    """Two, each with a memory that has just expired."""
    both = (scope, replace(scope, user="omar"))
    for user in both:
        engine.remember(HALL, scope=replace(user, task="launch"), ttl=MINUTE, importance=0.1)
    clock.advance(MINUTE)
    return both


def status(scheduler, name):
    return next(job for job in scheduler.status() if job.name == name)


def test_gc_runs_for_every_user_and_then_waits_its_interval(scheduler, engine, clock, users):
    assert "GC" in scheduler.run_due()

    assert [engine.stats(scope=user).trashed for user in users] == [1, 1]
    gc = status(scheduler, "GC")
    assert (gc.last_at, gc.next_at) == (clock.now(), clock.now() + 10 * MINUTE)
    assert (gc.outcome, gc.failed) == ("Moved to the trash: 2.", False)
    clock.advance(9 * MINUTE)
    assert "GC" not in scheduler.run_due()
    clock.advance(MINUTE)
    assert {"GC", "Housekeeping"} & set(scheduler.run_due()) == {"GC"}


def test_background_gc_spares_what_a_passing_check_needs(scheduler, workspace, engine, scope, set_policy):
    hall = engine.remember(HALL, scope=scope, importance=0.1).memory_id
    for text in ("The boiler was serviced in May.", "My dog is called Bori."):
        engine.remember(text, scope=scope)
    checks, seats = Services(workspace).checks, "How many seats does the hall have?"
    passing = Check(question=seats, scope=scope, answer=Expected("90 seats"))
    failing = Check(question="What is my dog called?", scope=scope, must=(Expected("Bori"), Expected("Max")))
    checks.save([passing, failing], scope)
    warned = checks.over_budget(scope, workspace.store.policy().changed(size_budget=1))
    set_policy(size_budget=1)

    scheduler.run_due()

    assert (warned.memories, [needed.memory.id for needed in warned.needed]) == (3, [hall])
    assert [memory.id for memory in engine.find(scope=scope)] == [hall]
    assert [needed.check for needed in checks.over_budget(scope).needed] == [passing]
    assert checks.run(passing).passed


def test_a_run_is_known_to_another_process_from_its_start(workspace, clock, folder):
    with Workspace.open(folder, clock=clock) as other:
        ran_meanwhile = []

        def step():
            ran_meanwhile.append(Scheduler(other, [chore]).run_due())
            return Counter()

        chore = Chore("slow", "Slow", lambda _: MINUTE, lambda _: [step])

        assert Scheduler(workspace, [chore]).run_due() == ["Slow"]
        assert ran_meanwhile == [[]]
        assert Scheduler(other, [chore]).status()[0].outcome == "Nothing is left to do."


def test_a_failure_stops_no_other_user_job_or_run(
    scheduler, engine, workspace, clock, users, monkeypatch, caplog
):
    apply = workspace.applier.apply

    def fail_for_the_first(plan, scope):
        if scope == users[0]:
            raise KeyError(HALL)
        return apply(plan, scope)

    with monkeypatch.context() as patch:
        patch.setattr(workspace.applier, "apply", fail_for_the_first)
        assert "Housekeeping" in scheduler.run_due()

    gc = status(scheduler, "GC")
    assert (gc.failed, "KeyError" in gc.outcome, "hall" in gc.outcome) == (True, True, False)
    assert "GC failed" in caplog.text
    assert [engine.stats(scope=user).trashed for user in users] == [0, 1]
    clock.advance(10 * MINUTE)
    scheduler.run_due()
    assert (status(scheduler, "GC").failed, engine.stats(scope=users[0]).trashed) == (False, 1)


def test_promotion_runs_only_when_the_policy_says_so(scheduler, engine, workspace, clock, scope):
    memory_id = engine.remember("Dana booked 12 rooms in Oslo.", scope=scope, tier="work").memory_id
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(promotion_references=1, promotion_quality=0))
        renew(tx, [memory_id], scope, clock.now())

    scheduler.run_due()
    assert (engine.get(memory_id, scope=scope).tier, status(scheduler, "Promotion").next_at) == ("work", None)

    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(promote_at_once=True))
    scheduler.run_due()
    assert engine.get(memory_id, scope=scope).tier == "long"


def test_a_long_conversation_is_summarised_in_the_background(scheduler, engine, clock, scope):
    for n in range(12):
        engine.remember(f"Dana booked {n + 2} rooms on floor {n}.", scope=scope, tier="short")
    clock.advance(5 * MINUTE)

    scheduler.run_due()

    assert engine.find(scope=scope, kinds="summary")


def test_a_size_is_sampled_only_when_it_has_changed(scheduler, engine, workspace, clock, scope):
    engine.remember(HALL, scope=scope, ttl=2 * MINUTE)
    samples = []

    for _ in range(3):
        clock.advance(MINUTE)
        scheduler.run_due()
        with workspace.store.read() as tx:
            samples.append(len(tx.sizes(scope, clock.now()).history()))

    assert samples == [1, 2, 2]


def test_a_sandbox_is_only_scanned(scheduler, engine, workspace, users):
    with workspace.store.write() as tx:
        tx.settings.set_clock_offset(timedelta(0))

    assert (
        scheduler.run_due() == [job.name for job in scheduler.status() if job.next_at] == ["Similarity scan"]
    )
    assert engine.stats(scope=users[0]).trashed == 0


def test_the_users_own_workspace_is_tended_before_any_page_opens_it(engine, clock, folder, users):
    runtime = Runtime(folder, clock)

    runtime.tend()
    runtime.close()

    assert engine.stats(scope=users[0]).trashed == 1


def test_a_folder_that_cannot_be_opened_is_logged_once(tmp_path, clock, caplog):
    (tmp_path / "file").touch()
    runtime = Runtime(tmp_path / "file", clock)

    runtime.tend()
    runtime.tend()

    assert caplog.text.count("cannot be used as a data folder") == 1


def test_a_summary_that_the_model_fails_at_is_shown_and_not_soon_retried(
    endpoint, scheduler, engine, clock, scope
):
    engine.remember("We decided to use Postgres.", scope=scope, tier="work")
    endpoint.fail(503, "Overloaded.")

    for _ in range(12):
        clock.advance(MINUTE)
        scheduler.run_due()

    summaries = status(scheduler, "Summaries")
    assert (len(endpoint.requests), summaries.failed, "Overloaded" in summaries.outcome) == (1, True, True)
    assert summaries.next_at == summaries.last_at + 30 * MINUTE


@pytest.fixture
def visited(workspace, clock):
    """Moves the clock on, and returns the users of each job's steps."""

    def after(period):
        users = {}

        def noting(chore):
            def steps(workspace):
                found = chore.steps(workspace)
                if names := [arg.user for step in found for arg in step.args if isinstance(arg, Scope)]:
                    users[chore.key] = names
                return found

            return replace(chore, steps=steps)

        clock.advance(period)
        Scheduler(workspace, [noting(chore) for chore in CHORES if chore.key != "scan"]).run_due()
        return users

    return after


def test_an_idle_round_costs_the_same_however_many_users_there_are(workspace, clock, visited):
    def work_with(users):
        put(workspace.store, *(record(scope=Scope(user=f"user {n}")) for n in users))
        assert len(visited(10 * MINUTE)["sizes"]) == len(users)
        with watching() as (plans, ticks):
            assert visited(10 * MINUTE) == {}
        assert not [
            plan for plan in plans if plan.startswith(("SCAN memories", "SCAN changes", "SCAN turns"))
        ]
        return len(ticks)

    assert work_with(range(2)) + 10 >= work_with(range(2, 60))


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_only_the_users_with_something_due_are_visited(database, request, clock):
    if database == "postgresql":
        request.getfixturevalue("on_postgres")
    engine, workspace, visited = map(request.getfixturevalue, ("engine", "workspace", "visited"))
    ann, ben, cal = (Scope(user=name) for name in ("ann", "ben", "cal"))
    put(
        workspace.store, record(scope=ann), record(scope=ben, expires_at=clock.now() + DAY), record(scope=cal)
    )
    workspace.embedding.catch_up()
    assert visited(10 * MINUTE)["summarize"] == ["ann", "ben", "cal"]

    engine.remember(HALL, scope=ann, pinned=True)
    engine.ask("Where is the hall?", scope=cal)
    for _ in range(2):  # Until they have been quiet for long enough to be summarised.
        assert visited(MINUTE) == {"summarize": ["ann", "cal"], "sizes": ["ann", "cal"]}
    assert visited(MINUTE) == {}

    assert visited(DAY)["gc"] == ["ben"]
    assert "gc" not in visited(13 * DAY)
    assert visited(DAY)["gc"] == ["ben"]  # To purge it.


def test_a_new_policy_reaches_users_who_have_done_nothing(engine, scope, set_policy, visited):
    for n in range(3):
        engine.remember(f"Dana booked {n + 2} rooms on floor {n}.", scope=scope, tier="short")
    visited(10 * MINUTE)
    assert not engine.find(scope=scope, kinds="summary")

    set_policy(summary_turns=3)
    visited(MINUTE)
    assert engine.find(scope=scope, kinds="summary")

    set_policy(size_budget=1)
    assert visited(10 * MINUTE)["gc"] == [scope.user]


def test_a_summary_that_failed_is_tried_again_with_no_new_activity(endpoint, engine, scope, visited):
    engine.remember("We decided to use Postgres.", scope=scope, tier="work")
    visited(MINUTE)
    endpoint.fail(503, "Overloaded.")

    assert [visited(period).get("summarize") for period in (5 * MINUTE, 30 * MINUTE)] == [[scope.user]] * 2
