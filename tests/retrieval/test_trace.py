"""The trace says what each stage did, and what could not run."""

import math
import random
from dataclasses import astuple, replace
from datetime import timedelta

import pytest

FERRY, QUESTION = "The ferry to Vlieland leaves at 9:15", "When does the ferry leave?"


def test_every_stage_leaves_its_rank_score_and_time(multilingual, scope):
    multilingual.remember(FERRY, scope=scope)
    multilingual.remember("Tulips need cold soil", scope=scope)

    trace = multilingual.recall(QUESTION, scope=scope)

    best, other = trace.candidates
    assert [hit.rank for hit in (best.dense, best.keyword, best.fused, best.reranked)] == [1, 1, 1, 1]
    assert (other.keyword, other.dense.rank, other.reranked.rank) == (None, 2, 2)
    assert (best.signals.cosine, best.signals.logit) == pytest.approx(
        (best.dense.score, best.reranked.score), abs=1e-4
    )
    assert trace.gate.support == best.support > other.support
    assert list(trace.stage_ms) == ["embed", "index", "dense", "keyword", "fusion", "rerank", "score"]
    assert trace.degraded == ()


def test_a_stored_trace_is_the_same_and_holds_no_memory_text(workspace, engine, scope):
    engine.remember(FERRY, scope=scope)
    trace = engine.recall(QUESTION, scope=scope)

    with workspace.store.read() as tx:
        assert tx.traces(scope).by_id([trace.id]) == {trace.id: trace}
    assert "Vlieland" not in repr(replace(trace, memories={}))


def test_an_empty_store_asks_the_user(engine, scope):
    trace = engine.recall(QUESTION, scope=scope)

    assert (trace.verdict, trace.candidates) == ("ask_user", ())


def test_turning_the_reranker_off_is_not_degraded(multilingual, scope):
    multilingual.remember(FERRY, scope=scope)

    trace = multilingual.recall(QUESTION, scope=scope, rerank=False)

    assert (trace.verdict, trace.candidates[0].reranked, trace.degraded) == ("answer", None, ())


def test_a_missing_reranker_is_reported_and_the_question_still_answered(open_engine, scope, tmp_path):
    (tmp_path / "empty").mkdir()
    engine = open_engine("local", reranker=str(tmp_path / "empty"))
    engine.remember(FERRY, scope=scope)

    trace = engine.recall(QUESTION, scope=scope)

    assert trace.verdict == "answer"
    assert [problem.split(".")[0] for problem in trace.degraded] == ["Not reranked"]


def test_with_no_models_words_alone_answer_and_the_trace_says_so(open_engine, scope):
    engine = open_engine("keywords")
    engine.remember(FERRY, scope=scope)

    trace = engine.recall(QUESTION, scope=scope)

    assert (trace.verdict, trace.candidates[0].dense) == ("answer", None)
    assert trace.degraded[0].startswith("Searched by keyword only")


@pytest.mark.parametrize("seed", range(3))
def test_the_factors_multiply_to_the_score_that_orders_the_evidence(engine, clock, scope, seed):
    chance = random.Random(seed)
    things, places = ["ladder", "kettle", "ledger", "tent"], ["attic", "cellar", "van", "office", "shed"]
    said = [f"The {thing} is in the {place}" for thing in things for place in places]
    for text in [*said, "I live in Graz", "I moved to Linz", "I moved to Basel"]:
        engine.remember(
            text,
            scope=scope,
            kind=chance.choice(["fact", "plan", "note"]),
            confidence=chance.random(),
            importance=chance.random(),
            occurred_at=clock.now() - timedelta(days=chance.uniform(0, 900)),
        )

    for subject in [*things, *places, "Where do I live?"]:
        evidence = engine.recall(subject, scope=scope, k=8).evidence
        for item in evidence:
            factors = astuple(item.candidate.score)
            assert all(0 <= factor <= 1 for factor in (*factors, item.candidate.support))
            assert item.score == pytest.approx(math.prod(factors))
        scores = [item.score for item in evidence]
        assert len(scores) == 8
        assert scores == sorted(scores, reverse=True)
