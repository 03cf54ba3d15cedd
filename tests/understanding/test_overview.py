from datetime import UTC, datetime

import pytest

from memory.core.record import Kind
from memory.understanding.overview import Overview, overview_of

NOW = datetime(2026, 2, 11, 10, tzinfo=UTC)
YESTERDAY = (datetime(2026, 2, 10, tzinfo=UTC), datetime(2026, 2, 11, tzinfo=UTC))
THIS_WEEK = (datetime(2026, 2, 9, tzinfo=UTC), datetime(2026, 2, 16, tzinfo=UTC))

OVERVIEWS = {
    Overview((Kind.FACT, Kind.PREFERENCE, Kind.DECISION, Kind.PLAN)): [
        "What do you know about me?",
        "who am i",
        "tell me everything you remember about me",
        "나에 대해 뭐 알아?",
        "저에 대해 아는 거 다 말해 주세요",
    ],
    Overview(): ["what do you remember", "뭐 기억하고 있어?"],
    Overview((Kind.DECISION,)): ["what did we decide", "우리 뭐 결정했지?", "지금까지 정한 거 알려줘"],
    Overview((Kind.PREFERENCE,)): ["what are my preferences", "what do i like", "내가 뭐 좋아하지?"],
    Overview((), YESTERDAY): ["what did I tell you yesterday", "어제 내가 무슨 얘기 했지"],
    Overview((Kind.PLAN,), upcoming=True): ["what's coming up", "show my to-dos", "할 일 뭐 있어"],
    Overview((Kind.PLAN,), THIS_WEEK, upcoming=True): ["what do i have this week", "이번 주 일정 알려줘"],
    Overview((Kind.PREFERENCE, Kind.FACT), advice=True): [
        "Suggest a dinner for me",
        "what should i cook tonight",
        "any gift ideas?",
        "저녁 메뉴 추천해줘",
        "점심 뭐 먹을까",
    ],
}


@pytest.mark.parametrize(
    ("question", "overview"),
    [(question, overview) for overview, asked in OVERVIEWS.items() for question in asked],
)
def test_a_question_with_no_topic_asks_for_a_list(question, overview):
    assert overview_of(question, NOW) == overview


@pytest.mark.parametrize(
    "question",
    [
        "what did we decide about billing?",
        "what do you know about Daniel?",
        "what did Ana recommend?",
        "what music do i like",
        "when is my appointment",
        "what's my phone plan",
        "what do i do",
        "do you remember my name",
        "여름에 어디 가기로 했지?",
        "민수가 추천한 책 뭐였지",
        "내 나이 기억해?",
        "내 아이 기억해?",
        "나 무슨 일 해?",
    ],
)
def test_a_question_with_a_topic_is_a_lookup(question):
    assert overview_of(question, NOW) is None
