"""The contract for checks, daily totals and the search of the trace log."""

from dataclasses import replace
from datetime import timedelta

import pytest

from memory import MemloupeError, Verdict
from memory.core.check import Check, Expected
from memory.core.metrics import Metric, Totals
from memory.core.record import new_id
from memory.core.trace import Gate, Origin, Trace
from memory.core.turn import Intent, Turn
from memory.store.logs.metric_totals import HOUR, DailyTotals, day_of
from memory.store.logs.pruning import Pruning
from memory.store.logs.trace_search import LogSearch, TraceLog
from memory.store.logs.traces import add_traces
from memory.store.settings.checks import MOST_CHECKS, Checks, owners_of_checks
from tests.conftest import START
from tests.store.records import DAY, MINA

OMAR = replace(MINA, user="omar")


def trace_of(query, verdict=Verdict.ANSWER, scope=MINA, **fields):
    return Trace(id=new_id(), scope=scope, at=START, query=query, gate=Gate(verdict, "", 0.5), **fields)


def turn_of(verdict, at, scope=MINA, **fields):
    trace = trace_of("Why?", verdict, scope)
    asked = {"conversation": "c", "message": "Why?", "intent": Intent.LOOKUP}
    return Turn(id=new_id(), scope=scope, at=at, verdict=verdict, trace=trace, **asked, **fields)


def test_a_question_has_one_check_which_only_its_user_can_reach(store):
    declines = Check(question="Why?", scope=MINA, must_decline=True)
    in_a_task = replace(declines, scope=replace(MINA, task="launch"))
    changed = Check(question=" WHY?", scope=MINA, must=(Expected("because"),))

    with store.write() as tx:
        minas, omars = Checks(tx.connection, MINA), Checks(tx.connection, OMAR)
        minas.save([declines, in_a_task], START)
        minas.save([changed], START)
        ids = list(minas.of_the_user())

        assert list(minas.of_the_user().values()) == [changed, in_a_task]
        assert (omars.of_the_user(), omars.delete(ids), owners_of_checks(tx.connection)) == (
            {},
            0,
            [MINA.owner],
        )
        assert minas.delete(ids[:1]) == 1


def test_too_many_checks_are_refused_whole(store):
    checks = [Check(question=f"Why {n}?", scope=MINA, must_decline=True) for n in range(MOST_CHECKS + 1)]

    with pytest.raises(MemloupeError, match=f"{MOST_CHECKS} checks"), store.write() as tx:
        Checks(tx.connection, MINA).save(checks, START)

    with store.read() as tx:
        assert Checks(tx.connection, MINA).of_the_user() == {}


def test_days_and_hours_are_the_sums_of_their_turns(store):
    midnight = day_of(START) + DAY
    turns = [
        turn_of(Verdict.ASK_USER, START),
        turn_of(Verdict.ASK_USER, midnight - timedelta(microseconds=1), replace(MINA, task="launch")),
        turn_of(Verdict.ASK_USER, midnight, origin=Origin.HOOK),
        turn_of(Verdict.ASK_USER, START, OMAR),
    ]
    with store.write() as tx:
        for turn in turns:
            tx.turns(turn.scope).add(turn)
        tx.turns(MINA).save(replace(turns[0], verdict=Verdict.ANSWER))
        stored = DailyTotals(tx.connection, MINA)
        days, hours = stored.by_day(), stored.by_hour(day_of(START), midnight)

        shares = {day: totals.share(Metric.INSUFFICIENT_EVIDENCE) for day, totals in days.items()}
        assert shares == {day_of(START): (1, 2), midnight: (1, 1)}
        assert list(hours) == [START, midnight - HOUR]
        assert Totals.sum(hours.values()) == days[day_of(START)]
        assert [(t.id, t.scope) for t in stored.turns(START, midnight)] == [
            (t.id, t.scope) for t in turns[:2]
        ]

        Pruning(tx.connection).drop_logs(before=midnight + DAY)
        assert (len(stored.turns(START, midnight + DAY)), stored.by_day()) == (2, days)


def test_the_log_is_searched_by_words_verdict_origin_and_id(store):
    price = trace_of("Is it 50% off in 부산?", origin=Origin.REST, stage_ms={"dense": 2.0})
    dog = trace_of("What is the dog called?", Verdict.ASK_USER)
    with store.write() as tx:
        for trace in (price, dog, trace_of("Where is the dog?", scope=OMAR)):
            add_traces(tx.connection, [trace])
        log = TraceLog(tx.connection, MINA)

        def found(*search, **named):
            page = log.page(LogSearch(*search, **named), limit=10, offset=0)
            assert log.count(LogSearch(*search, **named)) == len(page)
            return [recall.id for recall in page]

        assert found() == [dog.id, price.id]
        assert found("CALLED dog") == found(verdict=Verdict.ASK_USER) == found(dog.id) == [dog.id]
        assert found("%") == found("부산") == found(origin=Origin.REST) == [price.id]
        assert found("_") == found("dog", origin=Origin.REST) == []

        assert (tx.traces(MINA).hash_queries(), tx.traces(MINA).hash_queries()) == (2, 0)
        assert found("dog") == found("a") == tx.traces(MINA).latest_answered(5) == []
        assert found("what is the  dog called?") == [dog.id]
        assert TraceLog(tx.connection, OMAR).count(LogSearch("dog")) == 1
