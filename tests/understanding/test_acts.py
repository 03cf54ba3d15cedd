from datetime import UTC, datetime

import pytest

from memory.core.reading import Act
from memory.core.record import Stance
from memory.understanding.acts import act_of, is_filler
from memory.understanding.follow_up import is_follow_up
from memory.understanding.rules import RuleReader, stance_of
from memory.understanding.statements import draft_of, statements

SENTENCES = {
    Act.ASKS: """
        where do i live | whats my wifi called | which db did we pick | how many kids do i have | am i vegan
        who manages billing | is dana allergic to anything | did the deploy finish | ok so when is the demo
        I live in Oslo, right? | do you remember my name | can you remember my name? | any plans tomorrow
        i forgot where i parked | my locker number is what | If I move to Oslo, where should I live?
        내 생일 언제야 | 뭐 샀더라 | 나 어디 살아
        회의 몇 시임 | 제 차가 뭐였죠 | 내가 커피 좋아했나 | 예산이 얼마인가요
        내 이름 뭔지 알아 | 저녁 뭐 먹을까 | 우리 팀장 누구
        내 혈액형은 | 배포 끝났냐 | 나 몇 살이지 ㅋㅋ | 내 생일 기억해?
        tell me about my trip | Suggest a dinner for me | please list my tasks | remind me where i parked
        내 일정 알려줘 | 영화 추천 좀 | 앞으로 일정 알려줘 | 어제 회의 요약해 주세요
    """,
    Act.TELLS: """
        When I was ten I lived in Oslo | what i want is a quiet flat | Hi, I'm Mina | always answer in Korean
        call me Mina | Let's go with Redis | remember that I hate olives | can you remember that I'm vegan?
        have a dentist appointment tomorrow | did my taxes today | Will is my brother | don't use emojis
        remind me to buy milk | can't stand cilantro | was at the gym earlier | No, Postgres | 42
        can you always reply in English? | how about we use Redis | what a day | 東京に住んでいます
        누구나 알지만 나는 커피를 좋아해 | 앞으로 짧게 답해줘
        내 생일 5월 2일인 거 기억해줘 | 얼마 전에 이사했어
        몇 년째 요가 하고 있어 | 나는 뭐든 잘 먹어
        민아라고 불러줘 | 고양이 두 마리 키움 | 주말마다 친구 만나요
        언젠가 제주에 살고 싶어 | 어디 갈지 아직 못 정했어 | 제일 친한 사람은 우리 언니 | 며칠 전에 차 샀어
    """,
    Act.SMALL_TALK: """
        hi | Hey Sam! | thanks so much | ok cool | lol | 👍 | how are you? | good morning :) | got it, thanks
        ㅋㅋㅋ | 안녕하세요 | 고마워ㅎㅎ | 넵 알겠습니다 | ㅇㅋ | 좋은 아침
    """,
}


def listed(table):
    return [entry.strip() for line in table.strip().splitlines() for entry in line.split("|")]


@pytest.mark.parametrize(("sentence", "act"), [(s, act) for act in SENTENCES for s in listed(SENTENCES[act])])
def test_a_sentence_has_an_act(sentence, act):
    assert act_of(sentence)[0] is act


@pytest.mark.parametrize(
    ("text", "filler", "bare_question"),
    [
        ("Hi! Thanks again.", True, False),
        ("Hey! Where did you go?", False, True),
        ("Hey! I got a dog. Do you like dogs?", False, False),
        ("I moved to Porto, where do I live?", False, False),
        ("안녕! 어디 살아?", False, True),
    ],
)
def test_filler_and_bare_questions_are_judged_on_the_whole_text(text, filler, bare_question):
    assert (is_filler(text), stance_of(text) is Stance.ASKED) == (filler, bare_question)


@pytest.mark.parametrize(
    ("message", "stored", "question"),
    [
        ("Hi! I live in Oslo. My car is a Fiat.", ["I live in Oslo.", "My car is a Fiat."], None),
        ("I have a dog. His name is Rex.", ["I have a dog. His name is Rex."], None),
        ("We chose Go. Because hiring is easier.", ["We chose Go. Because hiring is easier."], None),
        ("My locker is 12. Remember that.", ["My locker is 12. Remember that."], None),
        ("I moved to Porto, where do I live?", ["I moved to Porto"], "where do I live?"),
        ("i got a new job what should i wear", ["i got a new job"], "what should i wear"),
        ("I'm vegan, suggest a dinner", ["I'm vegan"], "suggest a dinner"),
        ("I live with Ana, who is a nurse", ["I live with Ana, who is a nurse"], None),
        ("For the trip, what should I pack?", [], "For the trip, what should I pack?"),
        ("Who is Ana? Tell me her age.", [], "Who is Ana? Tell me her age."),
        ("나 대전으로 이사했어 나 어디 살아?", ["나 대전으로 이사했어"], "나 어디 살아?"),
        ("동생이 있어. 걔는 의사야. 나는 교사야.", ["동생이 있어. 걔는 의사야.", "나는 교사야."], None),
        ("thanks!", [], None),
    ],
)
def test_a_message_splits_into_what_to_remember_and_what_to_answer(message, stored, question):
    reading = RuleReader().read(message, (), datetime(2026, 2, 11, tzinfo=UTC))
    drafts = [draft_of([reading.sentences[n] for n in places], "chat") for places in statements(reading)]

    assert ([draft.text for draft in drafts], reading.question or None) == (stored, question)


@pytest.mark.parametrize(
    "question",
    listed("""
        and when? | how old is she? | what about the budget? | why | when is it | what breed is it
        and the deadline? | why did we choose that | where does he work | how much did it cost
        그건 언제야? | 그럼 예산은? | 왜? | 걔 몇 살이야 | 거기 어디야 | 언제부터?
    """),
)
def test_a_follow_up_needs_the_previous_turn(question):
    assert is_follow_up(question)


@pytest.mark.parametrize(
    "question",
    listed("""
        What did Ana do after her trip? | what time is it | is it going to rain | where do i live
        who is Daniel | is there a meeting this week | how long does it take to get to Busan
        and where do I work? | does my sister like her job | 내 생일은?
        나 어디 살아 | 예산 얼마야 | 그림 수업 언제야
    """),
)
def test_a_question_that_stands_alone_is_no_follow_up(question):
    assert not is_follow_up(question)
