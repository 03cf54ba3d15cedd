"""The sentence shapes in which people state, and ask for, an attribute of their own.

A form's key is fixed, or is built from its groups: `attribute` (with `qualifier`), `category` or `thing`.
"""

from memory.core.language.attribute_names import ATTRIBUTE
from memory.core.language.patterns import any_of, rule

LIKES, DISLIKES, FAVOURITE, NAMED = "likes", "dislikes", "favourite", "named"

_ADVERBS = rf"""(?: {
    any_of('''
    now, just, recently, finally, currently, still, actually, really, also, absolutely, have, am, are, do, been
''')
} \s ){{0,3}}"""
_I = rf"^ (?:(?:i|we)\s)? {_ADVERBS}"
_MY = r"(?:my|our) \s"
_VALUE = r"(?P<value> .{1,120} )"
_OWNED = rf"(?: (?P<qualifier> [a-z']{{2,20}} ) \s )?? (?P<attribute> {ATTRIBUTE} )"
_CATEGORY = r"favourite \s (?P<category> [a-z]{2,20} (?:\s[a-z]{2,20})?? )"
_PROFESSION = any_of("""
    engineer, developer, dev, programmer, designer, teacher, nurse, doctor, lawyer, manager, student, chef,
    [a-z]{3,12}(?:ologist|ician), scientist, analyst, accountant, writer, architect, consultant, researcher,
    professor, dentist, pharmacist, therapist, pilot, barista, journalist, photographer, pm, freelancer, vet
""")

_KO_I = r"^ (?: (?:나|저|우리|저희)[는도]? \s | [난전] \s | [내제]가 \s )?"
_KO_WHEN = rf"""(?: {
    any_of('''
    지금, 이제, 요즘, 현재, 사실, 최근, 어제, 오늘, 이번, 작년, 올해, 얼마 전, (?:지난|저번|이번) (?:주|달|주말), 아직, 혼자, 원래
''')
} [에은는]? \s ){{0,2}}"""
_KO_LEAD = _KO_I + _KO_WHEN + _KO_I.removeprefix("^")
_KO_MY = r"^ (?: (?:내|제|나의|저의|우리|저희|나|저) \s? )?"
_KO_OWNED = rf"(?: (?P<qualifier> \w{{1,8}} ) \s )?? (?P<attribute> {ATTRIBUTE} )"
# A word that ends in a subject particle would be someone else: "동생은 부산에 살아".
_KO_VALUE = r"(?P<value> (?: \w{1,15} (?<![은는이가도]) (?<!에서) \s )?? \w{1,20}? )"
_KO_THING = _KO_VALUE.replace("value", "thing")
_KO_IS = any_of(
    "이야, 야, 이에요, 예요, 에요, 입니다, 이다, 임, 이고, 인데, 이거든, [으]?로 바뀌었[가-힣]{1,3}"
)
_KO_VERY = r"(?: (?:정말|진짜|너무|완전|엄청|별로|되게|많이|제일|이제) \s ){0,2}"
_KO_FAVOURITE = r"(?: (?:제일|가장) \s? 좋아하는 | 최애 ) \s (?P<category> \w{1,10}? )"
_KO_PROFESSION = any_of("""
    개발자, 엔지니어, 디자이너, 교사, 선생님, 간호사, 의사, 변호사, 회계사, 약사, 학생, 공무원, 기획자, 마케터, 요리사, 작가, 연구원, 교수,
    프리랜서, 회사원, 기자
""")

_STATEMENTS = [
    ("home", rf"{_I} (?:live|living|based|settled) \s (?:[a-z]+\s){{0,3}}? in \s {_VALUE}"),
    ("home", rf"{_I} (?:moved|relocated) \s (?:back\s|over\s|house\s)? (?:from\s(?:\S+\s){{1,3}}?)? to \s {_VALUE}"),
    ("job", rf"{_I} (?: work(?:ing)? | got\sa\s(?:new\s)?job | started ) \s (?:\S+\s){{0,4}}? as \s {_VALUE}"),
    ("job", rf"^ i \s {_ADVERBS} an? \s (?P<value> (?:[a-z-]+\s){{0,2}} {_PROFESSION} ) (?= $ | \s(?:at|in|for|now)\b )"),
    ("employer", rf"{_I} (?: work(?:ing)? | (?:got|started)\sa\s(?:new\s)?job | started\sworking ) \s (?:as\s(?:\S+\s){{1,4}}?)? (?:at|for) \s (?!home|night|\d) {_VALUE}"),
    ("employer", rf"^ i \s am \s an? \s (?:[a-z-]+\s){{0,2}} {_PROFESSION} \s at \s {_VALUE}"),
    ("name", rf"^ (?: (?:you\scan\s)? call\sme | i\sgo\sby | i\sam\scalled ) \s (?!back|later|when|if|tomorrow|maybe) {_VALUE}"),
    ("age", r"^ i \s (?:am|(?:just\s)?turned) \s (?P<value>\d\d?) (?: \syears\sold | \snow | $ )"),
    ("car", rf"{_I} drive \s an? \s {_VALUE}"),
    ("manager", rf"{_I} report \s to \s {_VALUE}"),
    (DISLIKES, rf"{_I} (?: hate | dislike | detest | can\snot\sstand | not\s(?:an?\s(?:big\s)?fan\sof|into) | (?:not|no\slonger)\s(?:really\s)?(?:like|love|enjoy) ) \s (?P<thing>.{{1,120}})"),
    (LIKES, rf"{_I} (?: love | (?<!^)like | enjoy | adore | into | an?\s(?:big\s|huge\s)?fan\sof ) \s (?P<thing>.{{1,120}})"),
    (FAVOURITE, rf"^ (?:{_MY})? (?:new\s)? {_CATEGORY} \s is \s (?:now\s)? {_VALUE}"),
    (FAVOURITE, rf"^ (?P<value>.{{1,40}}?) \s is \s (?:now\s)? {_MY} (?:new\s)? {_CATEGORY} (?:\snow)? $"),
    (NAMED, rf"^ {_MY} {_OWNED} \s (?: is | (?:has\s)?(?:changed|moved)\sto ) \s (?:now\s)? {_VALUE}"),
    (NAMED, rf"^ (?P<value> \S+ (?:\s\S+)? ) \s is \s (?:now\s)? {_MY} {_OWNED} (?:\snow)? $"),
    ("home", rf"{_KO_LEAD} {_KO_VALUE} (?:에서|에)? \s (?: 살아요? | 살고\s?있(?!었)\w* | 살고 | 산다 | 삽니다 | 삶 | 살음 | 사는데 | 거주\s?(?:중\w*|해요?|합니다) ) $"),
    ("home", rf"{_KO_LEAD} (?:\w{{1,15}}에서\s)? {_KO_VALUE} 으?로 \s? 이사 \s? (?: 했 | 왔 | 갔 | 함 | 옴 ) (?!었|으면|던)"),
    ("job", rf"{_KO_LEAD} (?:\w{{1,15}}에서\s)? {_KO_VALUE} 으?로 \s (?:일해|일함|일하고|일합|일한다|근무)"),
    ("job", rf"{_KO_LEAD} (?P<value> (?:\w{{1,10}}(?<![은는이가도])\s)? \w{{0,6}}{_KO_PROFESSION} ) {_KO_IS} $"),
    ("employer", rf"{_KO_LEAD} {_KO_VALUE} (?: 에서 \s (?:\S+\s){{0,2}} (?:일해|일함|일하고|일합|근무) | (?:으?로|에) \s (?:이직|입사)(?:했|함) )"),
    ("employer", rf"{_KO_LEAD} (?!\S{{0,10}}(?:학원|학교|헬스|교회|병원|요가|수영|필라테스|회사)) (?P<value>\w{{2,15}}?) (?:에|을|를)? \s (?:다녀요?|다님|다닙니다) $"),
    ("name", r"^ (?:앞으로\s)? (?:나를?\s|날\s|저를?\s)? (?:저는\s|나는\s)? (?P<value>\w{1,10}?) 이?라고 \s (?:불러|해요?$|합니다)"),
    ("age", rf"{_KO_LEAD} (?P<value>\d\d?) \s? (?:살|세) {_KO_IS}? $"),
    (DISLIKES, rf"{_KO_LEAD} {_KO_THING} (?:을|를|은|는|가)? \s {_KO_VERY} (?: 싫어(?:해요?|함|합니다|한다|요|졌어)? | 안\s?좋아(?:해요?|함|합니다|한다) | 좋아하지\s않\w+ ) $"),
    (LIKES, rf"{_KO_LEAD} {_KO_THING} (?:을|를|은|는|가)? \s {_KO_VERY} (?<!안\s) 좋아(?:해요?|함|합니다|한다|하고) $"),
    (FAVOURITE, rf"^ (?:(?:내가?|제가?)\s)? {_KO_FAVOURITE} [은는이가]? \s (?P<value>.{{1,40}}?) {_KO_IS}? $"),
    (NAMED, rf"{_KO_MY} {_KO_OWNED} (?: [은는이가] \s (?P<value>.{{1,60}}?) \s? {_KO_IS}? | \s (?P<plain>.{{1,60}}?) {_KO_IS} ) $"),
]  # fmt: skip

_KO_ASKER = _KO_LEAD + r"(?:지금\s)?"
_QUESTIONS = [
    ("home", r"\b (?:where|(?:what|which)\s(?:city|town|country)) \s (?:(?:do|did|am|are)\s)? (?:i|we) \s (?:\w+\s)? (?:live|living|based|move)\b"),
    ("home", r"\b do \s i \s (?:still\s)? live \s in \b"),
    ("job", r"\b what \s (?:do\s)? i \s do (?: \W*$ | \s for \s (?:a\sliving|work) ) | \b what \s do \s i \s work \s as"),
    ("employer", r"\b (?:where|who|(?:what|which)\scompany) \s (?:do\s)? i \s work \b"),
    ("name", r"\b who \s am \s i \W* $ | \b what \s (?: am\si\scalled | (?:do|should)\syou\scall\sme )"),
    ("age", r"\b how \s old \s (?:am\si|i\sam) \b"),
    ("car", r"\b what \s (?:car\s)? do \s i \s drive \b"),
    ("manager", r"\b who \s do \s i \s report \s to \b"),
    (LIKES, r"\b (?: ^do | if | whether ) \s i \s (?:still\s|really\s)? (?:like|love|enjoy|hate|dislike) \s (?P<thing>.{1,120})"),
    (LIKES, r"\b how \s do \s i \s feel \s about \s (?P<thing>.{1,120})"),
    (FAVOURITE, rf"\b {_MY} {_CATEGORY} (?: \s(?:is|again|now) )? $"),
    (NAMED, rf"\b {_MY} {_OWNED} (?: \s(?:is|again|now|called) )? $"),
    ("home", rf"{_KO_ASKER} (?: (?:어디|어느\s\w+?)(?:에서?|서|로)? \s? (?:살|사는|사냐|사니|사나|산다|삶|이사) | 사는\s?[곳데] )"),
    ("job", rf"{_KO_ASKER} (?: 무슨\s?일\s?[하해한] | 뭐\s?하는\s사람 )"),
    ("employer", rf"{_KO_ASKER} (?: 어디(?:에서|서)?\s?(?:일[하해]|근무|다[녀니]) | (?:어느|무슨)\s회사 )"),
    ("age", rf"{_KO_ASKER} 몇\s?살"),
    (LIKES, rf"{_KO_ASKER} (?!뭐|뭘|무슨|어떤) {_KO_THING} (?:을|를|은|는)? \s (?:좋아|싫어)(?!하는\s)"),
    (FAVOURITE, rf"^ (?:(?:내가?|제가?)\s)? {_KO_FAVOURITE} [은는이가]? (?:\s|$)"),
    (NAMED, rf"{_KO_MY} {_KO_OWNED} [은는이가을를]? (?: $ | \s? (?:뭐|뭔|누구|언제|어디|얼마|몇|며칠|어떻게|알려|알아|기억) )"),
]  # fmt: skip

STATEMENT_FORMS = [(key, rule(pattern)) for key, pattern in _STATEMENTS]
QUESTION_FORMS = [(key, rule(pattern)) for key, pattern in _QUESTIONS]
