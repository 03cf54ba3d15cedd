"""Whether evidence says what a sentence claims. When in doubt it does not, which costs only a flag."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from memory.core.days import day_said
from memory.core.language.terms import terms, words
from memory.core.text import MONTHS, language_of
from memory.core.trace import Evidence

Similarity = Callable[[str, str], float]
Word = tuple[str, ...]

_WORDS_IN_COMMON = 0.7  # Above two in three, so that a short claim cannot swap one word.
_SAME_MEANING = 0.6

_NUMBER = re.compile(r"\d+(?:[,.]\d+)*")
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<![A-Za-z])[A-Z][A-Za-z]++(?<!ly)|(?<=[a-z] )[A-Z][a-z]+")
# Korean has no capitals, but what a sentence asserts stands before the copula or a place's particle.
_KOREAN_VALUE = re.compile(r"([가-힣]+?)(?:이에요|예요|입니다|이야|이?라고|에서?)(?![가-힣])")
_CLAUSE_END = re.compile(r"[,;:.!?](?:\s|$)|\n| (?:but|and|because|so|since) |(?<=지만) |(?<=는데) ")
_NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|(?:hate|dislike)[sd]?)\b|n['’]t\b|\b[안못] |않|없|아니|싫",
    re.IGNORECASE,
)
# How a reply reports and addresses, which says nothing about the world.
_FRAMING = re.compile(
    r"""(?ix)
    \b (?: said | says? | told | mention(?:ed|s)? | noted | stated | according | based | memory | memories
         | notes? | records? | evidence | remember | recall | yes | no | not | never | also | now
         | currently | still | earlier | previously | before | however | used | name[ds]? | called | because
         | since ) (?:['’]s)? \b
  | \b (?: 당신 | 사용자 | 회원님 | 고객님 | 말씀 | 말했 | 기억 | 기록 | 따르면 | 현재 | 지금 | 이전 | 예전
         | 이름 | 계[세십시] | 하[셨세십] | 했 | 합니다 | 해요 | 있 | 않 ) [가-힣]*
  | \b (?: 네 | 아니요 | 안 | 못 ) \b
    """
)
_KOREAN_ENDINGS = "고아어요세시십셨습신는은을를이가에도지다며예입의"


def supports(cited: Sequence[Evidence], claim: str, similarity: Similarity) -> bool:
    """The word check, which cannot tell who did what to whom."""
    said, known = _in_one_spelling("\n".join(item.text for item in cited)), _known(cited)
    claim = _in_one_spelling(undated(claim, cited))
    if not _numbers(claim) <= _numbers(known):
        return False
    if language_of(claim) != language_of(said):
        # Words cannot be compared across languages. Within one, an embedding would pass a swapped name.
        return _is_negated(claim) == _is_negated(said) and similarity(claim, said) >= _SAME_MEANING
    content = _FRAMING.sub(" ", claim)
    return (
        all(_found(_names(content), known))
        and _share_found(content, known) >= _WORDS_IN_COMMON
        and all(_agrees(clause, said) for clause in _CLAUSE_END.split(claim))
    )


def adds_no_value(cited: Sequence[Evidence], claim: str) -> bool:
    """Whether each of the claim's numbers and names is somewhere in the evidence."""
    claim, known = _in_one_spelling(undated(claim, cited)), _known(cited)
    return _numbers(claim) <= _numbers(known) and all(_found(_names(_FRAMING.sub(" ", claim)), known))


def bears_on(item: Evidence, claim: str) -> bool:
    """Whether this item has any part in the claim, and was not just cited beside one that has."""
    return language_of(claim) != language_of(item.text) or any(_found(_FRAMING.sub(" ", claim), item.text))


def give_one_answer(first: str, second: str, question: str) -> bool:
    """Whether what one adds to the question is also in the other, which may say more."""
    first, second = _in_one_spelling(first), _in_one_spelling(second)
    return _is_negated(first) == _is_negated(second) and (
        _is_said_in(second, first, question) or _is_said_in(first, second, question)
    )


def _is_said_in(other: str, claim: str, question: str) -> bool:
    content = _FRAMING.sub(" ", claim)
    pairs = zip(_found(content, question), _found(content, other), strict=True)
    added = [repeated for asked, repeated in pairs if not asked]
    known = f"{other}\n{question}"
    return (
        _numbers(claim) <= _numbers(known)
        and all(_found(_names(content), known))
        and sum(added) >= _WORDS_IN_COMMON * len(added)
    )


def _names(content: str) -> str:
    return " ".join((*_CAPITALISED.findall(content), *_KOREAN_VALUE.findall(content)))


def _known(cited: Sequence[Evidence]) -> str:
    return _in_one_spelling("\n".join(text for item in cited for text in (item.text, *details(item))))


def details(evidence: Evidence) -> Iterator[str]:
    """What the prompt gave beside the quote, which a sentence may fairly repeat."""
    memory, source = evidence.memory, evidence.memory.source
    return filter(None, (source.speaker, source.title, source.section, memory.context, memory.rationale))


def undated(claim: str, cited: Sequence[Evidence]) -> str:
    """A claim may say when it was said. The date's numbers must not vouch for any others."""
    for day in (day_said(quote.occurred_at) for item in cited for quote in item.quotes_in_context):
        month = rf"{MONTHS[day.month - 1][:3]}[a-z]*\.?"
        nth = rf"0?{day.day}(?:st|nd|rd|th)?"
        forms = (
            f"{day:%Y-%m-%d}",
            rf"(?:{nth} (?:of )?{month}|{month} {nth})(?:,? {day.year})?",
            rf"(?:{month}|in) {day.year}",
            rf"(?:{day.year}년 )?{day.month}월 {day.day}일[가-힣]*",
        )
        claim = re.sub(rf"\b(?:{'|'.join(forms)})\b", " ", claim)
    return claim


def _in_one_spelling(text: str) -> str:
    text = text.replace("cannot", "can't")
    return _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS.index(word[0].casefold()) + 2), text)


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "").lstrip("0") for number in _NUMBER.findall(text)}


def _is_negated(text: str) -> bool:
    return _NEGATION.search(text) is not None


def _agrees(clause: str, said: str) -> bool:
    """Whether a clause is affirmed or denied as the evidence has it."""
    content = _FRAMING.sub(" ", clause)
    parts = _CLAUSE_END.split(said)
    if not _is_negated(clause):
        # "I live in Porto, not Lisbon" has Lisbon only to deny it.
        affirmed = "\n".join(part for part in parts if not _is_negated(part))
        return _found(content, affirmed) == _found(content, said)
    likeness = {part: _share_found(content, part) for part in parts}
    best = max(likeness.values())
    return best == 0 or any(_is_negated(part) for part, share in likeness.items() if share == best)


def _share_found(claim: str, known: str) -> float:
    found = _found(claim, known)
    return sum(found) / len(found) if found else 0.0


def _found(claim: str, known: str) -> list[bool]:
    """For each word of the claim, whether the known text has it."""
    stems = {*terms(known), *map(_stem, words(known))}
    return [_stem(word) in stems for word in words(claim)]


def _stem(word: Word) -> str:
    """A Korean word changes its ending between speakers, so its opening must match: 살아, 산다, 사세요."""
    if len(word) == 1 or language_of(word[0]) != "ko":
        return word[0]
    opening = word[1]
    return unicodedata.normalize("NFD", opening[0])[:2] if opening[1] in _KOREAN_ENDINGS else opening
