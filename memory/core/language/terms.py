"""The terms that keyword search matches: English stems, identifiers whole, and character pairs for CJK."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from memory.core.text import CJK

_RUN = re.compile(rf"(?P<cjk>[{CJK}]+)|[^\W_{CJK}]+(?:[._/-][^\W_{CJK}]+)*")
_JOINT = re.compile(r"[._/-]")
_CONTRACTION = re.compile(r"(?<=\w)(?:['’](?:s|m|re|ve|ll|d)|n['’]t)\b")

_ENGLISH_STOP_WORDS = """
    a about am an and any are as at be been being but by ca can could did do does for from had has have he
    her hers him his how i if in into is it its me mine my of on or our ours she should so some than that
    the their theirs them then there these they this those to us was we were what when where which who whom
    whose why will with wo would you your yours
"""
_KOREAN_STOP_WORDS = """
    나 난 내 나는 내가 나의 나를 나한테 저 저는 제 제가 우리 우리는 우리가 저희 그 좀 거 게 것
    뭐 뭐야 뭐지 뭐가 뭐로 뭘 뭐였지 뭐예요 무슨 무엇 무엇인가 무엇인가요 어떤 어느 어떻게 왜 몇
    언제 언제야 언제지 언제인가 어디 어디야 어디에 어디서 어디인가 누구 누가 누구야 누구인가 얼마 얼마야
"""
_STOP_WORDS = frozenset(_ENGLISH_STOP_WORDS.split() + _KOREAN_STOP_WORDS.split())


def words(text: str) -> list[tuple[str, ...]]:
    """The terms of each word that carries meaning."""
    folded = _CONTRACTION.sub("", unicodedata.normalize("NFKC", text).casefold())
    return [
        _cjk_terms(run[0]) if run["cjk"] else _spaced_terms(run[0])
        for run in _RUN.finditer(folded)
        if run[0] not in _STOP_WORDS
    ]


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in word]


def _cjk_terms(run: str) -> tuple[str, ...]:
    # Korean glues particles and endings to a stem, so 결제가 shares a pair with 결제. The first
    # character stands in for a stem of one syllable: 약 and 약이.
    return (run[0], *(run[start : start + 2] for start in range(len(run) - 1)))


@lru_cache(maxsize=50_000)
def _spaced_terms(run: str) -> tuple[str, ...]:
    parts = _JOINT.split(run)
    stems = Stemmer.Stemmer("english", 0).stemWords(parts)  # A stemmer cannot be shared between threads.
    return (run, *stems) if len(parts) > 1 else tuple(stems)
