"""Each metric, on turns whose right value can be counted by eye."""

import math
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import Scope
from memory.core.metrics import Metric, Timing, Totals, measure
from memory.core.trace import Gate, Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.store.logs.metric_totals import DAY, DailyTotals
from memory.ui.quality.definitions import caveat, percent
from tests.conftest import START

DOG, ABOUT_THE_DOG = "My dog is called Bori.", "What is my dog called?"
UNKNOWN = "When does my passport expire?"


def test_only_questions_count_and_quotes_are_said_to_be_trivially_grounded(engine, scope, totals):
    for message in (DOG, "My bicycle is green.", "hello", "What do you know about me?", UNKNOWN):
        engine.ask(message, scope=scope)
    given_to_it = len(engine.ask(ABOUT_THE_DOG, scope=scope).trace.evidence)

    counted = totals()

    assert (counted.questions, counted.answers, counted.quoted) == (2, 1, 1)
    assert counted.share(Metric.INSUFFICIENT_EVIDENCE) == (1, 2)
    assert counted.share(Metric.CONTEXT_PRECISION) == (1, given_to_it) == (1, 2)
    assert counted.rate(Metric.GROUNDING) == 1
    assert "trivially perfect" in caveat(Metric.GROUNDING, counted)
    assert counted.percentile(Timing.RETRIEVAL, 50) > 0
    assert counted.percentile(Timing.MODEL, 50) is None


def test_a_models_sentences_are_counted_one_by_one(endpoint, engine, scope, totals):
    engine.remember(DOG, scope=scope)
    for reply in (
        "Your dog is called Bori [1]. Your dog is called Max [1]. Dogs are fun.",
        "Bori.",
        "Bori [7].",
    ):
        endpoint.reply(reply)
        engine.ask(ABOUT_THE_DOG, scope=scope)

    counted = totals()

    assert counted.share(Metric.GROUNDING) == (1, 5)
    assert counted.share(Metric.MISSING_CITATION) == (2, 3)
    assert counted.share(Metric.CONTEXT_PRECISION) == (1, 3)
    assert counted.share(Metric.REPRODUCIBILITY) == (0, 2)
    assert caveat(Metric.GROUNDING, counted) is None
    assert counted.percentile(Timing.MODEL, 95) > 0


def test_an_answer_from_contradicting_memories_lacks_agreement(engine, scope, clock, totals):
    for text in (DOG, "I live in Lisbon", "I moved to Porto"):
        engine.remember(text, scope=scope)
        clock.advance(DAY)

    engine.ask(ABOUT_THE_DOG, scope=scope)
    assert totals().share(Metric.EVIDENCE_AGREEMENT) == (1, 1)
    engine.ask("Where do I live?", scope=scope)
    assert totals().share(Metric.EVIDENCE_AGREEMENT) == (1, 2)


def test_a_citation_is_stale_only_on_a_time_sensitive_question(engine, scope, clock, totals):
    engine.remember(DOG, scope=scope)
    engine.remember("The latest version of the app is 4.2.", scope=scope, ttl=timedelta(days=30))
    about_the_version = "What is the latest version of the app?"

    engine.ask(about_the_version, scope=scope)
    clock.advance(2 * DAY)
    engine.ask(about_the_version, scope=scope)
    engine.ask(ABOUT_THE_DOG, scope=scope)

    assert totals().share(Metric.STALE_CITATIONS) == (1, 2)


def test_a_repeated_question_is_compared_with_its_last_time(engine, scope, totals):
    seen = []
    for message in (ABOUT_THE_DOG, "what is my dog called", DOG, ABOUT_THE_DOG, ABOUT_THE_DOG):
        engine.ask(message, scope=scope, conversation=f"chat {len(seen)}")
        seen.append(totals().share(Metric.REPRODUCIBILITY))

    assert seen == [(0, 0), (1, 1), (1, 1), (1, 2), (2, 3)]


def test_a_turn_counts_once_and_its_counts_outlive_its_trace_and_its_words(engine, workspace, scope, totals):
    memory_id = engine.remember(DOG, scope=scope).memory_id
    turn = engine.ask(ABOUT_THE_DOG, scope=scope)
    counted = totals()

    workspace.agent.rate(turn.id, scope, helpful=True)
    assert totals() == counted
    engine.erase(memory_id, scope=scope)
    workspace.agent.rate(turn.id, scope, helpful=False)

    assert totals() == counted
    with workspace.store.read() as tx:
        assert tx.turns(scope).get(turn.id).trace is None
        assert [t.totals for t in DailyTotals(tx.connection, scope).turns(START, START + DAY)] == [counted]
    workspace.erase(None, scope)
    assert totals() == Totals()


def test_an_agents_turn_counts_as_it_goes_and_stays_counted_once_dropped(
    engine, workspace, scope, clock, totals, set_policy
):
    engine.remember(DOG, scope=scope)
    briefing = engine.hooks.before_llm_call(ABOUT_THE_DOG, scope=scope)
    assert (totals().questions, totals().answers) == (1, 0)

    engine.hooks.after_llm_call(briefing, "prompt", "Your dog is called Bori [1].")
    assert (totals().questions, totals().quoted, totals().share(Metric.GROUNDING)) == (1, 0, (1, 1))

    set_policy(traces_kept=1)
    in_chat = engine.ask(ABOUT_THE_DOG, scope=scope)
    engine.recall(UNKNOWN, scope=scope)
    clock.advance(15 * DAY)
    workspace.housekeeper.tidy()

    with workspace.store.read() as tx:
        assert [turn.id for turn in tx.turns(scope).of_the_user()] == [in_chat.id]
    assert totals().questions == 2


def timed(ms):
    common = {"id": "", "scope": Scope(), "at": START}
    turn = Turn(
        **common, conversation="", message="", intent=Intent.LOOKUP, verdict=Verdict.ASK_USER, retrieval_ms=ms
    )
    return measure(turn, Trace(**common, query="", gate=Gate(Verdict.ASK_USER, "")), None)


@given(st.lists(st.floats(0.01, 1e6), min_size=1, max_size=40), st.sampled_from([50, 95]))
def test_a_percentile_of_summed_turns_is_close_to_the_true_one(times, percentile):
    true = sorted(times)[math.ceil(len(times) * percentile / 100) - 1]

    assert Totals.sum(map(timed, times)).percentile(Timing.RETRIEVAL, percentile) == pytest.approx(
        true, rel=0.025
    )


def test_a_rate_is_never_rounded_to_perfect():
    assert list(map(percent, (None, 0, 0.001, 0.5, 0.999, 1))) == ["–", "0%", "1%", "50%", "99%", "100%"]
