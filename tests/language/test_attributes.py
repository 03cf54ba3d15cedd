import pytest

from memory.core.language.attributes import asked_attributes, contradicts, stated_attributes


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("I moved to Porto last week", {"home": "porto"}),
        ("i live in a flat in oslo now", {"home": "oslo"}),
        ("Hi, I'm Ana and I live in Rome", {"name": "ana", "home": "rome"}),
        ("I work as a nurse at Mercy", {"job": "nurse", "employer": "mercy"}),
        ("I can't stand jazz", {"likes:jazz": "no"}),
        ("remember that my favorite color is green", {"favourite:colour": "green"}),
        ("Omar is my new boss", {"manager": "omar"}),
        ("my work email is ana@example.com", {"work email": "ana@example.com"}),
        ("Our deadline is March 3", {"deadline": "march 3"}),
        ("나 대전에 살아", {"home": "대전"}),
        ("지난주에 종로로 이사했어", {"home": "종로"}),
        ("저는 간호사예요", {"job": "간호사"}),
        ("내 이름은 지수야", {"name": "지수"}),
        ("오이 싫어해", {"likes:오이": "no"}),
        ("나 재즈 진짜 좋아해", {"likes:jazz": "yes"}),
        ("내 전화번호는 010-0000-1111이야", {"phone number": "010-0000-1111"}),
    ],
)
def test_a_speaker_states_attributes(text, stated):
    assert stated_attributes(text) == stated


@pytest.mark.parametrize(
    "text",
    [
        "Dana lives in Rome",
        "my sister moved to Rome",
        "I used to live in Rome",
        "I might move to Rome",
        "I moved the meeting to Monday",
        "We moved to Postgres",
        "do i live in Rome",
        "my dog is tired",
        "my manager is great",
        "my car is in the shop",
        "my friend is Omar",
        "I love it",
        "동생은 부산에 살아",
        "동생 부산 살아",
        "예전에 부산에 살았어",
        "내 차는 너무 낡았어",
    ],
)
def test_other_people_other_times_and_conditions_state_nothing(text):
    assert stated_attributes(text) == {}


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("I live in Lisbon", "I moved to Porto last week", True),
        ("I love jazz", "I can't stand jazz", True),
        ("our budget is $5,000", "our budget is $8,000", True),
        ("서울 살아", "부산으로 이사했어", True),
        ("I live in Seoul", "부산으로 이사했어", True),
        ("I live in Seoul", "서울에 살아", False),
        ("I live in Porto", "I moved to Porto last week", False),
        ("I work as a nurse", "I work at Mercy", False),
        ("I'm an engineer", "I work as a backend engineer", False),
        ("I love jazz", "I hate opera", False),
    ],
)
def test_texts_contradict_when_one_attribute_has_two_values(a, b, expected):
    assert contradicts(a, b) is contradicts(b, a) is expected


@pytest.mark.parametrize(
    ("question", "keys"),
    [
        ("Where do I live?", {"home"}),
        ("나 어디 살아?", {"home"}),
        ("what's my job", {"job"}),
        ("내 직업이 뭐야", {"job"}),
        ("do I like jazz?", {"likes:jazz"}),
        ("who is my boss", {"manager"}),
        ("제일 좋아하는 색이 뭐였지", {"favourite:colour"}),
        ("Where does my sister live?", set()),
        ("동생 어디 살아?", set()),
        ("내 동생 어디 살아?", set()),
    ],
)
def test_a_question_asks_for_the_askers_attributes(question, keys):
    assert asked_attributes(question) == keys
