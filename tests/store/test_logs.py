"""The contract for everything but the memories: changes, feed, journal, sizes, traces, turns, settings."""

from dataclasses import replace

import numpy as np
import pytest

from memory import ManualClock, MemloupeError, Status, Tier, Verdict
from memory.core.plan import Change, Job
from memory.core.policy import Policy
from memory.core.record import new_id
from memory.core.stats import Size
from memory.core.trace import Candidate, Fate, Gate, Trace
from memory.core.turn import Intent, Turn
from memory.store.logs.journal import Refusal
from memory.store.logs.traces import add_traces
from memory.store.settings.sandbox_clock import clock_of
from tests.conftest import START
from tests.store.records import DAY, MINA, put, record, texts, write

OMAR = replace(MINA, user="omar")
VECTOR = np.array([0.6, 0.8], np.float32)


def trace_of(*memories):
    candidates = tuple(
        Candidate(memory_id=m.id, version=m.version, length=len(m.text), fate=Fate.EVIDENCE) for m in memories
    )
    gate, by_id = Gate(Verdict.ANSWER, "Sure."), {memory.id: memory for memory in memories}
    return Trace(
        id=new_id(), scope=MINA, at=START, query="?", gate=gate, candidates=candidates, memories=by_id
    )


def turn_of(message, conversation, scope=MINA):
    return Turn(
        id=new_id(), scope=scope, conversation=conversation, at=START, message=message, intent=Intent.LOOKUP
    )


def test_the_feed_names_only_what_the_index_must_read_again(store):
    reworded, retagged, removed = put(store, record("a"), record("b"), record("c"), vectors={"b": VECTOR})
    with store.read() as tx:
        cursor = tx.feed.end()

    write(store, Change.edit(reworded, text="z"), Change.edit(retagged, tags=("t",)), Change(removed, None))

    with store.read() as tx:
        assert set(tx.feed.changed_since(cursor)) == {reworded.id, removed.id}
        assert set(tx.feed.all_ids()) == {reworded.id, retagged.id}
        [(_, vector)] = tx.feed.entries([retagged.id, removed.id])
        assert np.array_equal(vector, VECTOR)
        assert tx.feed.continues_from(cursor)
        for other in ({"store_id": "x"}, {"epoch": 9}, {"number": 99}, {"journal_id": "x"}):
            assert not tx.feed.continues_from(replace(cursor, **other))


def test_a_late_vector_keeps_the_version_and_is_dropped_if_the_text_has_changed(store):
    waiting, edited = put(store, record("waiting"), record("before"))
    write(store, Change.edit(edited, text="after"))

    with store.write() as tx:
        cursor = tx.feed.end()
        tx.changes.add_vectors([waiting, edited], {"waiting": VECTOR, "before": VECTOR}, START)

        assert texts(tx.feed.unembedded(9)) == ["after"]
        assert tx.feed.changed_since(cursor) == [waiting.id]
        assert tx.memories(MINA, START).get(waiting.id) == waiting


def test_the_history_tells_a_citation_from_an_edit_and_forgets_what_was_undone(store):
    entry = write(store, Change.create(record("cited")), Change.create(record("edited")))
    with store.read() as tx:
        [first], [second] = tx.changes.groups_to_undo(entry)
        cited, edited = (tx.memories(MINA, START).get(change.memory_id) for change in (first, second))
    write(store, Change.edit(cited, references=1), job=Job.RENEW)
    write(store, Change.edit(edited, importance=1), job=Job.EDIT)

    with store.write() as tx:
        assert tx.changes.only_cited_since([first, second]) == {cited.id}
        tx.changes.mark_undone([first.number])
        assert tx.changes.groups_to_undo(entry) == [[second]]


def test_the_journal_and_the_refusals_belong_to_one_user(store):
    with store.write() as tx:
        journal, others = tx.journal(MINA), tx.journal(OMAR)
        finished, undone, running = (journal.add(Job.IMPORT, START, finished=False) for _ in range(3))
        journal.finish(finished)
        journal.mark_undone(undone, START + DAY)
        others.finish(running)
        journal.refuse([Refusal(text, "Filler.") for text in ("a", "b", "c")], START)

        assert [entry.id for entry in journal.entries(limit=9) if not entry.finished] == [running, undone]
        assert journal.get(undone).undone_at == START + DAY
        assert texts(journal.refusals(2)) == ["c", "b"]
        assert others.entries(limit=9) == others.refusals(9) == []
        with pytest.raises(MemloupeError, match="No receipt"):
            others.get(finished)


def test_sizes_are_summed_by_status_and_tier_now_and_over_time(store):
    put(
        store,
        record("부산", tier=Tier.WORK, expires_at=START + DAY),
        record("one two", expires_at=None),
        record("gone", expires_at=START),
        record(status=Status.TRASHED),
        record(scope=OMAR),
    )
    with store.write() as tx:
        sizes, later = tx.sizes(MINA, START), tx.sizes(MINA, START + DAY)
        later.sample(Job.GC)

        stats = sizes.stats()
        assert stats.tiers == {"short": Size(), "work": Size(1, 2, 6), "long": Size(1, 2, 7)}
        assert (stats.expired, stats.trashed, stats.superseded) == (1, 1, 0)
        expiring = sizes.expiring([START, START + DAY])
        assert {key: size.count for key, size in expiring.items()} == {
            (0, "long"): 1,
            (1, "work"): 1,
            (2, "long"): 1,
        }
        assert [(s.job, s.stats.live) for s in later.history()] == [("remember", 2), ("gc", 1)]
        assert (sizes.last_sampled(), later.last_sampled()) == (START, START + DAY)


def test_a_stored_trace_shows_memories_as_they_were_and_only_the_latest_are_kept(store):
    memories = put(store, record("Lisbon"), record("Bori"))
    dropped, *kept = (trace_of(*memories) for _ in range(3))
    with store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(traces_kept=2))
        add_traces(tx.connection, [dropped, *kept])
    write(store, Change.edit(memories[0], text="Porto"))

    with store.read() as tx:
        ids = [trace.id for trace in (dropped, *kept)]
        assert tx.traces(MINA).by_id(ids) == {trace.id: trace for trace in kept}
        assert tx.traces(OMAR).by_id(ids) == {}
        assert "Lisbon" not in str(tx.connection.exec_driver_sql("SELECT body FROM traces").all())


def test_conversations_are_read_back_in_order_by_their_own_scope(store):
    first, aside, second = turn_of("one", "a"), turn_of("aside", "b"), turn_of("two", "a")
    answered = replace(second, reply="네", trace=trace_of())
    with store.write() as tx:
        turns = tx.turns(MINA)
        for turn in (first, aside, second):
            turns.add(turn)
        add_traces(tx.connection, [answered.trace])
        turns.save(answered)
        tx.turns(OMAR).save(replace(second, reply="Not theirs to write."))

        assert turns.get(second.id) == answered
        assert turns.latest("a", 9) == [first, replace(answered, trace=None)]
        assert [(c.id, c.opening, c.turns) for c in turns.conversations()] == [
            ("a", "one", 2),
            ("b", "aside", 1),
        ]
        assert tx.turns(replace(MINA, task="launch")).conversations() == []
        with pytest.raises(MemloupeError, match="No turn"):
            tx.turns(OMAR).get(first.id)


def test_the_workspace_records_its_policy_and_who_has_used_it(store):
    launch, policy = replace(MINA, task="launch"), Policy().changed(short_lifetime=DAY)
    with store.read() as tx:
        assert (tx.settings.scopes(), tx.settings.last_activity()) == ([], None)
    put(store, record(scope=launch), record(), record())
    with store.write() as tx:
        tx.turns(OMAR).add(replace(turn_of("Hello", "a", OMAR), at=START + DAY))
        tx.settings.set_policy(policy)

    with store.read() as tx:
        assert (tx.settings.scopes(), tx.settings.last_activity()) == ([MINA, launch, OMAR], START + DAY)
    assert store.policy() == policy


def test_only_a_different_embedder_drops_the_vectors(store):
    def pending_after_choosing(embedder):
        with store.write() as tx:
            tx.settings.set_models("light", embedder)
            return texts(tx.feed.unembedded(9))

    pending_after_choosing("first")
    put(store, record("a"), vectors={"a": VECTOR})

    assert pending_after_choosing("first") == []
    assert pending_after_choosing("second") == ["a"]


def test_only_a_sandbox_has_a_clock_that_moves(store):
    real = ManualClock(START)
    assert clock_of(store, real) is real
    with store.write() as tx:
        tx.settings.set_clock_offset(DAY)

    clock_of(store, real).advance(DAY)
    assert clock_of(store, real).now() == START + 2 * DAY

    clock_of(store, real).reset()
    assert clock_of(store, real).now() == START
