"""What comes first."""

from datetime import timedelta
from itertools import product

import pytest


def texts(trace):
    return [evidence.text for evidence in trace.evidence]


def moves_house(engine, clock, scope, before, after):
    engine.ask(before, scope=scope)
    clock.advance(timedelta(days=30))
    engine.ask(after, scope=scope)


@pytest.mark.parametrize("setup", ["local", "no-reranker", "light"])  # The two share no word.
def test_a_changed_fact_comes_first_and_brings_the_old_one(open_engine, setup, clock, scope):
    any_engine = open_engine(setup)
    moves_house(any_engine, clock, scope, "I live in Lisbon", "I moved to Porto last week")

    trace = any_engine.recall("Where do I live?", scope=scope)

    assert trace.verdict == "answer"
    assert texts(trace) == ["I moved to Porto last week", "I live in Lisbon"]
    assert texts(any_engine.recall("Do I still live in Lisbon?", scope=scope)) == texts(trace)


def test_a_changed_fact_comes_first_in_korean_among_many(open_engine, clock, scope, import_chat):
    korean_engine = open_engine("local")
    who = ["동생은", "팀장님은", "친구는", "사촌은", "이모는"]
    where = ["대구", "인천", "수원", "춘천", "전주", "여수"]
    what = ["에 살아", "에서 일해", "에 자주 가", "에서 집을 알아보고 있어", " 날씨가 좋대"]
    import_chat(korean_engine, [(None, f"{a} {b}{c}") for a, b, c in product(who, where, what)][::7])
    moves_house(korean_engine, clock, scope, "나는 서울에 살아", "지난주에 부산으로 이사했어")

    trace = korean_engine.recall("나 지금 어디 살아?", scope=scope)

    assert trace.verdict == "answer"
    assert texts(trace)[:2] == ["지난주에 부산으로 이사했어", "나는 서울에 살아"]


def test_news_of_something_else_does_not_pass_for_a_change(multilingual, clock, scope):
    for text in (
        "My library card expires in March",
        "My driving licence is in the glove box",
        "The insurance is due for renewal in June",
        "I collect old passports",
        "요즘은 아침마다 수영을 해",
        "We moved the sofa to the other wall",
    ):
        multilingual.ask(text, scope=scope, conversation=text)
        clock.advance(timedelta(hours=1))

    first = multilingual.recall("When does my library card expire?", scope=scope).evidence[0]

    assert (first.text, first.candidate.rivals) == ("My library card expires in March", ())


def test_the_closest_in_meaning_is_read_though_shared_words_crowd_it_out(engine, set_policy, scope):
    set_policy(rerank_depth=5)
    for number in range(8):
        engine.remember(f"Invoice {number} from Pet Keep Ltd is overdue", scope=scope)
    paraphrase = engine.remember("Our animal is a tabby cat", scope=scope).memory_id

    trace = engine.recall("Which pet do I keep?", scope=scope)

    (candidate,) = (c for c in trace.candidates if c.memory_id == paraphrase)
    assert candidate.fused.rank > 5
    assert candidate.support is not None


def test_an_identifier_is_found_among_look_alikes(any_engine, scope):
    for code in ("ERR_CONN_4012", "ERR_CONN_4021", "ERR_CONN_4022", "ERR_AUTH_4021"):
        any_engine.remember(f"The gateway logged {code} during the night", scope=scope)
    for version in ("v2.1.14", "v2.14.1", "v2.14.10", "v2.14.0"):
        any_engine.remember(f"Release {version} changed the retry logic", scope=scope)

    for identifier in ("ERR_CONN_4021", "v2.14.1"):
        trace = any_engine.recall(identifier, scope=scope)
        assert trace.verdict == "answer"
        assert f" {identifier} " in trace.evidence[0].text


def test_a_korean_word_is_found_under_another_particle(korean_engine, scope):
    payment, trip = "어제부터 결제가 자꾸 실패한다", "부산 출장은 3월 14일이다"
    for text in (
        payment,
        "결재 서류는 팀장님 책상에 있다",
        "결과 보고서를 제출했다",
        trip,
        "대전 출장은 4월 2일이다",
    ):
        korean_engine.remember(text, scope=scope)

    for query, expected in (("결제", payment), ("부산에는 언제 출장 가?", trip)):
        trace = korean_engine.recall(query, scope=scope)
        assert (trace.verdict, trace.evidence[0].text) == ("answer", expected)


def test_a_question_finds_a_memory_in_the_other_language(multilingual, scope):
    for text in ("매일 아침 수영을 해", "I'm allergic to shrimp", "The boiler was replaced in May"):
        multilingual.remember(text, scope=scope)

    for question, expected in (
        ("What exercise do I do in the morning?", "매일 아침 수영을 해"),
        ("나 무슨 알레르기 있어?", "I'm allergic to shrimp"),
    ):
        trace = multilingual.recall(question, scope=scope)
        assert (trace.verdict, trace.evidence[0].text) == ("answer", expected)


def test_the_only_good_answer_wins_however_old(any_engine, clock, scope):
    old = "The spare fuses are in the tin under the stairs"
    any_engine.remember(old, scope=scope, pinned=True)
    clock.advance(timedelta(days=5 * 365))
    for text in ("The spare towels are in the attic", "A fuse blew in the kitchen", "The stairs need paint"):
        any_engine.remember(text, scope=scope)

    trace = any_engine.recall("Where are the spare fuses?", scope=scope)

    assert (trace.verdict, trace.evidence[0].text) == ("answer", old)


def test_a_renewed_memory_still_wins_after_its_first_lifetime(engine, clock, scope):
    engine.ask("My bicycle lock code is 4471", scope=scope)
    for month in range(3):
        clock.advance(timedelta(days=60))
        engine.remember(f"I oiled my bicycle chain for the {month + 4}th time", scope=scope)
        turn = engine.ask("What is my bicycle lock code?", scope=scope)
        assert (turn.verdict, turn.trace.evidence[0].text) == ("answer", "My bicycle lock code is 4471")


@pytest.mark.parametrize("weaker", [{"confidence": 0.2}, {"importance": 0.0}, {"age": timedelta(days=700)}])
def test_of_two_equal_matches_the_weaker_comes_second(engine, clock, scope, weaker):
    def remember(hall, *, age=timedelta(days=1), confidence=0.9, importance=0.9):
        text, said = f"The rehearsal is in hall {hall}", clock.now() - age
        signals = {"confidence": confidence, "importance": importance}
        engine.remember(text, scope=scope, occurred_at=said, source_type="db", **signals)

    remember(7)
    remember(8, **weaker)

    assert texts(engine.recall("Where is the rehearsal?", scope=scope))[0].endswith("7")


def test_a_reply_is_found_by_the_message_before_it(open_engine, scope, import_chat):
    engine, reply = open_engine("keywords"), "Mostly driftwood, and some old rope."
    import_chat(
        engine, [("Dana", "I saw your sculpture. It must have taken odd materials."), ("Omar", reply)]
    )

    assert reply in texts(engine.recall("Which materials went into the sculpture?", scope=scope))


def test_a_long_text_is_narrowed_to_the_part_that_matches(engine, scope):
    filler = " ".join(f"Shelf {number} holds boxes of assorted brass screws." for number in range(25))
    engine.remember(f"{filler} The fire extinguisher hangs behind the green door.", scope=scope)

    (evidence,) = engine.recall("Where is the fire extinguisher?", scope=scope).evidence

    assert "behind the green door" in evidence.excerpt
    assert len(evidence.excerpt) < len(evidence.text) / 2
