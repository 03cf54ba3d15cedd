"""Everyday messages with no chat model, from what is said to what is answered."""

from datetime import timedelta

import pytest

from memory.core.reading import NOT_KEPT, Act
from memory.services import Services
from memory.store.database.schema import metadata
from tests.store.records import texts

DAY = timedelta(days=1)


@pytest.fixture
def engine(multilingual):
    return multilingual


@pytest.fixture
def say(engine, clock, scope):
    def said(*messages):
        for message in messages:
            clock.advance(timedelta(minutes=5))
            turn = engine.ask(message, scope=scope)
        return turn

    return said


@pytest.fixture
def live(engine, scope):
    return lambda: texts(engine.find(scope=scope))


def everything_in(engine):
    with engine._services._workspace.store.read_logs() as tx:
        return [tx.connection.execute(table.select()).all() for table in metadata.sorted_tables]


def cited(turn):
    by_number = {item.number: item.text for item in turn.trace.evidence}
    return [by_number[citation.number] for citation in turn.citations] if turn.verdict == "answer" else []


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("The rent is 1,200 a month", "The rent went up to 1,350", "How much is the rent?"),
        ("내 차는 흰색 아반떼야", "차를 검은색 쏘렌토로 바꿨어", "내 차가 뭐야?"),
        ("Ich wohne in Hamburg", "Ich bin nach München gezogen", "Wo wohne ich?"),
        ("My favourite colour is green", "My favourite colour is blue", "What is my favourite colour?"),
    ],
)
def test_the_newest_value_leads_is_renewed_alone_and_may_replace_the_old(
    engine, say, scope, old, new, question
):
    turn = say(old, new, question)

    assert cited(turn) == [new, old]
    assert {memory.text: memory.references for memory in engine.find(scope=scope)} == {new: 1, old: 0}
    engine.apply(engine.plan("supersede", scope=scope), scope=scope)
    assert texts(engine.find(scope=scope)) == [new]


def test_the_last_of_a_long_series_leads(say, clock):
    for level in (4, 9, 2, 11, 7, 1, 12, 5, 3, 10, 15, 14, 13, 8, 6):
        say(f"I parked on level {level}")
        clock.advance(DAY / 8)

    assert cited(say("Where did I park?"))[0] == "I parked on level 6"


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("I live in Lisbon", "I moved to the marketing team", "Where do I live?"),
        ("나는 서울에 살아", "우리 집 고양이 이름은 나비야", "나 어디 살아?"),
        ("I work at Brightwell", "I also work at Halden Labs", "Where do I work?"),
        ("My sister lives in Ghent", "My brother lives in Leeds", "Where does my sister live?"),
    ],
)
def test_what_only_looks_like_a_change_leaves_both_standing(engine, say, scope, first, second, question):
    turn = say(first, second, question)

    assert first in cited(turn)
    assert not any(item.candidate.outdated for item in turn.trace.evidence)
    assert not engine.plan("supersede", scope=scope)


@pytest.mark.parametrize("between", ["|", ". "])
def test_a_correction_is_the_whole_answer(say, between):
    turn = say(
        *f"My flight lands at 14:10{between}No wait, it's 16:10".split("|"), "When does my flight land?"
    )
    assert cited(turn) == ["No wait, it's 16:10"]


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("Can you change my email to eli@example.org?", "What is my email?"),
        ("can you remind me that the boiler service is due in October?", "When is the boiler service due?"),
    ],
)
def test_a_fact_inside_a_question_is_kept(say, message, question):
    assert cited(say(message, question)) == [message]


def test_a_fragment_is_found_with_the_words_before_it(say):
    turn = say("I'm allergic to peanuts", "Oh and shellfish too", "What am I allergic to?")
    assert cited(turn) == ["I'm allergic to peanuts", "Oh and shellfish too"]


def test_a_statement_lasts_unless_something_shows_that_it_is_passing(say, clock, live):
    lasting = ["I finished chemo", "My son is autistic, I think you should know", "我对花生过敏。"]
    say(*lasting, "I'm so tired right now")

    clock.advance(60 * DAY)

    assert sorted(live()) == sorted(lasting)


@pytest.mark.parametrize(
    ("fact", "request_"),
    [
        ("My address is 12 Elm Street", "Forget my address"),
        ("My address is 12 Elm Street", "Please forget that"),
        ("내 주소는 마포구 12번지야", "내 주소는 잊어줘"),
    ],
)
def test_a_request_to_forget_trashes_the_memory_and_can_be_undone(engine, say, scope, live, fact, request_):
    turn = say("I like tea", fact, request_)

    assert (live(), fact in turn.reply) == (["I like tea"], True)
    engine.undo(turn.forgettings[0].receipt_id, scope=scope)
    assert live() == [fact, "I like tea"]


def test_an_unclear_request_to_forget_asks_which(say, live):
    facts = ["My sister lives in Ghent", "My sister plays the oboe"]
    asked = say(*facts, "Forget what I said about my sister")
    assert (len(asked.forgettings[0].choices), sorted(live())) == (2, facts)

    say("the oboe one")

    assert live() == facts[:1]


def test_having_forgotten_something_is_a_statement(say, live):
    say("My umbrella is red", "I forgot my umbrella")
    assert len(live()) == 2


def test_what_is_not_to_be_kept_is_in_no_table(engine, say):
    turn = say("Please do not save this, but I was diagnosed with lupus")

    assert turn.message == NOT_KEPT
    stored = str(everything_in(engine))
    assert (turn.id in stored, "lupus" in stored) == (True, False)


@pytest.mark.parametrize(
    ("message", "stance", "question"),
    [
        ("If I lived in Oslo I would ski every day", "supposed", "Where do I live?"),
        ("Let's play a game. My name is Captain Vex", "supposed", "What is my name?"),
        ('Piet said "I am allergic to latex"', "reported", "What am I allergic to?"),
    ],
)
def test_what_is_not_so_is_kept_and_labelled_but_answers_nothing(
    engine, say, scope, message, stance, question
):
    assert say(message, question).verdict != "answer"
    assert {memory.stance for memory in engine.find(scope=scope)} == {stance}


def test_a_question_is_never_its_own_evidence(engine, say, scope):
    engine.remember("我住在哪里", scope=scope)
    assert say("我住在哪里").verdict != "answer"

    assert cited(say("我住在北京。", "我住在哪里")) == ["我住在北京。"]


def test_an_instruction_that_is_stored_on_purpose_is_evidence(engine, scope):
    engine.remember("Give me a window seat on flights", scope=scope)
    assert engine.recall("Which seat do I want on flights?", scope=scope).verdict == "answer"


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("We have a whippet named Waffle", "What's my dog called?"),
        ("We use gpt-4 for summaries", "What do we use GPT 4 for?"),
        ("The login bug was fixed in v2.14.1", "What was fixed in 2.14.1?"),
    ],
)
def test_another_wording_of_the_subject_is_no_veto(say, fact, question):
    assert cited(say(fact, question)) == [fact]


def test_the_reply_says_when_something_was_masked(say, live):
    assert "[secret]" not in say("The API key is ready").reply
    assert "[secret]" in say("Mein Passwort ist Sonne2024!x").reply
    assert live() == ["Mein Passwort ist [secret]", "The API key is ready"]


def test_a_person_may_overrule_a_reading(engine, say, scope):
    turn = say("If I am honest I would say that I live in Oslo")
    assert say("Where do I live?").verdict != "answer"

    Services(engine._services._workspace).chat.overrule(turn.id, scope, sentence=0, act=Act.TELLS)

    assert say("Where do I live?").verdict == "answer"


def test_erasing_a_memory_takes_its_words_from_readings_and_from_what_leans_on_it(engine, say, scope):
    first = say("I'm allergic to zucchini").written[0].memory_id
    say("Oh and shellfish too")

    engine.erase(first, scope=scope)

    assert "zucchini" not in str(everything_in(engine))
