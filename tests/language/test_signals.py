from datetime import UTC, datetime

import pytest

from memory.core.language.signals import assess, entities, is_constraint, is_first_person
from memory.core.record import Kind, Sensitivity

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
        need to renew my passport | haircut on friday at 2pm | remind me to water the plants | buy milk
        I finished the report | 내일 은행 가야 돼 | 금요일에 면접 있어 | 보고서 끝냈어
    """,
    Kind.NOTE: """
        I'm so tired today | that's funny | the weather is nice | maybe it was the cache | just had lunch
        I love it | 배고프다 | 오늘 너무 피곤해 | 날씨 좋다 | 아마 캐시 문제인 것 같아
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
def test_facts_decisions_and_preferences_last_but_plans_and_notes_do_not(text, kind):
    signals = assess(text, NOW)
    assert (signals.kind, signals.lasting) == (kind, kind not in (Kind.PLAN, Kind.NOTE))


@pytest.mark.parametrize(
    ("text", "done"),
    [("I finished the report", True), ("보고서 끝냈어", True), ("I need to get it done", False)],
)
def test_a_plan_is_done_when_it_says_so(text, done):
    assert assess(text, NOW).done is done


@pytest.mark.parametrize(
    ("text", "sensitivity"),
    [
        ("Bitcoin is at $61,200", Sensitivity.HIGH),
        ("The latest version of Node is 24.1", Sensitivity.HIGH),
        ("the api is down", Sensitivity.HIGH),
        ("오늘 환율 1,380원", Sensitivity.HIGH),
        ("I'm cycling to work these days", Sensitivity.MEDIUM),
        ("요즘 기타 배워", Sensitivity.MEDIUM),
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
        ("Build succeeded with exit code 0", 0.2, 0.4),
        ("The office has four floors", 0.5, 0.5),
        ("I have two kids", 0.6, 0.69),
        ("Uploads must stay under 10 MB", 0.7, 0.89),
        ("The import failed with ERR_42", 0.7, 0.89),
        ("땅콩 알레르기 있어", 0.7, 0.89),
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
def test_a_scrap_has_low_quality_and_no_fact(text):
    signals = assess(text, NOW)
    assert signals.quality < 0.4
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
    assert (is_constraint(sentence), is_first_person(sentence)) == (constraint, first_person)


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
