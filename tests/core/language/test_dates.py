from datetime import UTC, datetime, timedelta, timezone

import pytest

from memory.core.language.dates import event_time
from memory.core.language.periods import period_named

WEDNESDAY = datetime(2026, 2, 11, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Freeze is 2026-04-02", "2026-04-02"),
        ("cutover at 2026-04-02T09:00", "2026-04-02"),
        ("We ship on 3 March.", "2026-03-03"),
        ("The lease ends March 3rd, 2027", "2027-03-03"),
        ("the exam is on jan 5", "2027-01-05"),
        ("The wedding is in May", "2026-05-31"),
        ("the party is on 3 may", "2026-05-03"),
        ("haircut friday", "2026-02-13"),
        ("demo next tuesday", "2026-02-17"),
        ("call the bank tmrw", "2026-02-12"),
        ("I fly out next week", "2026-02-22"),
        ("results come in 3 days", "2026-02-14"),
        ("results come in twelve days", "2026-02-23"),
        ("네 달 뒤에 이사해", "2026-06-11"),
        ("the report is due today", "2026-02-11"),
        ("We moved the review to Monday", "2026-02-16"),
        ("I booked a table for 20 Feb", "2026-02-20"),
        ("Away from 1 March to 9 March", "2026-03-09"),
        ("워크숍은 3월 14일이다", "2026-03-14"),
        ("내일 치과 감", "2026-02-12"),
        ("모레 면접이야", "2026-02-13"),
        ("다음 주 화요일에 발표해", "2026-02-17"),
        ("금요일에 만나기로 했어", "2026-02-13"),
        ("2주 뒤에 이사해", "2026-02-25"),
        ("다음 달에 출국", "2026-03-31"),
        ("내년 3월에 복학해", "2027-03-31"),
    ],
)
def test_an_event_ends_with_the_latest_day_named(text, day):
    assert event_time(text, WEDNESDAY) == datetime.fromisoformat(f"{day}T23:59:59Z")


@pytest.mark.parametrize(
    "text",
    [
        "I moved on 3 March",
        "I moved to Oslo in May",
        "On Monday I went hiking",
        "we met last friday",
        "I've been here since March 3",
        "Released 2020-01-01",
        "yoga every Tuesday",
        "my birthday is June 4",
        "this may take a while",
        "option 2 may be slower",
        "upgrade to v2.14.1",
        "the party is on 31 February",
        "so tired today",
        "어제 영화 봤어",
        "3월 3일에 이사했어",
        "매달 25일에 월세 내",
        "내 생일은 6월 4일이야",
        "13월 40일",
    ],
)
def test_past_recurring_and_impossible_dates_are_no_event(text):
    assert event_time(text, WEDNESDAY) is None


def test_days_are_counted_in_utc():
    early_in_seoul = datetime(2026, 2, 12, 1, tzinfo=timezone(timedelta(hours=9)))
    assert event_time("tomorrow", early_in_seoul) == datetime(2026, 2, 12, 23, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("what did I say yesterday", (2, 10), (2, 11)),
        ("오늘 일정", (2, 11), (2, 12)),
        ("plans this week", (2, 9), (2, 16)),
        ("지난주에 뭐 했지", (2, 2), (2, 9)),
        ("this weekend", (2, 14), (2, 16)),
        ("다음 달", (3, 1), (4, 1)),
        ("last month", (1, 1), (2, 1)),
    ],
)
def test_a_period_runs_from_midnight_to_midnight(text, start, end):
    assert period_named(text, WEDNESDAY) == (
        datetime(2026, *start, tzinfo=UTC),
        datetime(2026, *end, tzinfo=UTC),
    )


@pytest.mark.parametrize(
    ("text", "back", "ahead"),
    [
        ("What did I order in October?", "2025-10-01", "2026-10-01"),
        ("10월에 뭐 샀지", "2025-10-01", "2026-10-01"),
        ("in February", "2026-02-01", "2026-02-01"),
        ("last February", "2025-02-01", "2025-02-01"),
        ("작년 1월", "2025-01-01", "2025-01-01"),
        ("in March 2024", "2024-03-01", "2024-03-01"),
        ("on 3 January", "2026-01-03", "2027-01-03"),
        ("on Friday", "2026-02-06", "2026-02-13"),
        ("last Monday", "2026-02-02", "2026-02-02"),
    ],
)
def test_a_bare_month_or_day_is_the_latest_unless_the_question_looks_ahead(text, back, ahead):
    starts = [period_named(text, WEDNESDAY, ahead=way)[0].date().isoformat() for way in (False, True)]

    assert starts == [back, ahead]


@pytest.mark.parametrize("text", ["where do I live", "다음 주제는 뭐야"])
def test_other_words_name_no_period(text):
    assert period_named(text, WEDNESDAY) is None
