"""Questions that want a list of memories, where a search would have nothing to search for."""

from dataclasses import dataclass
from datetime import datetime

from memory.core.language.patterns import KO_WILL, Cue, normalise
from memory.core.language.periods import period_named, without_periods
from memory.core.language.terms import content_words
from memory.core.record import Kind
from memory.understanding.small_talk import gist


@dataclass(frozen=True, slots=True)
class Overview:
    kinds: tuple[Kind, ...] = ()  # Empty means any.
    period: tuple[datetime, datetime] | None = None  # When it was said; if `upcoming`, when it happens.
    upcoming: bool = False
    advice: bool = False
    asked: bool = False  # It wants the user's own questions.


_PLANS = Cue(
    "coming up, upcoming, plans?, planned, to[- ]?dos?(?! with), tasks, scheduled?, agenda, calendar, due",
    "(?:일정|계획|스케줄|할 [일거게]|해야|약속|예정|다가오)[가-힣]*",
)
_PLANS_IF_DATED = Cue("do i have, am i doing, is happening, is on", "뭐 [있하해][가-힣]*")
# The first of these that a question has says which kinds to list.
_LISTS = {
    Cue("decided?, decisions?, agreed?", "(?:결정|정[했한]|합의)[가-힣]*"): (Kind.DECISION,),
    Cue("preferences?, prefer, (?:dis)?likes?, favourites", "(?:취향|선호|좋아|싫어)[가-힣]*"): (
        Kind.PREFERENCE,
    ),
    Cue(
        "(?:about|of|on) (?:me|myself), who am i, describe me, my profile",
        "[나저]에 (?:대해|대한|관해)서?, [나난저][는가]? 누구[가-힣]*",
    ): (Kind.FACT, Kind.PREFERENCE, Kind.DECISION, Kind.PLAN),
    Cue(
        "you (?:know|remember), memories, did (?:i|we) do, (?:i|we) (?:tell|told|say|said|talk|discuss)",
        "(?:기억|알고|말[했한]|얘기|이야기|뭐라고|뭐 했)[가-힣]*",
    ): (),
}
# How a list is asked for, which is no topic.
_ASKING = Cue(
    "show, list, give, summari[sz]e, know, everything, all, things, so far, recent(?:ly)?, made?",
    "(?:보여|알려|정리|요약|말해|아는|전부|최근)[가-힣]*",
)
_ASKED = Cue("(?:questions? )?(?:did|have) i ask(?:ed)?(?: you)?(?: about)?", "(?:물어봤|물었|질문)[가-힣]*")
_WANTS_ONE = Cue("when, where, why, how", "언제, 어디, 왜")
_ADVICE = Cue(
    english=r"""
        ^(?:(?:can|could|would|will) you )?(?:please )?(?:suggest|recommend), help me (?:choose|pick|plan),
        (?:do|would) you (?:suggest|recommend), ^(?:what|where) should (?:i|we) [a-z]+(?! the | my ),
        (?:any|some|me|need|want)(?: [a-z]+){0,2} (?:ideas|suggestions?|recommendations?|tips|advice)
    """,
    korean=f"추천(?: 좀)?(?: 해 [줘주줄봐]|해?$), 골라 [줘주줄], (?:뭐|뭘|어디) [가-힣]?{KO_WILL}까",
)


def overview_of(question: str, now: datetime) -> Overview | None:
    """Which memories to list, or None if the question has a topic and should be looked up."""
    text = gist(normalise(question))
    if _ADVICE.found_in(text) and " did " not in text:
        return Overview((Kind.PREFERENCE, Kind.FACT), advice=True)
    line = topic = without_periods(text.replace("'s", ""))
    for cue in (_ASKED, _PLANS, _PLANS_IF_DATED, *_LISTS, _ASKING):
        topic = cue.removed_from(topic)
    if content_words(topic) or _WANTS_ONE.found_in(line):
        return None
    period = period_named(text, now)
    if _ASKED.found_in(line):
        return Overview(period=period, asked=True)
    if _PLANS.found_in(line) or (period and _PLANS_IF_DATED.found_in(line) and "었" not in line):
        return Overview((Kind.PLAN,), period_named(text, now, ahead=True), upcoming=True)
    return next((Overview(kinds, period) for cue, kinds in _LISTS.items() if cue.found_in(line)), None)
