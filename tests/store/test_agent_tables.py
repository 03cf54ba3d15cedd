from dataclasses import replace

from memory.core.record import new_id
from memory.core.trace import Gate, Origin, Trace, Verdict
from memory.store.logs.activity import Act, Activity
from memory.store.logs.journal import Refusal
from memory.store.logs.traces import add_traces
from memory.store.settings.api_keys import Keys
from tests.conftest import START
from tests.store.records import DAY, MINA, put, record


def test_a_key_opens_by_its_text_until_it_is_revoked(store):
    with store.write() as tx:
        keys = Keys(tx.connection)
        key, text = keys.create("laptop", tenant="acme", at=START)

        assert [keys.opened_by(tried) for tried in (text, text[:-1], key.id, "")] == [key, None, None, None]
        assert keys.revoke(key.id, START).revoked_at == keys.revoke(key.id, START + DAY).revoked_at == START
        assert keys.opened_by(text) is None


def test_activity_reads_all_three_logs_and_hides_a_hashed_query(store):
    put(store, record("First"), record("Second"))
    unsearched = Trace(id=new_id(), scope=MINA, at=START + 2 * DAY, query="Hi", gate=Gate(Verdict.ANSWER, ""))
    searched = replace(unsearched, id=new_id(), origin=Origin.MCP, stage_ms={"dense": 2.0})
    with store.write() as tx:
        tx.journal(MINA).refuse([Refusal("ok", "Filler")], START + DAY, Origin.REST)
        add_traces(tx.connection, [unsearched])
        tx.settings.set_policy(tx.policy.changed(hash_queries=True))
        add_traces(tx.connection, [searched])

    with store.read() as tx:
        activity = Activity(tx.connection, MINA)
        events, tallies = activity.events(list(Act), limit=10), activity.tallies(START)
        assert activity.mark()

    assert [(event.act, event.origin, event.text, event.count) for event in events] == [
        ("recall", "mcp", None, 0),
        ("refusal", "rest", "ok", 0),
        ("write", None, "First", 2),
    ]
    assert [(tally.count, tally.answered, tally.last_at) for tally in tallies] == [
        (1, 1, START + 2 * DAY),
        (1, 0, START),
        (1, 0, START + DAY),
    ]
