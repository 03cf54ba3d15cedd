from datetime import UTC, datetime

import pytest

from memory.core.language.entities import entities
from memory.core.language.patterns import normalise
from memory.core.record import Kind, Sensitivity, Tier
from memory.understanding.cues import CONSTRAINT, FIRST_PERSON
from memory.understanding.signals import assess

NOW = datetime(2026, 2, 11, 10, tzinfo=UTC)

SENTENCES = {
    Kind.FACT: """
        I should mention I snore
        i have two kids | Dana is allergic to peanuts | The staging database is called atlas | im left handed
        I'm training for a triathlon | I'm reading a book on bees | I have to take insulin every day
        I finished my PhD in 2019 | My brother is getting married in June | Omar likes jazz | my rent is 900
        부산 출장은 3월 14일이다 | 고양이 두 마리 키움 | 수영 다녀
        왼손잡이야 | 동생은 매운 거 좋아해 | 저는 간호사예요
    """,
    Kind.DECISION: """
        Let's go with Redis | we decided to drop the beta
        going with the blue logo | 결제는 토스로 하기로 했어
    """,
    Kind.PREFERENCE: """
        I prefer window seats | cant stand cilantro | i dont drink coffee | always answer in Korean
        매운 거 좋아해 | 오이 못 먹음 | 앞으로 짧게 답해줘
    """,
    Kind.PLAN: """
        need to renew my passport | haircut on friday at 2pm | remind me to water the plants
        내일 은행 가야 돼 | 금요일 3시에 면접 있어
    """,
    Kind.NOTE: """
        I'm so tired today | that's funny
        I love it | 배고프다 | 오늘 너무 피곤해
    """,
}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (text.strip(), kind)
        for kind, table in SENTENCES.items()
        for line in table.strip().splitlines()
        for text in line.split("|")
    ],
)
def test_a_sentence_has_a_kind(text, kind):
    assert assess(text, NOW).kind is kind


@pytest.mark.parametrize(
    ("tier", "texts"),
    [
        (
            Tier.LONG,
            """I finished chemo | My son is autistic, I think you should know | 我对花生过敏。 | He is deaf
            I got married today | I need to avoid gluten | Maybe I have ADHD | 오늘 퇴사했어
            임신했네요 | Vegan | I sold my shares at a bad price
            I'm tired of living in Leeds | I'm so tired today. My father died.""",
        ),
        (Tier.WORK, "haircut on friday at 2pm | remind me to water the plants | 내일 은행 가야 돼"),
        (Tier.SHORT, "I'm so tired today | that's funny | 배고프다 | the api is down | the weather is nice"),
    ],
)
def test_a_short_life_needs_a_sign_that_the_thing_is_passing(tier, texts):
    texts = [text.strip() for line in texts.splitlines() for text in line.split("|")]

    assert [text for text in texts if assess(text, NOW).tier is not tier] == []


@pytest.mark.parametrize(
    ("text", "sensitivity"),
    [
        ("Bitcoin is at $61,200", Sensitivity.HIGH),
        ("The latest version of Node is 24.1", Sensitivity.HIGH),
        ("the api is down", Sensitivity.HIGH),
        ("오늘 환율 1,380원", Sensitivity.HIGH),
        ("I'm cycling to work for now", Sensitivity.MEDIUM),
        ("당분간 재택해", Sensitivity.MEDIUM),
        ("My rent is $1,400", Sensitivity.LOW),
        ("I love it when it's raining", Sensitivity.LOW),
        ("The api is down. Ana owns it. We host it in Frankfurt.", Sensitivity.LOW),
    ],
)
def test_only_what_goes_stale_is_time_sensitive(text, sensitivity):
    assert assess(text, NOW).sensitivity is sensitivity


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("that's funny", 0.2, 0.4),
        ("The api is down", 0.2, 0.4),
        ("The office has four floors", 0.5, 0.5),
        ("I have two kids", 0.6, 0.69),
        ("Uploads must stay under 10 MB", 0.7, 0.89),
        ("The import failed with ERR_42", 0.7, 0.89),
        ("땅콩 알레르기 있어", 0.6, 0.69),
        ("remember that the gate code changed", 0.9, 0.9),
    ],
)
def test_importance_follows_what_forgetting_would_cost(text, least, most):
    assert least <= assess(text, NOW).importance <= most


@pytest.mark.parametrize(
    "text", ["I live in Oslo", "We use Postgres 16", "i have two kids", "회의실은 3층이다"]
)
def test_a_short_definite_sentence_is_good_enough_to_promote(text):
    signals = assess(text, NOW)
    assert signals.quality >= 0.75
    assert signals.has_fact


@pytest.mark.parametrize(
    "text", ["Click here to subscribe", "Loading…", "maybe something like that", "더보기", ""]
)
def test_a_scrap_has_no_fact_and_is_not_good_enough_to_promote(text):
    signals = assess(text, NOW)
    assert signals.quality < 0.75
    assert not signals.has_fact


@pytest.mark.parametrize(
    ("sentence", "constraint", "first_person"),
    [
        ("We must never log emails", True, True),
        ("At most 3 retries", True, False),
        ("금요일 배포 금지", True, False),
        ("I've never been to Peru", False, True),
        ("나는 부산에 살아", False, True),
        ("나무가 크다", False, False),
    ],
)
def test_constraints_and_the_first_person(sentence, constraint, first_person):
    line = normalise(sentence)
    assert (CONSTRAINT.found_in(line), FIRST_PERSON.found_in(line)) == (constraint, first_person)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Yesterday I met Ana in New York. Ana uses an iPhone.", ["Ana", "New York", "iPhone"]),
        ("Deploys fail with ERR_CONN_4021 since v2.14.1", ["ERR_CONN_4021", "v2.14.1"]),
        ("Coffee is ready on Monday", []),
        ("민수 씨가 Redis를 골랐어", ["민수", "Redis"]),
    ],
)
def test_entities_come_in_order_without_repeats(text, names):
    assert entities(text) == names
