"""The jobs that take memories away, and the one that brings them back."""

from dataclasses import replace
from functools import partial

import pytest
from sqlalchemy import select

from memory import MemloupeError
from memory.lifecycle.forgetting.gc import plan_purge
from memory.store.database.schema import changes
from memory.writing.edits import plan_trash
from tests.store.records import DAY, put, record, texts

ROOMS = "Dana booked 12 rooms in Oslo."
HALL = "The hall has 90 seats."
BUS = "The bus leaves from gate 7."


@pytest.fixture
def remember(engine, scope):
    return lambda text, **options: engine.remember(text, **{"scope": scope} | options).memory_id


@pytest.fixture
def run(engine, scope):
    return lambda job, scope=scope, **options: engine.apply(
        engine.plan(job, scope=scope, **options), scope=scope
    )


@pytest.fixture
def trash(workspace, scope):
    return lambda memory_id: workspace.run(partial(plan_trash, memory_id=memory_id), scope)


def set_budget(workspace, tokens):
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(size_budget=tokens))


@pytest.mark.parametrize("status", ["trashed", "archived", "expired"])
def test_a_restored_memory_is_live_with_a_fresh_lifetime(engine, workspace, clock, scope, run, status):
    retired_at = None if status == "expired" else clock.now()
    old = record(ROOMS, status=status, retired_at=retired_at, sensitivity="high", expires_at=clock.now())
    put(workspace.store, old)
    clock.advance(5 * DAY)

    assert run("restore", memory_ids=old.id).changed == 1

    back = engine.get(old.id, scope=scope)
    assert (back.status, back.retired_at, back.expires_at) == ("live", None, clock.now() + DAY)


def test_restore_says_why_it_leaves_a_memory_out(engine, workspace, clock, scope, run):
    trashed = partial(record, status="trashed", retired_at=clock.now())
    theirs = trashed("Omar's note", scope=replace(scope, user="omar"))
    wanted = {
        "the key 'venue' holds “Oslo”": trashed("Bergen", key="venue"),
        "says the same": trashed(HALL.upper()),
        "live already": record(HALL),
        "replaced it": record(BUS, status="superseded", retired_at=clock.now()),
    }
    put(workspace.store, record("Oslo", key="venue"), *wanted.values())
    put(workspace.store, theirs)
    wanted["No memory has the id"] = theirs

    receipt = run("restore", memory_ids=[memory.id for memory in wanted.values()])

    reasons = {skipped.memory_ids[0]: skipped.reason for skipped in receipt.skipped}
    assert receipt.id is None
    assert [why for why, memory in wanted.items() if why not in reasons[memory.id]] == []


def test_only_one_value_of_a_key_comes_back_however_it_is_asked_for(engine, workspace, clock, scope):
    values = [
        record(text, key="venue", status="trashed", retired_at=clock.now()) for text in ("Bergen", "Oslo")
    ]
    ids = [memory.id for memory in put(workspace.store, *values)]
    together, first_alone = (engine.plan("restore", scope=scope, memory_ids=some) for some in (ids, ids[:1]))

    assert len(engine.apply(together, scope=scope).skipped) == 1
    assert len(engine.apply(first_alone, scope=scope).skipped) == 1
    assert texts(engine.find(scope=scope)) == ["Oslo"]


def test_a_restored_card_does_not_bring_back_a_replaced_fact(engine, clock, scope, remember, run, trash):
    remember(ROOMS, key="rooms", ttl=DAY, importance=0.9)
    remember(HALL, ttl=DAY, importance=0.9)
    clock.advance(DAY)
    run("gc")
    [card] = engine.find(scope=scope)
    trash(card.id)
    remember("Dana booked 15 rooms in Oslo.", key="rooms")

    run("restore", memory_ids=card.id)

    assert engine.get(card.id, scope=scope).text == HALL


def test_memory_ids_go_with_restore_and_no_other_job(engine):
    with pytest.raises(MemloupeError, match="Give memory_ids"):
        engine.plan("restore")
    with pytest.raises(MemloupeError, match="Leave out memory_ids"):
        engine.plan("purge", memory_ids=["a"])


def test_trash_and_history_are_purged_each_in_its_own_time(engine, workspace, clock, scope, remember, trash):
    trash(remember(ROOMS))
    remember(BUS, supersedes=remember(HALL), pinned=True)

    def due(days):
        return texts(engine.plan("purge", scope=scope, at=clock.now() + days * DAY).purged)

    assert (due(13), due(14), due(89), due(90)) == ([], [ROOMS], [ROOMS], [ROOMS, HALL])
    assert texts(workspace.plan(partial(plan_purge, everything=True), scope).purged) == [ROOMS]


def test_a_purge_leaves_no_text_in_the_history(engine, workspace, clock, scope, remember, run, trash):
    memory_id = remember("Dana booked 11 rooms in Oslo.")
    edit = engine.update(memory_id, scope=scope, text=ROOMS)
    trash(memory_id)
    clock.advance(14 * DAY)

    purge = run("purge")

    with workspace.store.read() as tx:
        assert "Dana" not in repr(tx.connection.execute(select(changes)).all())
    for receipt in (purge, edit, purge):
        undone = engine.undo(receipt.id, scope=scope)
        assert (undone.id, [skipped.memory_ids for skipped in undone.skipped]) == (None, [(memory_id,)])
        assert "cannot be undone" in undone.skipped[0].reason


def test_old_turns_and_traces_load_after_a_purge(engine, workspace, clock, scope, remember, run, trash):
    memory_id = remember(ROOMS)
    asked = engine.ask("How many rooms did Dana book?", scope=scope)
    trash(memory_id)
    clock.advance(14 * DAY)

    run("gc")

    with workspace.store.read() as tx:
        turn = tx.turns(scope).get(asked.id)
    assert (turn.citations[0].memory_id, turn.trace.evidence) == (memory_id, ())
    assert engine.recall("How many rooms did Dana book?", scope=scope).candidates == ()


def test_the_budget_takes_the_least_valuable_and_never_a_pin(engine, workspace, scope, remember, run):
    remember(BUS, importance=0.01, pinned=True)
    remember(HALL, importance=0.2)
    remember(ROOMS, importance=0.9)
    tokens = engine.stats(scope=scope).tokens
    left = []

    for budget in (None, tokens, tokens - 1, 1):
        set_budget(workspace, budget)
        run("budget")
        left.append(set(texts(engine.find(scope=scope))))

    assert left == [{BUS, HALL, ROOMS}, {BUS, HALL, ROOMS}, {BUS, ROOMS}, {BUS}]


def test_a_task_does_not_pay_for_another_tasks_surplus(engine, workspace, scope, remember):
    launch, audit = replace(scope, task="launch"), replace(scope, task="audit")
    remember(ROOMS, scope=launch, importance=0.9)
    remember(HALL, scope=audit, importance=0.1)
    set_budget(workspace, engine.stats(scope=scope).tokens - 1)

    assert [texts(engine.plan("budget", scope=task).changed) for task in (launch, audit)] == [[], [HALL]]


def test_gc_does_everything_and_undo_reverses_all_but_the_purge(
    engine, workspace, clock, scope, remember, run, trash
):
    purged = remember("The gate code is 4417.")
    trash(purged)
    remember(ROOMS, ttl=DAY, importance=0.9)
    remember(HALL, kind="fact", importance=0.1)
    clock.advance(14 * DAY)
    set_budget(workspace, 10)

    receipt = run("gc")

    assert (receipt.created, receipt.changed, receipt.removed) == (1, 2, 1)
    assert [(memory.kind, memory.text) for memory in engine.find(scope=scope)] == [("summary", ROOMS)]
    assert [skipped.memory_ids for skipped in engine.undo(receipt.id, scope=scope).skipped] == [(purged,)]
    assert texts(engine.find(scope=scope, statuses=["live", "expired"])) == [HALL, ROOMS]
    with pytest.raises(MemloupeError, match="undone already"):
        engine.undo(receipt.id, scope=scope)


def test_gc_makes_no_card_that_the_budget_has_no_room_for(engine, workspace, clock, scope, remember, run):
    remember(ROOMS, ttl=DAY, importance=0.9)
    clock.advance(DAY)
    set_budget(workspace, 1)

    assert (run("gc").created, engine.stats(scope=scope).trashed) == (0, 1)


def test_a_gc_card_leaves_out_what_goes_stale_quickly(engine, clock, scope, remember, run):
    remember("The ticket costs $40.", sensitivity="high", importance=0.9)
    remember(ROOMS, ttl=DAY, importance=0.9)
    clock.advance(DAY)

    assert run("gc").changed == 2
    assert texts(engine.find(scope=scope)) == [ROOMS]


def test_ending_a_task_trashes_its_working_memory_and_leaves_a_card(engine, scope, remember, run):
    launch = replace(scope, task="launch")
    going = {
        remember(ROOMS, scope=launch, tier="work", importance=0.9),
        remember(HALL, scope=launch, tier="short"),
    }
    remember("The badge printer is in room 4.", scope=launch, tier="work", pinned=True)
    remember("We decided to use Postgres.", scope=launch)
    remember(BUS, scope=replace(scope, task="audit"), tier="work")
    remember("The lift is out of order.", tier="short")

    run("end_task", scope=launch)

    assert {memory.id for memory in engine.find(scope=scope, statuses="trashed")} == going
    [card] = engine.find(scope=scope, kinds="summary")
    assert (ROOMS in card.text, set(card.derived_from)) == (True, going)
    with pytest.raises(MemloupeError, match="no task"):
        engine.plan("end_task", scope=scope)
