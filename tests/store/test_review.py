from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import func, select

from memory import Kind, Scope, Status, Tier
from memory.core.pair import Basis, Label, Pair, pair_ids
from memory.core.plan import Change, Job
from memory.core.policy import Policy
from memory.core.record import Source
from memory.store.database.schema import pairs, rejections, scanned
from tests.conftest import START
from tests.store.records import DAY, MINA, put, record, texts, write

SAM = Scope(tenant="acme", user="sam")


def embedded(store, *new):
    return put(store, *new, vectors={memory.search_text: np.ones(2, np.float32) for memory in new})


def pair(one, other, label=Label.DUPLICATE, basis=Basis.SAME_CLAIM):
    return Pair(pair_ids(one.id, other.id), 0.9, label, basis)


def scan(store, read, *found):
    with store.write() as tx:
        tx.pairs.record([memory.id for memory in read], found, {memory.id: memory for memory in read})


def rows(store):
    with store.read() as tx:
        return [
            tx.connection.scalar(select(func.count()).select_from(t)) for t in (scanned, pairs, rejections)
        ]


def test_the_scan_takes_what_has_a_vector_and_may_be_recorded_twice(store):
    one, other = embedded(store, record("one"), record("other"))
    put(store, record("not embedded"))
    with store.read() as tx:
        assert (tx.pairs.unscanned(None), tx.pairs.unscanned(1)) == ([one.id, other.id], [one.id])

    for _ in range(2):
        scan(store, [one, other], pair(one, other))

    with store.read() as tx:
        assert (tx.pairs.unscanned(None), tx.pairs.any_unscanned()) == ([], True)
        assert (tx.review(MINA, START).scan_progress(), tx.review(SAM, START).scan_progress()) == (
            (2, 3),
            (0, 0),
        )
    assert rows(store) == [2, 1, 0]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (lambda memory: Change(memory, None), [1, 0, 0]),
        (lambda memory: Change.edit(memory, text="reworded"), [1, 0, 0]),
        (lambda memory: Change.edit(memory, references=1), [2, 1, 1]),
    ],
    ids=["deleted", "reworded", "cited"],
)
def test_pairs_and_rejections_last_as_long_as_the_wording(store, change, left):
    one, other = embedded(store, record("one"), record("other"))
    scan(store, [one, other], pair(one, other))
    with store.write() as tx:
        tx.review(MINA, START).reject(Job.MERGE, [pair(one, other).ids], "entry")

    write(store, change(other))

    assert rows(store) == left


def test_nothing_is_recorded_about_a_memory_that_was_reworded_meanwhile(store):
    one, other = embedded(store, record("one"), record("other"))
    write(store, Change.edit(other, text="reworded"))

    scan(store, [one, other], pair(one, other))

    assert rows(store) == [1, 0, 0]


def test_pairs_and_conflicts_are_of_live_memories_in_scope(store):
    one = record("one", scope=replace(MINA, task="a"))
    brief = record("brief", scope=one.scope, expires_at=START + DAY, conflicts_with=(one.id,))
    scan(store, embedded(store, one, brief), pair(one, brief))

    def found(scope, at):
        with store.read() as tx:
            return len(tx.review(scope, at).pairs(Label.DUPLICATE)), len(tx.review(scope, at).conflicts())

    assert found(MINA, START) == (1, 1)
    assert found(MINA, START + DAY) == found(SAM, START) == found(replace(MINA, task="b"), START) == (0, 0)


def test_doubts_come_one_user_at_a_time_and_a_failure_can_be_asked_again(store):
    mine = embedded(store, record("one"), record("other"))
    theirs = embedded(store, record("one", scope=SAM), record("other", scope=SAM))
    doubts = [pair(*two, Label.UNRELATED, Basis.DOUBT) for two in (mine, theirs)]
    scan(store, mine + theirs, *doubts)

    with store.write() as tx:
        assert tx.pairs.in_doubt(START, 10) == doubts[:1]
        tx.pairs.relabel([replace(doubts[0], basis=Basis.MODEL_FAILED)], {m.id: m for m in mine})
        assert tx.pairs.in_doubt(START, 10) == doubts[1:]
        assert [tx.review(scope, START).left_to_the_rules() for scope in (MINA, SAM)] == [1, 0]
        tx.review(MINA, START).ask_again()
        assert tx.pairs.in_doubt(START, 10) == doubts[:1]


def test_a_rejection_is_its_owners_and_keeps_an_idle_memory_out_until_taken_back(store):
    poor = {"quality": 0.2}
    idle, *_ = put(
        store,
        record("idle", **poor),
        record("good"),
        record("pinned", expires_at=None, **poor),
        record("work", tier=Tier.WORK, **poor),
        record("cited", last_cited_at=START + DAY, **poor),
    )
    with store.write() as tx:
        review = tx.review(MINA, START + 30 * DAY)
        review.reject(Job.DEMOTE, [(idle.id, idle.id)], "entry")
        tx.review(SAM, START).take_back("entry", [idle.id])
        assert (review.idle(Policy(), since=START), review.rejected(Job.PROMOTE)) == ([], set())
        assert tx.review(SAM, START).rejected(Job.DEMOTE) == set()

        review.take_back("entry", [idle.id])
        assert texts(review.idle(Policy(), since=START)) == ["idle"]


def test_neighbours_and_the_cards_of_a_memory(store):
    homes = put(store, *(record(f"day {day}") for day in range(3)))
    card, chunk, old = put(
        store,
        record("card", kind=Kind.SUMMARY, derived_from=(homes[0].id, homes[1].id)),
        record("chunk", source=Source(chunk=1, chunks=2)),
        record("old", status=Status.SUPERSEDED),
    )

    with store.read() as tx:
        review = tx.review(MINA, START)
        assert texts(review.cards_of([home.id for home in homes])) == ["card"]
        neighbours = tx.pairs.neighbours([homes[0].id, card.id, chunk.id, old.id])
    assert {id_: found.is_current for id_, found in neighbours.items()} == {homes[0].id: True, old.id: False}
