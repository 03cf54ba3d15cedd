"""What a text claims, apart from how it is worded. In doubt two claims differ, which costs only a row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from memory.core.language import claim_words as lexicon
from memory.core.language.claim_words import LIKE, NOT
from memory.core.language.entities import entities
from memory.core.language.patterns import normalise, rule
from memory.core.language.terms import stem

_TOKEN = rule(rf"""
    {NOT} | {LIKE} | [,;] | [<>=%$€£₩]
  | (?P<number> (?<!\w)[-v]?\d+ (?:[.,:/-]\d+)* ) (?: st | nd | rd | th | \s?(?P<half>[ap]m)\b )?
  | [가-힣]+ | [^\W가-힣]+ (?:[./@-][^\W가-힣]+)* [+\#]* [+-]?
""")
_DISLIKE = re.compile(rf"{NOT}(?: a| really)* {LIKE}")
_ENDS_A_SETTING = frozenset((",", ";", "and", "so", "is", "are", LIKE))
_VERSION = re.compile(r"v\d")
_POSSESSIVE = re.compile(r"'s\b")
_KO_ENDING = re.compile(r"(?<=..)(?:보다는?|파야|파예요|파입니다)$")
_KO_DIRECTION = re.compile(r"(?:부터|까지|한테서|에게서|한테|에게|만)$")


class Role(Enum):
    CONTENT = auto()
    DETAIL = auto()  # Where or when. It may be left out, but not exchanged.
    MANNER = auto()  # Likewise: the drinking in a taste for coffee.
    MARKER = auto()  # A name, a negation or a qualifier.
    VALUE = auto()  # A number or a date.
    CHANGE = auto()  # Says that a value is new.


@dataclass(frozen=True, slots=True)
class Claim:
    words: tuple[tuple[str, Role], ...]
    names: frozenset[str]
    is_taste: bool
    compares: bool
    has_free_order: bool  # Black coffee is coffee, black. But who owes whom lies in the order.
    tense: tuple[bool, bool]  # Whether it tells of the past, and of the future.
    is_relative: bool  # It says "today" or the like, so it depends on when it was said.

    def of(self, *roles: Role) -> tuple[str, ...]:
        return tuple(word for word, role in self.words if role in roles)

    @property
    def all(self) -> tuple[str, ...]:
        return tuple(word for word, _ in self.words)

    @property
    def negations(self) -> int:
        return self.all.count(NOT)


@lru_cache(maxsize=4096)
def claim_of(text: str, *, is_preference: bool = False) -> Claim:
    plain = normalise(text)
    marked = _POSSESSIVE.sub("", plain)
    for idiom, meaning in lexicon.IDIOMS:
        marked = idiom.sub(meaning, marked)
    is_taste, compares = is_preference or LIKE in marked, lexicon.CONTRAST.search(plain) is not None
    has_roles = lexicon.ROLES.search(plain) is not None
    if has_roles:
        marked = marked.replace(LIKE, f"{LIKE} liking")  # As a word, it keeps the liker from the liked.
    names = _names(text, plain)
    words = tuple(_words(marked, names, is_taste=is_taste))
    # With a second negation, or a clause before it, it matters what a "not" stands next to.
    is_plain = NOT not in marked or (marked.count(NOT) == 1 and _DISLIKE.search(marked) and "," not in marked)
    has_others = any(role in (Role.MARKER, Role.VALUE) and word != NOT for word, role in words)
    opening = lexicon.OPENING_NAME.match(text)
    return Claim(
        words=words,
        names=names | {_root(opening["name"].lower())} & {word for word, _ in words} if opening else names,
        is_taste=is_taste,
        compares=compares,
        has_free_order=bool(is_taste and is_plain) and not (compares or has_others or has_roles),
        tense=(lexicon.PAST.search(marked) is not None, lexicon.FUTURE.search(plain) is not None),
        is_relative=any(word in lexicon.RELATIVE_TIME for word, _ in words) or " this " in f" {plain}",
    )


def restates(one: Claim, other: Claim) -> bool:
    """Whether both make one claim, if perhaps with more detail in one of them."""
    return (
        _stance(one) == _stance(other)
        and one.tense == other.tense
        and _agree(one, other, (Role.CONTENT, Role.DETAIL, Role.MARKER, Role.VALUE, Role.CHANGE))
    )


def revalues(one: Claim, other: Claim) -> bool:
    """Whether they make one claim, but for a number or a date."""
    values = set(one.of(Role.VALUE)), set(other.of(Role.VALUE))
    # Two runs, or two payments, are both true. A meeting that "was moved" is not.
    are_events = one.tense[0] and other.tense[0] and not (one.of(Role.CHANGE) or other.of(Role.CHANGE))
    return (
        bool(values[0] - values[1] and values[1] - values[0])
        and not are_events
        and _stance(one) == _stance(other)
        and _agree(one, other, (Role.CONTENT, Role.DETAIL, Role.MARKER))
    )


def plainly_differ(one: Claim, other: Claim) -> bool:
    """Whether they are about different people or things, whatever a model might make of them."""
    first, second = set(one.all), set(other.all)
    if one.names - second and other.names - first:
        return True
    # One sentence with one thing exchanged: "allergic to peanuts", "allergic to shellfish".
    return len(first - second) == len(second - first) == 1


def _stance(claim: Claim) -> tuple[bool, bool, int]:
    return claim.is_taste, claim.compares, claim.negations


def _agree(one: Claim, other: Claim, roles: tuple[Role, ...]) -> bool:
    brief, full = sorted((one, other), key=lambda claim: len(set(claim.of(*roles))))
    said, fuller = brief.of(*roles), full.of(*roles)
    added = set(fuller) - set(said)
    if not set(said) <= set(fuller) or not added <= set(full.of(Role.DETAIL)):
        return False
    if not (brief.of(Role.CONTENT) if added else set(said) - {NOT}):
        return False  # "I love it" could be about anything.
    if one.of(Role.MANNER) and other.of(Role.MANNER) and one.of(Role.MANNER) != other.of(Role.MANNER):
        return False
    in_order = said == tuple(word for word in fuller if word not in added)
    return in_order or (one.has_free_order and other.has_free_order)


def _names(text: str, plain: str) -> frozenset[str]:
    found = [word for name in entities(text) for word in name.lower().split()]
    numbers = {match["english"] or match["korean"] for match in lexicon.NUMBERED_THING.finditer(plain)}
    return frozenset(
        {_root(word) for word in found if word not in lexicon.FILLER and not _VERSION.match(word)} | numbers
    )


def _words(marked: str, names: frozenset[str], *, is_taste: bool) -> Iterator[tuple[str, Role]]:
    tokens = list(_TOKEN.finditer(marked))
    in_setting = False
    for position, token in enumerate(tokens):
        word = token[0]
        if number := token["number"]:
            number = number.replace(",", "") + (token["half"] or "")
            yield number, Role.MARKER if number in names else Role.VALUE
        elif word in lexicon.SETTING:
            in_setting = True
            if not is_taste:  # In the drawer is not on it, but a taste on flights is one for flights.
                yield word, Role.DETAIL
        elif word in _ENDS_A_SETTING:
            in_setting = False
        elif word not in lexicon.FILLER and not _is_empty(word, is_taste=is_taste):
            following = tokens[position + 1][0] if position + 1 < len(tokens) else ""
            is_detail = in_setting or _is_korean_setting(word, following)
            yield from _meaning(word, names, is_detail=is_detail, is_taste=is_taste)


def _is_empty(word: str, *, is_taste: bool) -> bool:
    return word in ("때", "때는") or (is_taste and (word in lexicon.CHOOSING or word in lexicon.COMPARING))


def _is_korean_setting(word: str, following: str) -> bool:
    return lexicon.KO_SETTING.search(word) is not None or following in ("때", "때는")


def _meaning(
    word: str, names: frozenset[str], *, is_detail: bool, is_taste: bool
) -> Iterator[tuple[str, Role]]:
    root = _root(word)
    if word in lexicon.NUMBERS:
        yield lexicon.NUMBERS[word], Role.VALUE
    elif word in lexicon.CALENDAR | lexicon.RELATIVE_TIME:
        yield word, Role.VALUE
    elif root in lexicon.CALENDAR | lexicon.RELATIVE_TIME:
        yield root, Role.VALUE
    elif word == NOT or word in lexicon.QUALIFIERS:
        yield word, Role.MARKER
    elif root in names:
        yield root, Role.MARKER
    elif lexicon.CHANGE.fullmatch(word):
        yield root, Role.CHANGE
    elif is_taste and word in lexicon.CONSUMING:
        yield lexicon.CONSUMING[word], Role.MANNER
    else:
        is_optional = is_detail and lexicon.TIME_OF_DAY.isdisjoint((root, word.removesuffix("s")))
        yield root, Role.DETAIL if is_optional else Role.CONTENT
    if direction := _KO_DIRECTION.search(word.removeprefix(root)):  # Korean's "from", "to" and "only".
        yield direction[0], Role.MARKER


def _root(word: str) -> str:
    root = stem(lexicon.SYNONYMS.get(word) or _KO_ENDING.sub("", word))
    return stem(lexicon.SYNONYMS[root]) if root in lexicon.SYNONYMS else root
