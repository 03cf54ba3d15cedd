"""What the rules are written with: one spelling of a text, and word lists that become patterns.

Rules stay linear by reading normalised text, where a gap is one space, and by bounding every repeat
that could start again at the next character.
"""

import re
from functools import lru_cache

_FIRST_SYLLABLE = ord("가")
_SYLLABLES = 11_172
_FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"

_QUOTES = str.maketrans("’‘“”？！。，", "''\"\"?!.,")
_LIST_SEPARATOR = re.compile(r",\s+")
_HANGUL = re.compile("[가-힣]")
_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")

_SPELLINGS = {"can't": "can not", "cant": "can not", "cannot": "can not", "won't": "will not", "im": "i am"}
_SPELLINGS |= {"let's": "let us", "lets": "let us", "ive": "i have", "gonna": "going to", "u": "you"}
_SPELLINGS |= {
    "ur": "your",
    "pls": "please",
    "tmrw": "tomorrow",
    "favorite": "favourite",
    "fave": "favourite",
}
_ENDINGS = {"nt": "not", "s": "is", "m": "am", "ve": "have", "re": "are", "ll": "will", "d": "would"}
_CONTRACTION = re.compile(
    r"(do|does|did|is|are|was|were|has|have|had|should|would|could)(n'?t)"
    r"|(what|where|when|who|how|that|there|here|he|she|it|name(?='))('?s)"
    r"|([a-z]+)('(?:m|ve|re|ll|d))"
)


@lru_cache(maxsize=128)  # Several rules read each text of a recall.
def normalise(text: str) -> str:
    """Lower case, single spaces, and contractions spelled out, so that a rule needs one spelling."""
    return _WORD.sub(_spelled_out, " ".join(text.translate(_QUOTES).lower().split()))


def _spelled_out(word: re.Match[str]) -> str:
    if short := _CONTRACTION.fullmatch(word[0]):
        start, ending = filter(None, short.groups())
        return start + " " + _ENDINGS[ending.replace("'", "")]
    return _SPELLINGS.get(word[0], word[0])


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def any_of(listing: str) -> str:
    """A group that matches any entry of a comma-separated list, trying longer entries first.

    An entry is itself a pattern. In a Korean one spaces are optional, as it is when people type.
    """
    entries = sorted(_LIST_SEPARATOR.split(listing.strip().rstrip(",")), key=len, reverse=True)
    spaced = (entry.replace(" ", r"\s?" if _HANGUL.search(entry) else r"\s") for entry in entries)
    return f"(?:{'|'.join(spaced)})"


def rule(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


def _syllables_ending_in(final: str, *, but: str = "") -> str:
    """A character class of the Hangul syllables with this final consonant, which is where tense lives."""
    codes = range(_FIRST_SYLLABLE + _FINALS.index(final), _FIRST_SYLLABLE + _SYLLABLES, len(_FINALS))
    return f"[{''.join(chr(code) for code in codes if chr(code) not in but)}]"


class Cue:
    """Phrases that signal one thing. English ones match whole words; Korean ones take any ending."""

    def __init__(self, english: str, korean: str) -> None:
        # ASCII word edges, so that "deadline은" holds "deadline".
        self._english = re.compile(rf"\b{any_of(english)}(?![a-z0-9])", re.ASCII)
        self._korean = re.compile(any_of(korean))

    def found_in(self, normalised: str) -> bool:
        if self._english.search(normalised):
            return True
        return not normalised.isascii() and self._korean.search(normalised) is not None

    def removed_from(self, normalised: str) -> str:
        return self._korean.sub(" ", self._english.sub(" ", normalised))


KO_PAST = _syllables_ending_in("ㅆ", but="있겠")
KO_WILL = _syllables_ending_in("ㄹ")
KO_WORD_START = "(?<![가-힣])"
KO_WORD_END = "(?![가-힣])"

EN_AUXILIARY = any_of(
    "am, is, are, was, were, do, does, did, have, has, had, can, could, will, would, shall, should"
)
EN_PAST = any_of("""
    [a-z]{2,20}(?<!e)ed, agreed, was, were, had, did, went, came, got, saw, met, took, made, gave, bought,
    sold, ran, left, began, ate, drank, wrote, spoke, told, said, found, lost, won, paid, sent, flew, drove,
    broke, fell, felt, built, spent, became, quit, born, heard, slept, swam, taught, threw, caught, brought
""")
