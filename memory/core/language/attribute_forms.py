"""The sentence shapes in which people state, and ask for, an attribute of their own.

A form is listed under its key, or under the family of keys that its groups choose from: `thing` for
likes, `category` for favourites, and `attribute` with `qualifier` for whatever is named outright.
"""

import re

from memory.core.language.attribute_names import ATTRIBUTE
from memory.core.language.patterns import any_of, rule

LIKES, DISLIKES, FAVOURITE, NAMED = "likes", "dislikes", "favourite", "named"

_ADVERB = any_of("now, just, recently, finally, currently, still, actually, really, also, absolutely")
_I = rf"^ (?:(?:i|we)\s)? (?: (?: {_ADVERB} | have | am | are | do | been ) \s ){{0,3}}"
_MY = r"(?:my|our) \s"
_VALUE = r"(?P<value> .{1,120} )"
_THING = r"(?P<thing> .{1,120} )"
_FEW_WORDS = r"(?:\S+\s){1,4}?"
_OWNED = rf"(?: (?P<qualifier> [a-z']{{2,20}} ) \s )?? (?P<attribute> {ATTRIBUTE} )"
_CATEGORY = r"favourite \s (?P<category> [a-z]{2,20} (?:\s[a-z]{2,20})?? )"
_WORK = r"(?: work(?:ing)? | (?:got|started) \s a \s (?:new\s)? job | started (?:\sworking)? )"
_PROFESSION = any_of("""
    engineer, developer, dev, programmer, designer, teacher, nurse, doctor, lawyer, manager, student, chef,
    [a-z]{3,12}(?:ologist|ician), scientist, analyst, accountant, writer, architect, consultant, researcher,
    professor, dentist, pharmacist, therapist, pilot, barista, journalist, photographer, pm, freelancer, vet
""")
_TITLE = rf"(?:[a-z-]+\s){{0,2}} {_PROFESSION}"

_KO_I = r"(?: (?:나|저|우리|저희)[는도]? \s | [난전] \s | [내제]가 \s )?"
_KO_TIME = any_of("""
    지금, 이제, 요즘, 현재, 사실, 최근, 어제, 오늘, 이번, 작년, 올해, 얼마 전, 아직, 혼자, 원래,
    (?:지난|저번|이번) (?:주|달|주말)
""")
_KO_LEAD = rf"^ {_KO_I} (?: {_KO_TIME} [에은는]? \s ){{0,2}} {_KO_I}"
_KO_MY = r"^ (?: (?:내|제|나의|저의|우리|저희|나|저) \s? )?"
_KO_OWNED = rf"(?: (?P<qualifier> \w{{1,8}} ) \s )?? (?P<attribute> {ATTRIBUTE} )"
# A word that ends in a subject particle would be someone else: "동생은 부산에 살아".
_KO_MODIFIER = r"(?: \w{1,15} (?<![은는이가도]) (?<!에서) \s )"
_KO_VALUE = rf"(?P<value> {_KO_MODIFIER}?? \w{{1,20}}? )"
_KO_THING = rf"(?P<thing> {_KO_MODIFIER}?? \w{{1,20}}? ) [을를은는]? \s"
_KO_FROM = r"(?: \w{1,15} 에서 \s )?"
_KO_IS = any_of("이야, 야, 이에요, 예요, 에요, 입니다, 이다, 임, 이고, 인데, 으?로 바뀌었[가-힣]{1,3}")
_KO_DOES = any_of("해요?, 함, 합니다, 한다, 하고")
_KO_VERY = r"(?: (?:정말|진짜|너무|완전|엄청|별로|되게|많이|제일|이제) \s ){0,2}"
_KO_LIVES = any_of(r"살아요?, 살고(?: 있(?!었)\w*)?, 산다, 삽니다, 삶, 살음, 사는데, 거주 (?:중\w*|해요?)")
_KO_WORKS = any_of("일해, 일함, 일하고, 일합, 일한다, 근무(?!했)")
_KO_NO_EMPLOYER = any_of("학원, 학교, 헬스, 교회, 병원, 요가, 수영, 필라테스, 회사, 운동")
_KO_FAVOURITE = r"^ (?:[내제]가?\s)? (?: (?:제일|가장) \s? 좋아하는 | 최애 ) \s (?P<category> \w{1,10}? )"
_KO_PROFESSION = any_of("""
    개발자, 엔지니어, 디자이너, 교사, 선생님, 간호사, 의사, 변호사, 회계사, 약사, 학생, 공무원, 기획자,
    마케터, 요리사, 작가, 연구원, 교수, 프리랜서, 회사원, 기자
""")


def _compiled(forms: dict[str, list[str]]) -> list[tuple[str, re.Pattern[str]]]:
    return [(key, rule(pattern)) for key, patterns in forms.items() for pattern in patterns]


STATEMENT_FORMS = _compiled(
    {
        "home": [
            rf"{_I} (?:live|living|based|settled) \s (?:[a-z]+\s){{0,3}}? in \s {_VALUE}",
            rf"{_I} (?:moved|relocated) \s (?:back\s|house\s)? (?:from\s{_FEW_WORDS})? to \s {_VALUE}",
            rf"{_KO_LEAD} {_KO_VALUE} (?:에서|에)? \s {_KO_LIVES} $",
            rf"{_KO_LEAD} {_KO_FROM} {_KO_VALUE} 으?로 \s? 이사 \s? [했왔갔함옴] (?!었|으면|던)",
        ],
        "job": [
            rf"{_I} {_WORK} \s (?:{_FEW_WORDS})?? as \s {_VALUE}",
            rf"^ i \s am \s (?:now\s)? an? \s (?P<value>{_TITLE}) (?= $ | \s (?:at|in|for|now) \b )",
            rf"{_KO_LEAD} {_KO_FROM} {_KO_VALUE} 으?로 \s {_KO_WORKS}",
            rf"{_KO_LEAD} (?P<value> {_KO_MODIFIER}? \w{{0,6}} {_KO_PROFESSION} ) {_KO_IS} $",
        ],
        "employer": [
            rf"{_I} {_WORK} \s (?:as\s{_FEW_WORDS})? (?:at|for) \s (?!home|night|\d) {_VALUE}",
            rf"^ i \s am \s an? \s {_TITLE} \s at \s {_VALUE}",
            rf"{_KO_LEAD} {_KO_VALUE} 에서 \s (?:\S+\s){{0,2}} {_KO_WORKS}",
            rf"{_KO_LEAD} {_KO_VALUE} (?:으?로|에) \s (?:이직|입사) [했함]",
            rf"{_KO_LEAD} (?!\S{{0,10}}{_KO_NO_EMPLOYER}) (?P<value>\w{{2,15}}?) 에? \s (?:다녀요?|다님) $",
        ],
        "name": [
            rf"^ (?:you\scan\s)? call \s me \s (?!(?:back|later|when|if|tomorrow|at|on)\b) {_VALUE}",
            rf"^ i \s (?: go\sby | am\scalled ) \s (?!bus|car|train|bike) {_VALUE}",
            r"^ (?:앞으로\s)? (?:[나저][를는]?\s|날\s)? (?P<value>\w{1,10}?) 이?라고 \s (?:불러|합니다)",
        ],
        "age": [
            r"^ i \s (?:am|(?:just\s)?turned) \s (?P<value>\d\d?) (?: \syears\sold | \snow | $ )",
            rf"{_KO_LEAD} (?P<value>\d\d?) \s? [살세] {_KO_IS}? $",
        ],
        "car": [rf"{_I} drive \s an? \s {_VALUE}"],
        "manager": [rf"{_I} report \s to \s {_VALUE}"],
        DISLIKES: [
            rf"{_I} (?: hate | dislike | detest | can\snot\sstand ) \s {_THING}",
            rf"{_I} (?:not|no\slonger) \s (?:really\s)? (?:like|love|enjoy|into|a\sfan\sof) \s {_THING}",
            rf"{_KO_LEAD} {_KO_THING} {_KO_VERY} 싫어 (?: {_KO_DOES} | 요 | 졌어 )? $",
            rf"{_KO_LEAD} {_KO_THING} {_KO_VERY} (?: 안\s?좋아{_KO_DOES} | 좋아하지\s않\w+ ) $",
        ],
        LIKES: [
            rf"{_I} (?: love | (?<!^)like | enjoy | adore | into | a\s(?:big\s|huge\s)?fan\sof ) \s {_THING}",
            rf"{_KO_LEAD} {_KO_THING} {_KO_VERY} (?<!\s안\s) 좋아{_KO_DOES} $",
        ],
        FAVOURITE: [
            rf"^ (?:{_MY})? (?:new\s)? {_CATEGORY} \s is \s (?:now\s)? {_VALUE}",
            rf"^ (?P<value>.{{1,40}}?) \s is \s (?:now\s)? {_MY} (?:new\s)? {_CATEGORY} (?:\snow)? $",
            rf"{_KO_FAVOURITE} [은는이가]? \s (?P<value>.{{1,40}}?) {_KO_IS}? $",
        ],
        NAMED: [
            rf"^ {_MY} {_OWNED} \s (?: is | (?:has\s)? (?:changed|moved) \s to ) \s (?:now\s)? {_VALUE}",
            rf"^ (?P<value> \S+ (?:\s\S+)? ) \s is \s (?:now\s)? {_MY} {_OWNED} (?:\snow)? $",
            rf"{_KO_MY} {_KO_OWNED} [은는이가]? \s (?P<value>.{{1,60}}?) \s? {_KO_IS} $",
            # With the copula left out, only a number or a single noun can be told from a verb.
            rf"""{_KO_MY} {_KO_OWNED} [은는] \s (?! .{{1,60}} {_KO_IS} $ )
                 (?P<value> \d .{{0,30}} | \S{{1,40}} (?<![어아해워져빠파려네다요음함중]) ) $""",
        ],
    }
)

QUESTION_FORMS = _compiled(
    {
        "home": [
            r"""\b (?: where | (?:what|which) \s (?:city|town|country) ) \s (?:(?:do|did|am|are)\s)?
                (?:i|we) \s (?:\w+\s)? (?:live|living|based|move) \b""",
            r"\b do \s i \s (?:still\s)? live \s in \b",
            rf"{_KO_LEAD} (?: 어디 | 어느\s\w{{1,4}}? ) (?:에서?|서|로)? \s? (?:살|사[는냐니나]|산다|이사)",
            rf"{_KO_LEAD} 사는 \s? [곳데]",
        ],
        "job": [
            r"\b what \s (?:do\s)? i \s (?: do $ | do \s for \s (?:a\sliving|work) | work \s as )",
            rf"{_KO_LEAD} (?: 무슨\s?일\s?[하해한] | 뭐\s?하는\s사람 )",
        ],
        "employer": [
            r"\b (?: where | who | (?:what|which)\scompany ) \s (?:do\s)? i \s work \b (?!\sout|\swith)",
            rf"{_KO_LEAD} (?: 어디(?:에서|서)? \s? (?:일[하해]|근무|다[녀니]) | (?:어느|무슨)\s회사 )",
        ],
        "name": [r"\b who \s am \s i $ | \b what \s (?: am\si\scalled | (?:do|should)\syou\scall\sme )"],
        "age": [r"\b how \s old \s (?:am\si|i\sam) \b", rf"{_KO_LEAD} 몇\s?살"],
        "car": [r"\b what \s (?:car\s)? do \s i \s drive \b", rf"{_KO_LEAD} 무슨\s차\s[타몰]"],
        "manager": [r"\b who \s do \s i \s report \s to \b"],
        LIKES: [
            rf"\b (?:^do|if|whether) \s i \s (?:{_ADVERB}\s)? (?:like|love|enjoy|hate|dislike) \s {_THING}",
            rf"\b how \s do \s i \s feel \s about \s {_THING}",
            rf"{_KO_LEAD} (?!.{{0,30}}(?:뭐|뭘|무슨|어떤)) {_KO_THING} (?:좋아|싫어) (?!하는\s)",
        ],
        FAVOURITE: [
            rf"\b {_MY} {_CATEGORY} (?: \s (?:is|again|now) )? $",
            rf"{_KO_FAVOURITE} [은는이가]? (?:\s|$)",
        ],
        NAMED: [
            rf"\b {_MY} {_OWNED} (?: \s (?:is|again|now|called) )? $",
            rf"""{_KO_MY} {_KO_OWNED} [은는이가을를]?
                 (?: $ | \s? (?:뭐|뭔|누구|언제|어디|얼마|몇|며칠|어떻게|알려|알아|기억) )""",
        ],
    }
)
