"""The queries behind previews and the timeline."""

from memory import Scope, Status, Verdict
from memory.core.plan import Change, Group, Job
from memory.core.record import new_id
from memory.core.trace import Filters, Gate, Trace
from memory.store.database.preview import store_after
from memory.store.logs.traces import add_traces
from memory.store.memories.retention import Lifetimes
from tests.conftest import START
from tests.store.records import DAY, MINA, contents, put, record, texts, write


def test_a_plan_is_seen_only_by_the_reader_that_assumes_it(store):
    kept, trashed, purged = put(
        store, record("kept", tags=("a",)), record("trashed", tags=("a",)), record("purged")
    )
    changes = (
        Change.retire(trashed, Status.TRASHED, START),
        Change(purged, None),
        Change.create(record("new", tags=("a",))),
    )
    with store.read() as tx:
        plan = tx.plan(Job.GC, [Group("By hand", changes)], MINA, START)
    before = contents(store)

    for _ in range(2):  # The second time on a connection that the first has used.
        with store_after(plan, store) as assumed:
            memories = assumed.tx.memories(MINA, START)
            assert texts(memories.find([Status.LIVE], Filters(tags=("a",)))) == ["new", kept.text]
            assert memories.count(list(Status), Filters()) == 3
            assert texts(memories.latest_retired(Status.TRASHED, limit=5, offset=0)) == ["trashed"]
            assert contents(store) == before
        assert contents(store) == before


def test_lifetimes_are_listed_by_expiry_with_their_renewals(store):
    late, gone, soon, *_ = put(
        store,
        record("late", expires_at=START + 9 * DAY),
        record("gone", expires_at=START - DAY),
        record("soon", expires_at=START + DAY),
        record("pinned", expires_at=None),
        record("trashed", expires_at=START + DAY, status=Status.TRASHED),
        record("another's", expires_at=START + DAY, scope=Scope(user="omar")),
    )
    write(store, Change.edit(soon, references=1), job=Job.RENEW)
    write(store, Change.edit(late, importance=1.0), job=Job.EDIT)

    with store.read() as tx:
        lifetimes = Lifetimes(tx.connection, MINA, START)
        assert texts(lifetimes.ending(None, START + 30 * DAY, limit=2, offset=1)) == ["soon", "late"]
        assert lifetimes.ids_ending(START, START + 2 * DAY) == [soon.id]
        assert lifetimes.count_ending(None, START + 2 * DAY) == 2
        assert lifetimes.last_expiry() == late.expires_at
        assert lifetimes.renewals([late.id, gone.id, soon.id]) == [(soon.id, START)]


def test_the_latest_answered_searches_are_listed_once_each(store):
    asked = [
        ("Where is it?", Gate(Verdict.ANSWER, "", 0.9), MINA),
        ("Who has it?", Gate(Verdict.ANSWER, "", 0.9), MINA),
        ("where is it?", Gate(Verdict.ANSWER, "", 0.9), MINA),
        ("Unsure?", Gate(Verdict.SEARCH_MORE, "", 0.3), MINA),
        ("Hello", Gate(Verdict.ANSWER, ""), MINA),
        ("Another's?", Gate(Verdict.ANSWER, "", 0.9), Scope(user="omar")),
    ]
    with store.write() as tx:
        for query, gate, scope in asked:
            add_traces(tx.connection, [Trace(id=new_id(), scope=scope, at=START, query=query, gate=gate)])

        assert [trace.query for trace in tx.traces(MINA).latest_answered(5)] == [
            "where is it?",
            "Who has it?",
        ]
