"""How soon what a sentence says stops being true."""

from memory.core.language.cues import DECISION, PREFERENCE
from memory.core.language.patterns import Cue, any_of
from memory.core.language.tense import RECURRING
from memory.core.record import Sensitivity

_ASSET = any_of("bitcoin, btc, ethereum, eth, nasdaq, kospi, stock, shares, usd, eur")
_SYSTEM = any_of("""
    server, api, site, service, system, database, db, prod, production, staging, build, ci, app, cluster,
    network, wifi
""")
_STATUS = any_of("""
    down, up, offline, online, degraded, unavailable, healthy, green, red, slow, failing, operational
""")
_AMOUNT = r"[$€£₩]?\d[\d.,k]{0,12}"
_VOLATILE = Cue(
    english=rf"""
        (?:stock|share|market|spot|current|gas|oil|gold) prices?, exchange rate, ^(?:the )?price (?:of|is),
        (?:trading|trades|closed|quoted) at {_AMOUNT},
        {_ASSET}\b.{{0,25}}\b(?:is|are|at|hit|rose|fell|up|down)\b.{{0,15}}{_AMOUNT},
        (?:prices?|rates?|costs?|(?:is|are) [$€£₩]\d).{{0,40}}\b(?:today|right now),
        (?:current|today's) (?:[a-z]+ )?(?:rate|quote), outage, status(?::| is), all systems,
        (?:latest|current|newest) (?:[a-z.]{{1,20}} ){{0,2}}(?:version|release),
        {_SYSTEM}s? (?:is|are) (?:currently |still |back |now )?{_STATUS},
        (?:cpu|memory|disk) (?:usage|is at), weather (?:is|was|will|today|in|looks),
        (?:nice|bad|great|lovely) weather, forecast (?:is|says), raining, snowing, will (?:rain|snow),
        it is (?:so |really )?(?:sunny|cloudy|windy|humid|\d+ degrees),
        (?:cold|hot|degrees) (?:outside|today)
    """,
    korean=r"""
        (?<![가-힣])주가, 시세, 환율, 현재가, (?:비트코인|이더리움|코스피|나스닥|금값).{0,20}\d,
        (?:현재|지금|오늘).{0,20}(?:가격|금리), (?:최신|현재) 버전,
        (?:서버|서비스|사이트|시스템|api|db).{0,10}(?:다운|장애|점검|먹통|죽었|정상|터졌), 장애 발생, 날씨,
        기온, 미세먼지, (?<![가-힣])[비눈]가? (?:와|온다|옴|오네|내려|온대)
    """,
)
_OWN_MONEY = Cue(
    "rent, salary, budget, mortgage, i (?:paid|pay|bought|sold|own)", "월세, 연봉, 월급, 예산, 샀"
)
_TEMPORARY = Cue(
    english="""
        at the moment, these days, currently, right now, for now, for the time being, lately, nowadays,
        temporarily, this (?:week|month|sprint|quarter), atm
    """,
    korean="요즘, 요새, 당분간, 현재, 지금은, 임시로, 이번 (?:주|달|스프린트|분기)",
)
WEATHER = Cue(
    "weather, raining, snowing, sunny, cloudy, windy, humid, outside", "날씨, [비눈]가? [와온옴오내]"
)

# Someone's rent is not a price, and loving the rain is not a forecast.
_STABLE = (_OWN_MONEY, PREFERENCE, DECISION, RECURRING)


def sensitivity_of(gist: str) -> Sensitivity:
    if _VOLATILE.found_in(gist) and not any(cue.found_in(gist) for cue in _STABLE):
        return Sensitivity.HIGH
    return Sensitivity.MEDIUM if _TEMPORARY.found_in(gist) else Sensitivity.LOW
