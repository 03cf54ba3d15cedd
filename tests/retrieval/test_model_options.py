import json

import pytest

from memory import Scope
from memory.core.policy import Policy
from memory.retrieval.request import Request

TEXTS = ["The ferry leaves the north pier.", "The ferry has a cafe.", "The boat sails at nine."]
QUERY = "Tell me about the ferry"


@pytest.fixture
def recall(endpoint, engine, workspace):
    for text in TEXTS:
        engine.remember(text)

    def under(request=None, **rules):
        request = Request(query=QUERY, policy=Policy(**rules), **request or {})
        return workspace.retriever.recall(request, Scope())

    return under


def grades(*given):
    return json.dumps({"grades": [{"number": n, "grade": g} for n, g in enumerate(given, start=1)]})


def candidate(trace, text):
    return next(item.candidate for item in trace.evidence if item.text == text)


def test_neither_option_calls_the_model_by_default(recall, endpoint):
    assert recall().evidence
    assert endpoint.requests == []


def test_an_expansion_finds_by_keyword_what_the_query_has_no_word_of(recall, endpoint):
    assert candidate(recall(), TEXTS[2]).keyword is None
    endpoint.reply(json.dumps({"wordings": [QUERY, "", "boat timetable", "ship", "one too many"]}))

    trace = recall(query_expansions=2)

    assert trace.rewordings == ("boat timetable", "ship")
    assert candidate(trace, TEXTS[2]).keyword is not None
    assert "expand" in trace.stage_ms


def test_a_query_that_has_its_wordings_is_not_expanded_again(recall, endpoint):
    assert recall({"rewordings": ("boat",)}, query_expansions=1).rewordings == ("boat",)
    assert endpoint.requests == []


def test_grades_move_the_ranks_and_leave_the_support(recall, endpoint):
    plain = recall()
    last = plain.evidence[-1].text
    endpoint.reply(grades(*(10 * (text == last) for text in TEXTS)))

    graded = recall(model_rerank=True, rerank_weight=1)

    assert graded.evidence[0].text == last
    assert candidate(graded, last).reranked.rank == 1
    assert [candidate(graded, t).support for t in TEXTS] == [candidate(plain, t).support for t in TEXTS]


def test_changing_a_weight_calls_the_model_no_more(recall, endpoint):
    endpoint.reply(json.dumps({"wordings": ["boat"]}))
    endpoint.reply(grades(1, 2, 3))

    traces = [recall(model_rerank=True, query_expansions=1, freshness_weight=w) for w in (0.1, 0.9)]

    assert [trace.degraded for trace in traces] == [(), ()]
    assert len(endpoint.requests) == 2


@pytest.mark.parametrize("reply", [grades(10), grades(11, 1, 1), "No."])
def test_a_bad_grading_changes_nothing_and_is_reported(recall, endpoint, reply):
    endpoint.reply(reply)

    trace = recall(model_rerank=True)

    assert [item.text for item in trace.evidence] == [item.text for item in recall().evidence]
    assert trace.degraded[0].startswith("Not graded by the chat model.")


def test_without_a_chat_model_the_options_say_what_they_need(engine, workspace, scope):
    engine.remember(TEXTS[0], scope=scope)
    request = Request(query=QUERY, policy=Policy(model_rerank=True, query_expansions=2))

    trace = workspace.retriever.recall(request, scope)

    assert trace.evidence
    assert ["OPENAI_API_KEY" in reason for reason in trace.degraded] == [True, True]
