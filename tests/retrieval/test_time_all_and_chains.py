"""Questions that the one nearest text does not answer."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.core.trace import Wants
from memory.retrieval.question import Question
from memory.ui.retrieval import detail, rank_flow
from tests.conftest import START

DAY = timedelta(days=1)
WORDS = "what did I order last first week in May 31 3월 어제 ago two how many ( ?"
ORDERS = {  # The clock starts on Monday 2 March 2026.
    "I ordered a tent": datetime(2025, 9, 3, 12, tzinfo=UTC),
    "I ordered a lantern": datetime(2025, 10, 4, 12, tzinfo=UTC),
    "I ordered a stove": datetime(2025, 10, 20, 12, tzinfo=UTC),
    "I ordered a kettle yesterday": datetime(2025, 11, 1, 12, tzinfo=UTC),
    "I ordered a hammock": datetime(2025, 12, 9, 12, tzinfo=UTC),
    "I ordered a compass": datetime(2026, 1, 15, 12, tzinfo=UTC),
    "I ordered a map": datetime(2026, 3, 1, 12, tzinfo=UTC),
}


@pytest.fixture
def engine(multilingual):
    return multilingual


@pytest.fixture
def ordered(engine, scope):
    return {
        text.split()[3]: engine.remember(text, scope=scope, occurred_at=at).memory_id
        for text, at in ORDERS.items()
    }


def named_in(turn):
    assert turn.verdict == "answer", turn.reply
    return [thing for thing in (text.split()[3] for text in ORDERS) if thing in turn.reply]


@pytest.mark.parametrize(
    ("question", "things"),
    [
        ("What did I order in October?", ["lantern", "stove", "kettle"]),
        ("What did I order yesterday?", ["map"]),
        ("What was my first order?", ["tent"]),
        ("What was my last order?", ["map"]),
        (
            "How many orders have I placed?",
            ["tent", "lantern", "stove", "kettle", "hammock", "compass", "map"],
        ),
    ],
)
def test_a_period_an_order_or_a_count_chooses_among_the_same_words(engine, scope, ordered, question, things):
    assert named_in(engine.ask(question, scope=scope)) == things


def test_a_period_with_nothing_in_it_is_not_answered_and_why_not_says_so(engine, scope, ordered):
    assert engine.recall("What did I order in June?", scope=scope).verdict != "answer"

    lost = engine.why_not("What did I order in October?", ordered["compass"], scope=scope)

    assert "about 1 Oct 2025 to 31 Oct 2025, and it was said on 15 Jan 2026" in lost.explanation


def test_both_periods_are_shown_and_time_is_a_source_in_the_flow(engine, scope, ordered):
    trace = engine.recall("What did I order in October?", scope=scope)
    kettle = next(item for item in trace.evidence if "kettle" in item.text)

    assert "about 1 Oct 2025 to 31 Oct 2025" in detail.how_it_was_read(trace)
    assert "speaks of 31 Oct 2025" in "".join(filter(None, detail.standing(kettle.memory, kettle.candidate)))
    assert ">Time<" in rank_flow.chart(trace, rank_flow.rows_of(trace, None), None)


def test_a_period_is_found_among_many_of_the_same_words(engine, scope):
    for day in range(70):
        engine.remember(f"I ordered parcel {day}", scope=scope, occurred_at=START - (day + 1) * DAY)
    engine.remember(
        "I also ordered a very long green garden hose", scope=scope, occurred_at=START - 140 * DAY
    )

    assert "hose" in engine.recall("What did I order in October?", scope=scope).evidence[0].text


def test_a_list_that_is_cut_says_so(engine, scope, ordered):
    whole, cut = (engine.recall("How many orders have I placed?", scope=scope, k=k) for k in (None, 3))

    assert [(len(trace.evidence), "more may qualify" in trace.gate.reason) for trace in (whole, cut)] == [
        (7, False),
        (3, True),
    ]


def test_a_count_that_was_stated_is_one_answer_and_can_change(engine, clock, scope):
    for text in ("We have 12 seats", "We're up to 15 seats now"):
        engine.ask(text, scope=scope)
        clock.advance(DAY)

    trace = engine.recall("How many seats do we have?", scope=scope)

    assert (trace.wants, trace.lead.text) == ("one", "We're up to 15 seats now")


def test_all_of_something_is_the_users_own(engine, scope):
    own = ["I'm allergic to peanuts", "I have a latex allergy", "I am also allergic to cats"]
    for text in (*own, "My son is allergic to eggs"):
        engine.ask(text, scope=scope)

    reply = engine.ask("Which allergies do I have?", scope=scope).reply

    assert ([text for text in own if text in reply], "eggs" in reply) == (own, False)


@pytest.mark.parametrize("replaced", [False, True])
def test_an_earlier_value_is_in_reach_even_once_it_is_replaced(engine, clock, scope, replaced):
    for text in ("I live in Lisbon", "I moved to Porto last week"):
        engine.ask(text, scope=scope)
        clock.advance(DAY)
    if replaced:
        engine.apply(engine.plan("supersede", scope=scope), scope=scope)

    assert engine.recall("Where did I live before?", scope=scope).lead.text == "I live in Lisbon"
    assert engine.recall("Where do I live?", scope=scope).lead.text == "I moved to Porto last week"


def test_what_was_asked_is_listed_from_the_chat_log_and_is_no_evidence(engine, clock, scope):
    for question in ("Do you ship to Malta?", "Is the jug dishwasher safe?", "Do you sell blades?"):
        engine.ask(question, scope=scope, conversation=question)
        clock.advance(timedelta(weeks=1))

    turn = engine.ask("What did I ask last week?", scope=scope)

    assert ["Malta" in turn.reply, "dishwasher" in turn.reply, "blades" in turn.reply] == [False, False, True]
    assert (turn.citations, turn.trace.evidence) == ((), ())


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("My sister Lily gets the gift", "Lily lives in Vancouver", "Which city is the gift going to?"),
        ("My boss is Ines", "Ines drives a green Fiat", "What car does my boss drive?"),
        ("The blender is order 48231", "48231 arrives on Friday", "When does the blender arrive?"),
    ],
)
def test_memories_that_share_a_name_answer_together(engine, scope, first, second, question):
    for text in (first, "I like tea", second, "Omar lives in Oslo and drives a van"):
        engine.remember(text, scope=scope)

    turn = engine.ask(question, scope=scope)

    assert (turn.verdict, first in turn.reply, second in turn.reply, "Omar" in turn.reply) == (
        "answer",
        True,
        True,
        False,
    )


def test_a_shared_name_alone_answers_nothing(engine, scope):
    for text in ("My sister Lily gets the gift", "Lily loves jazz"):
        engine.remember(text, scope=scope)
    assert engine.recall("Which city is the gift going to?", scope=scope).verdict != "answer"


@given(st.lists(st.sampled_from(WORDS.split())))
def test_any_question_has_a_topic_and_a_period_that_runs_forwards(words):
    question = Question.read(asked := " ".join(["Was", *words]), START)

    assert question.topic.strip()
    assert question.wants in Wants
    assert question.period[0] < question.period[1] if question.period else question.topic == asked
