"""Telling the agent things and asking for them back, with no chat model."""

from datetime import timedelta

import pytest

ENGLISH = {
    "My dog is called Bori.": "What is my dog called?",
    "I live in Lisbon.": "Where do I live?",
    "I'm allergic to peanuts.": "What am I allergic to?",
    "My sister's name is Ana.": "What is my sister's name?",
    "I work as a pharmacist.": "What do I work as?",
    "My birthday is on 9 October.": "When is my birthday?",
    "I drive a grey Skoda.": "What do I drive?",
    "My favourite colour is teal.": "What is my favourite colour?",
    "I play the cello.": "What instrument do I play?",
    "I grew up in Tromsø.": "Where did I grow up?",
    "My blood type is AB.": "What is my blood type?",
    "I studied geology at university.": "What did I study at university?",
    "My shoe size is 39.": "What is my shoe size?",
    "I speak Portuguese and Norwegian.": "Which languages do I speak?",
    "My dentist is Dr Okafor.": "Who is my dentist?",
    "I take my coffee black.": "How do I take my coffee?",
    "My husband is a firefighter.": "What does my husband do?",
    "I support Benfica.": "Which team do I support?",
    "I'm afraid of heights.": "What am I afraid of?",
    "My spare key is under the blue flowerpot.": "Where is my spare key?",
}
KOREAN = {
    "우리 강아지 이름은 보리야.": "우리 강아지 이름이 뭐야?",
    "나는 부산에 살아.": "나 어디 살아?",
    "나는 땅콩 알레르기가 있어.": "나 무슨 알레르기 있어?",
    "내 여동생은 간호사야.": "내 여동생 직업이 뭐야?",
    "나는 약국에서 일해.": "나 어디서 일해?",
    "내 생일은 10월 9일이야.": "내 생일이 언제야?",
    "내 차는 회색 아반떼야.": "내 차가 뭐야?",
    "내가 제일 좋아하는 색은 청록색이야.": "내가 제일 좋아하는 색이 뭐야?",
    "내 취미는 첼로 연주야.": "내 취미가 뭐야?",
    "내 고향은 통영이야.": "내 고향이 어디야?",
    "내 혈액형은 AB형이야.": "내 혈액형이 뭐야?",
    "나는 대학에서 지질학을 전공했어.": "나 대학에서 뭐 전공했어?",
    "내 신발 사이즈는 245야.": "내 신발 사이즈가 몇이야?",
    "내 키는 168cm야.": "내 키가 몇이야?",
    "내가 다니는 치과는 미소치과야.": "내가 다니는 치과가 어디야?",
    "나는 커피를 블랙으로 마셔.": "나 커피 어떻게 마셔?",
    "내 남편은 소방관이야.": "내 남편 직업이 뭐야?",
    "나는 롯데 자이언츠를 응원해.": "나 어느 팀 응원해?",
    "내 별명은 다람쥐야.": "내 별명이 뭐야?",
    "우리 집 여분 열쇠는 파란 화분 밑에 있어.": "우리 집 여분 열쇠 어디 있어?",
}


@pytest.mark.parametrize(("models", "facts"), [("engine", ENGLISH), ("multilingual", KOREAN)])
def test_twenty_facts_are_still_known_after_a_week_and_gc(request, clock, scope, models, facts):
    engine = request.getfixturevalue(models)
    for fact in facts:
        engine.ask(fact, scope=scope)
    clock.advance(timedelta(days=7))
    engine.apply(engine.plan("gc", scope=scope), scope=scope)

    replies = {fact: engine.ask(question, scope=scope).text for fact, question in facts.items()}

    assert {fact: reply for fact, reply in replies.items() if fact not in reply} == {}


@pytest.mark.parametrize(
    ("models", "fact", "dog", "cats"),
    [
        (
            "engine",
            "My dog is called Bori.",
            "What is my dog called?",
            ["And my cat?", "What is my cat called?"],
        ),
        (
            "multilingual",
            "우리 강아지 이름은 보리야.",
            "우리 강아지 이름이 뭐야?",
            ["고양이는?", "우리 고양이 이름이 뭐야?"],
        ),
    ],
)
def test_a_dog_does_not_answer_for_a_cat(request, scope, models, fact, dog, cats):
    engine = request.getfixturevalue(models)
    engine.ask(fact, scope=scope)
    assert engine.ask(dog, scope=scope).verdict == "answer"

    for question in cats:
        turn = engine.ask(question, scope=scope)
        assert (question, turn.verdict != "answer", turn.citations) == (question, True, ())


@pytest.mark.parametrize(
    ("fact", "question"), [("I live in Lisbon.", "Where do I live?"), ("나는 부산에 살아.", "나 어디 살아?")]
)
def test_asking_twenty_times_stores_neither_questions_nor_answers(engine, scope, fact, question):
    engine.ask(fact, scope=scope)

    turns = [engine.ask(question, scope=scope) for _ in range(20)]

    assert engine.stats(scope=scope).live == 1
    assert {item.text for turn in turns for item in turn.trace.evidence} == {fact}


def test_a_statement_is_acknowledged_and_a_repeat_is_recognised(engine, scope):
    first, again = (engine.ask("I play the cello.", scope=scope) for _ in range(2))

    assert (first.text, first.citations) == ("Got it. I'll remember that.", ())
    assert again.text.startswith("I knew that already")
    assert [memory.text for memory in engine.find(scope=scope)] == ["I play the cello."]


@pytest.mark.parametrize(
    ("greeting", "reply"), [("Hi there!", "I'm listening"), ("안녕하세요", "듣고 있어요")]
)
def test_small_talk_is_answered_in_its_language_and_not_stored(engine, scope, greeting, reply):
    assert reply in engine.ask(greeting, scope=scope).text
    assert engine.stats(scope=scope).live == 0


def test_a_mixed_message_is_remembered_before_it_is_answered(engine, scope):
    turn = engine.ask("Hi! I live in Porto. Where do I live?", scope=scope)

    assert [memory.text for memory in engine.find(scope=scope)] == ["I live in Porto."]
    assert turn.text.endswith("“I live in Porto.” [1]")


def test_a_mixed_message_with_no_answer_still_acknowledges_what_it_told(engine, scope, set_gate):
    set_gate(unsure=1, answer=1)

    turn = engine.ask("I play the cello. When does the ferry leave?", scope=scope)

    assert turn.text.startswith("Got it.")
    assert "no memory that answers “When does the ferry leave?”" in turn.text


def test_a_quoted_footnote_is_not_read_as_a_citation(engine, scope):
    engine.remember("The harbour bridge opened in 1932 [4].", scope=scope)

    turn = engine.ask("When did the harbour bridge open?", scope=scope)

    assert "1932 (4)" in turn.text
    assert [citation.number for citation in turn.citations] == [1]


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("I live in Lisbon.", "I moved to Porto last week.", "Where do I live?"),
        ("I live in Lisbon.", "I moved to Porto last week.", "Do I live in Lisbon?"),
        ("나는 부산에 살아.", "나 지난주에 대전으로 이사했어.", "나 부산에 살아?"),
    ],
)
def test_a_changed_fact_is_pointed_out_and_then_quoted_newest_first(engine, clock, scope, old, new, question):
    engine.ask(old, scope=scope)
    clock.advance(timedelta(days=30))

    told = engine.ask(new, scope=scope)
    reply = engine.ask(question, scope=scope).text

    assert old in told.text
    assert reply.index(new) < reply.index(old)
    assert engine.stats(scope=scope).live == 2
