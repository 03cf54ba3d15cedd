"""When the thing that a text speaks of is going to happen."""

import re
from datetime import datetime, timedelta

from memory.core.language.patterns import EN_PAST, KO_PAST, KO_WILL, Cue, normalise, rule
from memory.core.language.periods import periods_in, without_periods
from memory.core.text import sentences

RECURRING = Cue(
    """every, each, daily, weekly, monthly, yearly, usually, always, [a-z]{3,6}days, weekends,
    (?:times|once|twice) a, (?:birthday|anniversary)(?! party| dinner)""",
    "매[일주달월년], 격주, 마다, 항상, 보통, 주말엔, (?:생일|생신|기념일)(?! 파티)",
)
SCHEDULED = Cue(
    r"\d\d?(?::\d\d)?\s?[ap]m, at \d\d?, will, going to, (?:need|have|has) to, due, by, meeting, appointment",
    rf"\d시(?!간), 까지, 마감, 예[정약], 약속, 회의, 야 [해돼함한됨합], {KO_WILL} [거게]",
)
_PAST = rule(
    rf"\b (?<!\b(?:is|am|be)\s) (?<!\bare\s) (?: {EN_PAST} | since | last ) \b | (?<!기로\s) {KO_PAST}"
)
# "We moved the launch to Friday" is in the past tense, but its Friday is still to come.
_LEADS_AHEAD = rule(r"\b (?: to | for | until | by | (?:will|am|is|are) (?:\s(?!since)\w+){0,3} ) \s $")
_IS_AHEAD = rule(
    r".{0,12} \d{4} | tomorrow | next | 내일 | 모레 | 다음 | 내년 | \S+ (?:\s\d+일)? (?:로|까지)"
)


def event_time(text: str, said_at: datetime) -> datetime | None:
    """The end, in UTC, of the latest day to come that the text names. Past and recurring events have none."""
    ends = [
        end - timedelta(seconds=1)
        for line in map(normalise, sentences(text))
        for mention, (start, end) in periods_in(line, said_at, ahead=True)
        if end > said_at and _is_to_come(line, mention, has_begun=start <= said_at)
    ]
    return max(ends, default=None)


def names_a_time(normalised: str) -> bool:
    return without_periods(normalised) != normalised


def _is_to_come(line: str, mention: re.Match[str], *, has_begun: bool) -> bool:
    if not has_begun and _IS_AHEAD.match(line, mention.start()):
        return True
    before, after = line[: mention.start()][-120:], line[mention.start() :][:120]
    is_past = _PAST.search(before + after) and not _LEADS_AHEAD.search(before)
    # "Tired today" and "busy this week" describe the present; "due today" names a moment.
    is_present = has_begun and mention[0].startswith(("today", "this", "오늘", "이번", "올해"))
    return not (is_past or RECURRING.found_in(line) or (is_present and not SCHEDULED.found_in(line)))
