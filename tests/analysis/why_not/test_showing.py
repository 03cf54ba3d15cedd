"""What the Retrieval page draws from a trace, and what moving its controls costs."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest
from markupsafe import Markup

from memory import Engine, Scope
from memory.core.policy import Policy
from memory.core.record import Kind
from memory.core.trace import Filters
from memory.retrieval.request import Request
from memory.store.memories.filter_counts import Survey
from memory.ui.retrieval import funnel, highlighting, rank_flow
from memory.workspace import Workspace

QUERY = "When does the ferry to Jeju leave?"


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("The ferries left; Jeju's pier is shut.", "ferry to Jeju", ["ferries", "Jeju&#39;s"]),
        ("부산 출장은 3월 14일이다", "부산에는 언제 출장 가?", ["부산", "출장은"]),
        ("It fails with ERR_CONN_4021 on v2.14.1", "ERR_CONN_4021", ["ERR_CONN_4021"]),
        ("<mark>the</mark> cello", "the ferry", []),
    ],
)
def test_matching_words_are_marked_and_the_text_is_kept(text, query, marked):
    html = Markup("").join(highlighting.marked(text, query))

    assert re.findall("<mark[^>]*>(.*?)</mark>", html) == marked
    assert html.striptags() == text


def test_a_line_starts_late_enough_to_show_its_first_match():
    line = Markup("").join(highlighting.snippet(f"{'Be there early. ' * 20}The ferry leaves.", QUERY))

    assert line.striptags() == "…early. Be there early. The ferry leaves."


def test_the_funnel_counts_each_memory_once_at_the_first_step_that_removes_it(workspace, keep, clock, scope):
    for hour in range(3):
        keep(f"A ferry to Jeju leaves at {hour}:00.", tags=["trip"])
    keep("An untagged ferry.")
    keep("A planned ferry with no tag.", kind="plan")
    keep("An expired ferry with no tag.", ttl=timedelta(minutes=1))
    keep("A ferry of another task.", scope=replace(scope, task="holiday"))
    keep("A ferry of another user.", scope=Scope(user="omar"))
    clock.advance(timedelta(minutes=2))
    filters = Filters(kinds=(Kind.FACT,), tags=("trip",))
    trace = workspace.retriever.recall(Request(query=QUERY, filters=filters, k=2), scope)

    with workspace.store.read() as tx:
        chart = funnel.chart(trace, Survey(tx.connection, scope, trace.at).removals(filters))

    assert re.findall("<span[^>]*>(.*?)</span>", chart)[2:] == [
        *("stored", "7", "in another task", "−1", "expired", "−1", "another kind", "−1"),
        *("lacks a tag", "−1", "cut by k", "−1", "evidence", "2"),
    ]


def test_the_flow_keeps_a_row_for_a_removed_leader_and_for_the_selected_one(engine, keep, clock, scope):
    expired = keep("The ferry to Jeju leaves at 9:40.", ttl=timedelta(minutes=1))
    for number in range(12):
        keep(f"Locker {number} is by the ferry.")
    cello = keep("My sister plays the cello.")
    clock.advance(timedelta(minutes=2))

    rows = [row.memory_id for row in rank_flow.rows_of(engine.recall(QUERY, scope=scope), cello)]

    assert (rank_flow.ROWS <= len(rows) < 14, rows[-2:]) == (True, [cello, expired])


def test_moving_a_weight_calls_no_model(endpoint, monkeypatch, tmp_path, scope):
    monkeypatch.setenv("MEMLOUPE_CHAT_MODEL", "stand-in")
    with Workspace.open(tmp_path / "remote", preset="openai") as workspace:
        for hour in range(3):
            Engine(workspace).remember(f"A ferry to Jeju leaves at {hour}:00.", scope=scope)
        workspace.retriever.recall(Request(query=QUERY), scope)
        calls = len(endpoint.embedded)
        monkeypatch.setattr(workspace.models.reranker().model, "score", lambda *_: pytest.fail("Not cached."))

        for weight in (name for name in Policy.model_fields if name.endswith("_weight")):
            assert workspace.retriever.recall(
                Request(query=QUERY, policy=Policy(**{weight: 1})), scope
            ).evidence

    assert (len(endpoint.embedded), endpoint.requests) == (calls, [])
    assert endpoint.embedded[-1] == [QUERY]
