"""What is answered and what is not, whichever models take part."""

import pytest

from memory import Scope

ENGLISH_NEAR_MISSES = [
    ("My sister's dog is called Rex", "What is my sister's dog called?", "What is my dog called?"),
    ("My dentist is Dr Lee", "Who is my dentist?", "Who is my doctor?"),
    ("My car is blue", "What colour is my car?", "What colour is my bike?"),
    ("The staging server is in Frankfurt", "Where is the staging server?", "Where is the backup server?"),
    ("My flight to Rome is on Friday", "When is my flight to Rome?", "When is my flight to Oslo?"),
    ("my dog is called Bori", "what's my dog called?", "what's my cat called?"),
    (
        "My daughter goes to school in Ghent",
        "Where does my daughter go to school?",
        "Where does my son go to school?",
    ),
    ("My birthday is on 9 June", "When is my birthday?", "When is my sister's birthday?"),
    ("My wife's birthday is on 2 May", "When is my wife's birthday?", "When is my birthday?"),
    ("My brother lives in Tallinn", "Where does my brother live?", "Where do I live?"),
    ("Dana is allergic to peanuts", "What is Dana allergic to?", "What is Omar allergic to?"),
    ("Dana is allergic to peanuts", "what is dana allergic to", "What am I allergic to?"),
    ("I work at a brewery", "Where do I work?", "Where does Noor work?"),
    ("Ilse's rabbit is called Fig", "What is Ilse's rabbit called?", "What is Ilse's parrot called?"),
    ("ERR_DISK_17 means the volume is full", "What does ERR_DISK_17 mean?", "What does ERR_DISK_18 mean?"),
]
KOREAN_NEAR_MISSES = [
    ("광주 출장은 5월 8일이다", "광주 출장은 언제야?", "대전 출장은 언제야?"),
    ("김민수는 여수에 살아", "김민수는 어디 살아?", "박서준은 어디 살아?"),
    ("우리 강아지 이름은 보리야", "우리 강아지 이름이 뭐야?", "우리 고양이 이름이 뭐야?"),
    ("내 생일은 6월 9일이야", "내 생일이 언제야?", "엄마 생일이 언제야?"),
    ("동생은 울산에 살아", "동생은 어디 살아?", "나 어디 살아?"),
    ("지훈이는 땅콩 알레르기가 있어", "지훈이는 무슨 알레르기가 있어?", "서연이는 무슨 알레르기가 있어?"),
]


def wrongly_judged(engine, cases):
    """Each memory is alone in its store, where nothing better can hide a near miss."""
    wrong = []
    for number, (said, answerable, near_miss) in enumerate(cases):
        scope = Scope(user=f"user-{number}")
        engine.ask(said, scope=scope)
        if engine.ask(answerable, scope=scope).verdict != "answer":
            wrong.append(f"declined: {answerable}")
        if engine.ask(near_miss, scope=scope).verdict == "answer":
            wrong.append(f"answered: {near_miss}")
    return wrong


@pytest.mark.parametrize("setup", ["local", "no-reranker", "light"])
def test_a_question_about_someone_else_is_not_answered(open_engine, setup):
    assert wrongly_judged(open_engine(setup), ENGLISH_NEAR_MISSES) == []


@pytest.mark.parametrize("setup", ["local", "no-reranker"])
def test_a_question_about_someone_else_is_not_answered_in_korean(open_engine, setup):
    assert wrongly_judged(open_engine(setup), KOREAN_NEAR_MISSES) == []


def test_the_subject_is_checked_across_languages(multilingual, scope):
    multilingual.remember("my dog is called Bori", scope=scope)

    assert multilingual.recall("우리 강아지 이름이 뭐야?", scope=scope).verdict == "answer"
    assert multilingual.recall("우리 고양이 이름이 뭐야?", scope=scope).verdict != "answer"


def test_a_near_miss_is_shown_with_the_reason_it_is_no_answer(engine, scope):
    engine.remember("my dog is called Bori", scope=scope)

    trace = engine.recall("what's my cat called?", scope=scope)

    assert trace.evidence[0].candidate.signals.contrast > 0
    assert "someone or something else" in trace.gate.reason


@pytest.mark.parametrize("setup", ["local", "light"])
def test_everyday_facts_are_found_in_other_words(open_engine, setup, scope):
    any_engine = open_engine(setup)
    facts = {
        "Which instrument do I play?": "I've played the clarinet since I was nine",
        "What's my dog called?": "We have a beagle named Waffle",
        "What am I allergic to?": "I'm allergic to kiwi",
        "What is my job?": "I work as a surveyor",
        "Which car do I drive?": "I drive a ten-year-old Subaru",
    }
    for fact in facts.values():
        any_engine.ask(fact, scope=scope)

    traces = {question: any_engine.recall(question, scope=scope) for question in facts}

    assert {q: trace.evidence[0].text for q, trace in traces.items() if trace.verdict == "answer"} == facts


def test_an_unrelated_question_finds_nothing_close(any_engine, scope):
    any_engine.remember("I drive a ten-year-old Subaru", scope=scope)

    assert any_engine.ask("What is the boiling point of ethanol?", scope=scope).verdict == "ask_user"


def test_a_memory_with_no_amount_does_not_say_how_much(engine, scope):
    engine.remember("I bought a kayak from a shop by the harbour", scope=scope)
    assert engine.recall("How much did the kayak cost?", scope=scope).verdict != "answer"

    engine.remember("The kayak cost 420 euros", scope=scope)
    assert engine.recall("How much did the kayak cost?", scope=scope).verdict == "answer"


def test_a_name_that_no_memory_has_is_not_answered_for(any_engine, scope):
    any_engine.remember("I have been renting my flat in Malmö for three years", scope=scope)

    known, unknown = (
        any_engine.recall(f"How long have I been renting my flat in {city}?", scope=scope)
        for city in ("Malmö", "Turku")
    )

    assert (known.verdict, known.candidates[0].signals.unknown_name) == ("answer", False)
    assert unknown.verdict != "answer"
    assert unknown.candidates[0].signals.unknown_name


def test_the_user_may_be_asked_about_by_name(engine, scope):
    engine.ask("My name is Ottilie", scope=scope)
    engine.ask("I live in Graz", scope=scope)

    for question in ("Where does Ottilie live?", "Where does the user live?"):
        trace = engine.recall(question, scope=scope)
        assert (trace.verdict, trace.evidence[0].text) == ("answer", "I live in Graz")


def test_what_others_said_of_themselves_is_not_about_the_user(engine, scope, import_chat):
    import_chat(engine, [("Dana", "My cat is called Miso."), ("Omar", "My cat is called Pepper.")])
    assert engine.recall("What is my cat called?", scope=scope).verdict != "answer"

    trace = engine.recall("What is Omar's cat called?", scope=scope)
    assert (trace.verdict, trace.evidence[0].text) == ("answer", "My cat is called Pepper.")


@pytest.mark.parametrize("others", [[], [("Omar", "My cat is called Pepper.")]])
def test_the_users_own_imported_words_are_about_the_user(engine, scope, import_chat, others):
    import_chat(engine, [("Mina" if others else "Anyone", "My cat is called Miso."), *others])

    trace = engine.recall("What is my cat called?", scope=scope)

    assert (trace.verdict, trace.evidence[0].text) == ("answer", "My cat is called Miso.")


def test_a_models_own_words_never_satisfy_the_gate(engine, scope):
    engine.remember("The warehouse opens at 6 am", scope=scope, factuality="generated")

    trace = engine.recall("When does the warehouse open?", scope=scope, factualities="generated")

    assert trace.evidence
    assert trace.verdict == "ask_user"
