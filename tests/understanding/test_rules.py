from datetime import UTC, datetime

import pytest

from memory.core.message import Message
from memory.core.reading import NOT_KEPT, Act
from memory.core.record import Stance
from memory.understanding.acts import forget_target, points_back
from memory.understanding.rules import RuleReader, stance_of
from memory.understanding.statements import keepable, statements

NOW = datetime(2026, 3, 2, 9, tzinfo=UTC)

BY_ACT = {
    Act.TELLS: """
        I forgot my umbrella | I always forget my keys | Don't forget that I'm vegan | 우산을 잊어버렸어
        자꾸 잊어버려 | I don't remember that | Don't keep it in the fridge | Delete the old logs tonight
        我对花生过敏。 | If I eat peanuts I get hives | If you need me, call reception
        I watched "My Neighbor Totoro" | I said "I quit" and left | Can you always answer in Korean?
        Can you remember that I'm left-handed? | My son is autistic, I think you should know
        Let's go with Postgres | What I want is a quiet room | I wish you a good trip | Ich wohne in Bremen
        我什么都吃 | 나는 라면 좋아해 | I play a game of chess daily | Will is my brother | 어제 라면 먹었어
        The landlord said the rent is going up | Actually I prefer tea
    """,
    Act.ASKS: """
        Where do I live? | where do i live | 나 어디 살아 | 我住在哪里 | 你知道我的名字吗 | Wo wohne ich
        ¿Dónde vivo | 私はどこに住んでいますか | Tell me about my dog | Do I live in Lisbon?
        Can you tell me when my flight to Oslo is? | What's the name of my dentist in Lisbon?
        Do you remember that I live in Lisbon? | My flight is at 9, right?
        How much weight have I lost since I started going to the gym consistently?
        Can you recommend a film? | If I lived in Oslo, where would I work?
        Can you remind me what my locker number is? | Hey, what's my name? | Did I forget my address?
        Sorry, when is my flight? | Remind me, where do I work? | Thanks, my dog's name?
    """,
    Act.TELLS_IN_QUESTION: """
        Can you change my email to eli@example.org?
        can you remind me that the boiler service is due in October? | Could you switch my seat to the aisle?
        Did I mention I have a twin? | Since I'm vegan, what can I cook?
        Can you suggest stretches for my knee, which I hurt in May?
        내 이메일을 eli@example.org로 바꿔 줄래? | Do you have any tips for my 10-gallon tank?
    """,
    Act.FORGET: """
        Forget my address | Please forget that | 내 주소는 잊어줘 | Could you forget what I just said?
        방금 말한 거 지워 줘 | Delete my phone number | Remove the bit about Dana from your memory
        Vergiss meine Adresse | 忘掉我的地址 | Oublie mon adresse | Olvida mi dirección | 그건 잊어
        I want you to forget about my ex | Actually, forget it
    """,
    Act.DO_NOT_KEEP: """
        Please do not save this, but I was diagnosed with lupus | Off the record, I'm job hunting
        I have lupus, don't remember that | 이건 저장하지 마, 나 루푸스 진단받았어
        I'd rather you didn't store this: I'm ill | Don't save my salary, it's 90k | 不要保存这个，我得了狼疮
        I don't want you to remember this but I was fired
    """,
    Act.SUPPOSES: """
        If I lived in Oslo… | If I lived in Oslo I'd ski daily | I wish I had a dog | Suppose I'm a doctor
        I would cycle if I had a bike | 만약 내가 오슬로에 산다면 스키를 탈 거야 | 강아지가 있으면 좋겠다
        Let's pretend I'm a pirate | Wenn ich in Oslo wohnen würde | 如果我住在奥斯陆
        Imagine my name is Vex | If I move to Oslo I'll need a coat
    """,
    Act.QUOTES: """
        Piet said "I am allergic to latex" | “My car is red,” Noor told me
        민수가 "나는 땅콩 알레르기가 있어"라고 했어 | Piet texted: 'I live in Ghent now'
    """,
    Act.SMALL_TALK: "ok thanks! | 고마워요 | Good morning",
}


def read(message, *before):
    return RuleReader().read(message, [Message("user", text) for text in before], NOW)


def acts(message, *before):
    return [(sentence.text, sentence.act) for sentence in read(message, *before).sentences]


@pytest.mark.parametrize("act", BY_ACT)
def test_each_sentence_is_read_as_what_it_does(act):
    texts = [text.strip() for line in BY_ACT[act].strip().splitlines() for text in line.split("|")]

    assert {text: acts(text) for text in texts if acts(text) != [(text, act)]} == {}


@pytest.mark.parametrize(
    ("told", "asked"),
    [
        ("I moved to Porto", "where do I live?"),
        ("My dog is called Bori", "can you suggest a toy?"),
        ("나 부산으로 이사했어", "나 어디 살아?"),
    ],
)
def test_a_statement_and_a_question_in_one_sentence_are_read_apart(told, asked):
    assert acts(f"{told}, {asked}" if told.isascii() else f"{told} {asked}") == [
        (told, Act.TELLS),
        (asked, Act.ASKS),
    ]


@pytest.mark.parametrize(
    "correction",
    [
        "No wait, it's 16:10",
        "Sorry, I meant 16:10",
        "Actually it's 16:10",
        "make that 16:10",
        "아니 16시 10분이야",
        "No wait. It's 16:10.",
    ],
)
def test_a_correction_carries_what_it_corrects(correction):
    first = "My flight lands at 14:10."

    for reading in (read(correction, first), read(f"{first} {correction}")):
        last = reading.sentences[-1]
        assert (last.text, last.act, last.context) == (correction, Act.CORRECTS, first)


def test_a_correction_inside_a_sentence_is_cut_off():
    assert acts("My flight lands at 14:10, no wait, 16:10") == [
        ("My flight lands at 14:10", Act.TELLS),
        ("no wait, 16:10", Act.CORRECTS),
    ]


@pytest.mark.parametrize(
    "text", ["Actually, I have 2 cats", "Sorry, my sister is called Anna", "I can't make it on 3 May"]
)
def test_a_new_subject_corrects_nothing(text):
    assert acts(text, "My flight lands at 14:10") == [(text, Act.TELLS)]


@pytest.mark.parametrize(
    ("before", "fragment"),
    [
        ("I'm allergic to peanuts", "Oh and shellfish too"),
        ("My sister is called Anna", "She lives in Ghent"),
        ("나는 땅콩 알레르기가 있어", "아 새우도"),
        ("We got a puppy", "We named him Waffle"),
    ],
)
def test_a_fragment_carries_the_statement_before_it(before, fragment):
    assert read(fragment, before, "thanks").sentences[0].context == before
    assert read(fragment).sentences[0].context is None
    assert read(fragment, NOT_KEPT).sentences[0].context is None


@pytest.mark.parametrize(
    "text", ["I also work at Halden Labs", "And I live in Porto", "나는 서울에 살아", "It's raining"]
)
def test_a_whole_sentence_needs_no_context(text):
    assert read(text, "I'm allergic to peanuts").sentences[0].context is None


def test_a_short_reply_carries_the_question_that_it_answers():
    asked = [Message("assistant", "Sure. What size do you wear?")]

    assert RuleReader().read("44, usually", asked, NOW).sentences[0].context == "What size do you wear?"


def test_a_game_covers_the_rest_of_its_message_or_the_next_one_and_no_more():
    game, name = "Let's play a game.", "My name is Captain Vex"

    assert acts(f"{game} {name}")[-1] == acts(name, game)[0] == (name, Act.SUPPOSES)
    assert acts("I live in Porto", f"{game} {name}") == [("I live in Porto", Act.TELLS)]


@pytest.mark.parametrize(
    ("request_", "names_nothing"),
    [
        ("Forget what I just told you", True),
        ("방금 말한 거 잊어줘", True),
        ("Forget that I have a cat", False),
    ],
)
def test_a_request_to_forget_names_its_target_or_points_back(request_, names_nothing):
    assert points_back(forget_target(request_)) is names_nothing


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Where do I live?", Stance.ASKED),
        ("Hi! If I lived in Oslo I'd ski.", Stance.SUPPOSED),
        ("I wish I had a dog. I have a cat.", Stance.STATED),
        ("I moved to Porto. Where should I eat?", Stance.STATED),
    ],
)
def test_a_whole_text_is_stated_unless_none_of_it_is(text, stance):
    assert stance_of(text) is stance


def test_short_facts_are_stored_apart_and_running_prose_together():
    facts = "I live in Porto. My sister is called Anna. She is a vet. Where do I live? I wish I had a dog."
    prose = (
        "I've been trying to grow the bakery's following online, mostly with photos of our morning bake. "
        "By the way, I checked yesterday and we have just passed six hundred followers, which is a relief."
    )

    assert statements(read(facts)) == [[0], [1, 2], [4]]
    assert statements(read(prose)) == [[0, 1]]


@pytest.mark.parametrize(
    "message", ["I have lupus. Please don't save that.", "Don't save this. I have lupus. Is it rare?"]
)
def test_nothing_is_left_of_a_message_that_asks_not_to_be_kept(message):
    kept, reading = keepable(message, read(message))

    assert (kept, reading.told, reading.question) == (NOT_KEPT, [], "")
    assert "lupus" not in repr(reading)


@pytest.mark.parametrize("message", ["Please don't save that", "그건 저장하지 마"])
def test_said_alone_it_is_a_request_to_forget(message):
    assert [sentence.act for sentence in keepable(message, read(message))[1].sentences] == [Act.FORGET]
