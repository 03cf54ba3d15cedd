"""The terms that keyword search matches: English stems, identifiers whole, and character pairs for CJK."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from memory.core.language.patterns import any_of
from memory.core.text import CJK

# 14일 and O형 stay whole, as 일 alone is work and 형 a brother.
_RUN = re.compile(rf"\d\d?[월일]|(?:ab|[abo])형|[{CJK}]+|[^\W_{CJK}]+(?:[._/-][^\W_{CJK}]+)*")
_IS_CJK = re.compile(rf"[{CJK}]")
_JOINT = re.compile(r"[._/-]")
_VERSION_MARK = re.compile(r"\bv(?=\d+\.\d)")  # People write 2.14.1 with a v and without.
_CONTRACTION = re.compile(r"(?<=\w)(?:['’](?:s|m|re|ve|ll|d)|n['’]t)\b")

_ENGLISH_STOP_WORDS = """
    a about again also am an and any anything are as at be been being but by ca can could currently did do
    does doing for from had has have having he her hers him his how i if im in into is it its just kind many
    me mine much my now of on or our ours please really remember remind she should so some something sort
    still tell than that the their theirs them then there these they this those to us usually was we were
    what whats when where which who whom whose why will with wo would you your yours
"""
_KOREAN_STOP_WORDS = """
    나 난 날 내 나는 내가 나의 나를 나한테 저 전 저는 제 제가 우리 저희 그 좀 거 게 것 건 걸 때 수 중 더 다
    뭘 뭔 무슨 무엇 어떤 어느 어떻게 어때 왜 몇 며칠 언제 어디 어디서 어딨어 누구 누가 얼마 얼마나
    지금 요즘 요새 이제 현재 혹시 보통 주로 제일 가장 알려 줘 주세요 알아 기억나 기억해
    은 는 이 가 을 를 의 에 에서 로 으로 와 과 도 야 이야 예요 이에요 이다 입니다
    해 해요 하지 하죠 하는 한 할 하고 하기로 했어 했어요 했지 했죠 했더라 했다 한다 했나 하나요
    있어 있어요 있지 있죠 있는 있나 있다 돼 돼요 되지 되나 되는 된 됐지 됐어
"""
_STOP_WORDS = frozenset(_ENGLISH_STOP_WORDS.split() + _KOREAN_STOP_WORDS.split())

# Questions use the plain verb ("did she buy"), and answers the past, which a stemmer cannot undo.
_IRREGULAR = """
    ate:eat became:become began:begin bought:buy broke:break broken:break brought:bring built:build came:come
    caught:catch children:child chose:choose chosen:choose drank:drink drew:draw driven:drive drove:drive
    eaten:eat felt:feel flew:fly found:find gave:give given:give goes:go gone:go got:get grew:grow grown:grow
    heard:hear held:hold kept:keep learnt:learn left:leave lent:lend lost:lose made:make met:meet paid:pay
    ran:run rode:ride said:say sang:sing saw:see seen:see sent:send slept:sleep sold:sell spent:spend
    spoke:speak swam:swim taken:take taught:teach thought:think took:take went:go woke:wake won:win
    wore:wear written:write wrote:write
"""
_PLAIN_FORMS = {form: plain for form, _, plain in (pair.partition(":") for pair in _IRREGULAR.split())}

_KO_PARTICLE = any_of("""
    은, 는, 이, 가, 을, 를, 의, 에, 에서, 에게, 한테, 께, 께서, 으?로, 와, 과, 이?랑, 도, 만, 까지, 부터, 들
""")
_KO_COPULA = any_of("""
    이?야, 이?에요, 예요, 입니다, 이다, 이?지, 이?죠, 인가요?, 인데, 인지, 이?라고, 이?더라,
    (?:이었|였)[가-힣]{1,3}
""")
_KO_DOES = any_of(
    "(?:했|하였|됐|되었)[가-힣]{1,3}, [하되][는고기지며여죠나], 해[요서야]?, 돼요?, [한된]다, 합니다"
)
# Two syllables always stay, as 나이 and 휴가 only look like a word and its particle.
_KO_STEM = re.compile(rf"(.{{2,}}?){_KO_PARTICLE}{{0,3}}(?:{_KO_COPULA}|{_KO_DOES})?")
_KO_SHORT_STEM = re.compile("(.)(?:[은을를에]|에[서는]|으로|이야|이에요|이랑|이었.+|였.+|예요)")
_LONGEST_KO_WORD = 20


def words(text: str) -> list[tuple[str, ...]]:
    """The terms of each word that carries meaning."""
    return [terms_of(word) for word in content_words(text)]


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in word]


def content_words(text: str) -> list[str]:
    """The words that carry meaning, in lower case and with their endings."""
    folded = _CONTRACTION.sub("", unicodedata.normalize("NFKC", text).casefold())
    return [word for word in _RUN.findall(_VERSION_MARK.sub("", folded)) if not _is_stop_word(word)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if not _IS_CJK.match(word):
        # A stemmer cannot be shared between threads.
        return str(Stemmer.Stemmer("english", 0).stemWord(_PLAIN_FORMS.get(word, word)))
    match = len(word) <= _LONGEST_KO_WORD and (_KO_SHORT_STEM.fullmatch(word) or _KO_STEM.fullmatch(word))
    return match[1] if match else word


@lru_cache(maxsize=50_000)
def terms_of(word: str) -> tuple[str, ...]:
    if _IS_CJK.match(word):
        # Pairs find a noun inside a compound, or under an ending that was not recognised. The first
        # character stands in for a stem of one syllable: 약 and 약이.
        root = stem(word)
        return (root[0], *(root[start : start + 2] for start in range(len(root) - 1)))
    parts = _JOINT.split(word)
    return (word, *map(stem, parts)) if len(parts) > 1 else (stem(word),)


@lru_cache(maxsize=50_000)
def _is_stop_word(word: str) -> bool:
    if word in _STOP_WORDS:
        return True
    # 뭐였지, 어디에서: Korean asks with a few words and any number of endings.
    return _IS_CJK.match(word) is not None and (word[0] == "뭐" or stem(word) in _STOP_WORDS)
