"""How soon what a sentence says stops being true. It takes a plain sign, since it shortens a life."""

from memory.core.language.dates import RECURRING
from memory.core.language.patterns import Cue
from memory.core.record import Sensitivity

_VOLATILE = Cue(
    english=r"""
        (?:stock|share|market|spot|current) prices?, exchange rate, (?:trading|trades) at, ^status(?::| is),
        (?:prices?|rates?|costs?|(?:is|are) (?:at )?[$€£₩]\d).{0,40}\b(?:today|right now),
        (?:is|are) at [$€£₩][\d.,]+k?, (?:latest|current|newest) (?:[a-z.]{1,20} ){0,2}(?:version|release),
        is (?:raining|snowing),
        (?:is|are) (?:currently |still |now )?(?:down|offline|degraded|unavailable)(?: again| right now)?$,
        ^(?:is|are) .{1,60} (?:down|offline|degraded|unavailable)$, weather (?:is|will|today|in)
    """,
    korean=r"""
        (?<![가-힣])주가[가는]?\s, 시세, 환율, 현재가, (?:현재|지금|오늘).{0,20}(?:가격|금리|날씨|기온),
        (?:최신|현재) 버전, (?:다운|먹통|점검 중|장애 발생)(?:이야|이에요|입니다|됐어)?$,
        (?<![가-힣])[비눈]가? (?:와요?|온다|옴|오네)$
    """,
)
_OWN = Cue("i, my, our, we", "(?<![가-힣])(?:내|제|우리) ")
_TEMPORARY = Cue(
    "at the moment, right now, for now, for the time being, temporarily, this (?:week|month|sprint|quarter)",
    "당분간, 지금은, 임시로, 이번 (?:주|달|스프린트|분기)",
)


def sensitivity_of(gist: str, *, may_be_news: bool = True) -> Sensitivity:
    # What people say of themselves is no market price, and what recurs is no news.
    if may_be_news and _VOLATILE.found_in(gist) and not (_OWN.found_in(gist) or RECURRING.found_in(gist)):
        return Sensitivity.HIGH
    return Sensitivity.MEDIUM if _TEMPORARY.found_in(gist) else Sensitivity.LOW
