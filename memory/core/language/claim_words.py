"""The words that a paraphrase may drop, exchange or must keep. A word on no list is content, and is kept."""

from memory.core.language.patterns import EN_PAST, KO_PAST, KO_WILL, any_of, rule
from memory.core.text import MONTHS


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def _first_of_each(listing: str) -> dict[str, str]:
    return {word: group.split()[0] for group in listing.split(",") for word in group.split()}


NOT, LIKE = "¬", "♥"  # Not words, so that no later idiom matches inside one.

_MONTH = "|".join(MONTHS).lower()
_LIKES = any_of("""
    (?:would )?prefer(?:s|red|ence|ences|ably)?, likes?, loves?, enjoys?, adores?, favourites?, always,
    usually, (?:big |huge )?fan of, fond of, keen on, partial to, go-to, would rather, works? best,
    (?:if|when|where|whenever) (?:possible|i can)
""")
_KO_LIKES = "(?:좋[아은다습지더네]|선호|취향|최애|즐[겨기]|편[해하합])[가-힣]*"

# Applied in this order, each in place of the words that it matches.
IDIOMS = tuple(
    (rule(pattern), meaning)
    for pattern, meaning in (
        (r"\b(?:can\snot\s(?:stand|bear)|(?:hate|dislike|detest|loathe)s?)\b", f"{NOT} {LIKE}"),
        (r"\b(?:not|no|never)\b", NOT),
        (r"\b(?:would|feels?|looks?|sounds?|seems?)\slike\b", "want"),
        (r"\b(?:just\sso\syou\sknow|by\sthe\sway|(?:remember|note|keep\sin\smind)\sthat)\b", ""),
        (r"\b(?:a\slot|(?:very|so)\smuch)\b", ""),
        (r"\bused\sto\b", "formerly"),
        (r"\bis\s(?:called|named)\b", "name is"),
        (r"\ban?\s([a-z]+)\sallergy\b", r"allergic to \1"),
        (rf"\b({_MONTH})\s(\d\d?)(?:st|nd|rd|th)?\b", r"\2 \1"),
        (rf"\b{_LIKES}\b", LIKE),
        (r"(?:안\s?좋아|좋아하지\s?않|선호하지\s?않|싫|질색)[가-힣]*", f" {NOT} {LIKE}"),
        (rf"{_KO_LIKES} | \b(?:항상|늘|언제나|주로)\b", f" {LIKE} "),
        (r"\b[안못]\b | (?:않|없|아니|아닌|아냐|아닙)[가-힣]*", f" {NOT} "),
    )
)

FILLER = _words("""
    a an the i my me mine am is are was were be been being do does did have has had it that this what which to
    of and so as really very just quite much definitely absolutely totally truly actually personally generally
    also too still now currently please something thing one
    나 난 내 나는 내가 나의 나한테 나한테는 나에게 저 전 저는 제 제가 저의 정말 진짜 너무 아주 매우 완전
    엄청 제일 가장 더 훨씬 역시 좀 참 게 것 것을 것이 거 걸 건 거야 거예요 편이야 편이에요 편이다 편입니다
    지금 이제 현재 있어 있어요 있다 있습니다 해 해요 한다 합니다 입니다 이야 예요 이에요 야 가능하면 되도록
""")
# Ways of having what one prefers: "I always pick…", "give me…". Anywhere else they are content.
CHOOSING = _words("""
    use using choose pick go opt take get give keep make want having choice option best way most your
    써 써요 쓴다 씁니다 쓰는 사용해 사용해요 사용한다 사용합니다 사용하는 골라 골라요 고른다 선택해 선택해요
    선택한다 선택합니다 줘 주세요 해줘 해주세요 원해 원해요
""")
# What one does with it. A wording may leave this out, but may not name another.
CONSUMING = _first_of_each("""
    drink drinking 마셔 마셔요 마신다 마십니다 마시는, eat eating 먹어 먹어요 먹는다 먹습니다 먹는,
    sit sitting 앉아 앉아요 앉는다 앉습니다 앉는, listen listening 들어 들어요 듣는, wear wearing
""")
SYNONYMS = _first_of_each("""
    short brief concise succinct, answer answers reply replies response responses, mode theme themes,
    allergic allergy allergies, mother mom mum, father dad, film films movie movies, flat apartment,
    flight flights fly flying plane planes, live lives living reside resides,
    start starts begin begins, big large, 자리 좌석, 답변 대답 응답, 모드 테마, 엄마 어머니, 아빠 아버지,
    짧은 짧게 간결한 간결하게, 살아 살아요 산다 삽니다 살고
""")

# They open a phrase that says where or when, which a wording may leave out.
SETTING = _words("in on at for when while during whenever")
KO_SETTING = rule(r"(?: 에서 | 에 | 때 ) [는도]? $")
CONTRAST = rule(r"""
    \b (?: than | over | but | instead | rather | versus | vs ) \b | \b prefers? \s (?!to\s) .{1,80}? \s to \s
  | 보다 | 말고 | 대신 | 지만
""")
COMPARING = _words("than over rather more better")
# Someone else's liking, or two nouns with a case each: then the order says who likes whom.
ROLES = rule(r"""
    ^ (?! .{0,200} \b i \b ) .{1,80}? \s (?: like | love | prefer | enjoy | adore | hate | dislike ) s? \s
  | (?<![가-힣]) (?! [나저내제][는가] \s ) [가-힣]{1,10} [은는이가] \s [가-힣]{1,10} [을를이가] \s
""")
# Each changes whose claim it is, or how far it holds, so it is never a detail to leave out.
QUALIFIERS = _words("""
    he she they you we him her them us his their your our its or if unless except only from with without
    before after until since off can could may might must should would will maybe perhaps probably formerly
    former ex sometimes rarely
""")
CHANGE = rule(
    rf"""{
        any_of('''
        moved?, changed?, pushed, postponed, rescheduled, raised, lowered, increased, dropped, updated, new,
        (?:바뀌|바꿨|변경|미뤄|미뤘|연기|옮겨|옮겼|올랐|내렸)[가-힣]*
    ''')
    }"""
)

NUMBERS = {
    word: str(value)
    for counting in (
        "two three four five six seven eight nine ten eleven twelve",
        "두 세 네 다섯 여섯 일곱 여덟 아홉 열",
    )
    for value, word in enumerate(counting.split(), start=2)
}
RELATIVE_TIME = _words("today tonight tomorrow yesterday next last ago 오늘 내일 모레 어제 다음 지난 이번")
CALENDAR = _words(f"""
    {" ".join(MONTHS).lower()} monday tuesday wednesday thursday friday saturday sunday noon midnight pm
    월요일 화요일 수요일 목요일 금요일 토요일 일요일 오전 오후
""")
TIME_OF_DAY = _words("morning afternoon evening night weekend weekday 아침 저녁 밤 주말 평일")

PAST = rule(rf"\b {EN_PAST} \b | {KO_PAST}")
FUTURE = rule(rf"\b going \s to \b | {KO_WILL} \s? 거[야예]")
# "Pump 4 is…" and "3번 펌프" say which one, not how many.
NUMBERED_THING = rule(rf"""
    ^ (?:the\s)? (?:[a-z]+\s){{1,2}} \#? (?P<english>\d+) (?= :\s | \s (?: is | are | has | {EN_PAST} ) \b )
  | (?P<korean>\d+) (?=번|호)
""")
OPENING_NAME = rule(r"^ (?P<name>[A-Z][a-z]+) (?: ['’]s | \s (?: had | can | [a-z]+s ) ) \b")
