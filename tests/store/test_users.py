from dataclasses import replace
from datetime import timedelta

from sqlalchemy import event, insert

from memory import Scope, Verdict
from memory.core.check_run import CheckOutcome, CheckRun
from memory.core.record import new_id
from memory.core.turn import Citation, Intent, Turn
from memory.core.usage import Usage
from memory.core.watching import Call, Claim, WatchedSearch
from memory.store.database.schema import turns
from memory.store.logs.activity import Act, Activity
from memory.store.logs.check_runs import RUNS_KEPT, CheckRuns
from memory.store.logs.trace_search import LogSearch, TraceLog
from memory.store.logs.users import Users, UserSummary
from memory.store.logs.watched import WatchedLog
from tests.conftest import START

ANA = Scope(tenant="shop", user="ana")


def run_with(*failures):
    outcome = CheckOutcome(
        key="a", user="ana", question="Why?", failures=failures, answered=True, expects=None
    )
    return CheckRun(id=new_id(), at=START, name="run", retriever=None, policy={}, k=5, outcomes=(outcome,))


def test_every_log_adds_to_a_users_summary(store):
    turn = Turn(id=new_id(), scope=ANA, conversation="c", at=START, message="Why?", intent=Intent.LOOKUP)
    answered = replace(
        turn,
        verdict=Verdict.ANSWER,
        citations=(Citation(1, "m", False),),
        usage=(Usage(30, None),),
        retrieval_ms=10,
    )
    search = WatchedSearch(
        id=new_id(), scope=ANA, at=START, retriever="faq", call=Call(query="How?"), milliseconds=30, tokens=5
    )
    with store.write() as tx:
        tx.turns(ANA).add(turn)
        tx.turns(ANA).save(replace(answered, helpful=False))
        WatchedLog(tx.connection, ANA).add(replace(search, answer=(Claim("So.", False),)), hashed=True)
        for run in (*(run_with() for _ in range(RUNS_KEPT)), run_with("It failed.")):
            CheckRuns(tx.connection, ANA).add(run)

    with store.read() as tx:
        users = Users(tx.connection, ANA, START, all_users=True)
        problems = {"declined": 1, "thumbs_down": 1, "unsupported": 2, "failing_checks": 1}
        assert users.ranked(START) == [
            UserSummary(user="ana", questions=2, milliseconds=40, model_tokens=35, **problems)
        ]
        assert {turn.text for turn in users.bad_turns(5)} == {"Why?", None}
        assert len(CheckRuns(tx.connection, ANA).latest(RUNS_KEPT + 1)) == RUNS_KEPT
        assert [
            row.retriever for row in TraceLog(tx.connection, ANA).page(LogSearch("how?"), limit=5, offset=0)
        ] == ["faq"]
        activity = Activity(tx.connection, Scope(tenant="shop"), all_users=True)
        assert [(tally.act, tally.count, tally.answered) for tally in activity.tallies(START)] == [
            (Act.RECALL, 1, 0)
        ]


def test_two_thousand_users_are_ranked_in_a_few_queries(store):
    rows = [
        {
            "id": str(n),
            "tenant": "shop",
            "user": f"u{n % 2000}",
            "conversation": "c",
            "at": START,
            "message": "?",
        }
        | {"body": {}, "milliseconds": 1.0, "declined": int(n % 2000 == 1234)}
        for n in range(4000)
    ]
    with store.write() as tx:
        tx.connection.execute(insert(turns), rows)

    with store.read() as tx:
        queries = []
        event.listen(tx.connection, "before_cursor_execute", lambda *call: queries.append(call))
        ranked = Users(tx.connection, ANA, START - timedelta(days=1), all_users=True).ranked(START)

    assert (len(ranked), ranked[0].user, ranked[0].declined, ranked[1].declined) == (2000, "u1234", 2, 0)
    assert len(queries) <= 5
