"""The signs in two statements that the later one gives a new value for what the earlier one said."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple, Self

from memory.core.language.patterns import Cue, normalise, rule
from memory.core.language.terms import content_words, stem, terms_of
from memory.core.record import MemoryRecord, SourceType
from memory.understanding.cues import FIRST_PERSON
from memory.understanding.markers import ADDING, CHANGING

# What a sentence is about: "my X", "the X", "Dana lives", or a Korean noun with its case or topic particle.
_SUBJECT = rule(r"""
    \b (?i: my | our | the | mein\w? | mi | mon | ma ) \s (?:new\s|old\s)? (?P<owned> [^\s,.]+ )
  | ^ (?! (?:I|We|My|Our|The|It|Ich|Me|Use)\b ) (?P<named> [A-Z][a-z]+ ) (?= 's | \s [a-z]+(?:s|ed) \b )
  | ^ (?: (?:내|제|우리|저희|나는|난|이제|요즘은) \s )* (?P<topic> [가-힣]{1,10}? ) [은는이가을를] \s
""")
_DENYING = Cue("not, cannot, never", r"(?<!\S)[안못]\s, 않")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")

_SAME_THING = 0.4  # A cosine. The two also need a speaker or some words in common.
_SHARED_WORDS = 0.3
_LONGEST = 40  # Tokens. Replacing a longer text would lose whatever else it says.


class _Wording(NamedTuple):
    stems: set[str]
    terms: set[str]
    numbers: set[str]
    subjects: set[str]
    denies: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Signs:
    overlap: float  # The share of the shorter one's words that both have.
    only_numbers_differ: bool
    changing: bool  # "Now", "moved", "no longer".
    adding: bool  # "Also", "too".
    other_subject: bool  # It names what it is about, and nothing before did.
    other_value: bool  # Each has a number of its own, or one denies what the other says.

    @classmethod
    def of(cls, earlier: str, later: str, question: str = "") -> Self:
        old, new = _read(earlier), _read(later)
        known = old.stems | _read(question).stems
        return cls(
            overlap=len(old.terms & new.terms) / max(min(len(old.terms), len(new.terms)), 1),
            only_numbers_differ=old.terms == new.terms and old.numbers != new.numbers,
            changing=CHANGING.found_in(normalise(later)) and not _is_the_topic(later, question),
            adding=ADDING.found_in(normalise(later)),
            other_subject=bool(new.subjects) and known.isdisjoint(new.subjects | _bare(known, new.subjects)),
            other_value=old.denies != new.denies or _have_rival_numbers(old.numbers, new.numbers),
        )


@lru_cache(maxsize=32)  # One statement is compared with a dozen.
def _read(text: str) -> _Wording:
    words = content_words(_NUMBER.sub(" ", text))
    subjects = content_words(" ".join(match[match.lastgroup or 0] for match in _SUBJECT.finditer(text)))
    told = {term for word in words for term in terms_of(word)}
    denies = _DENYING.found_in(normalise(text))
    return _Wording(set(map(stem, words)), told, set(_NUMBER.findall(text)), set(map(stem, subjects)), denies)


def _have_rival_numbers(old: set[str], new: set[str]) -> bool:
    """A new value has the form and about the length of the old: a time of day is no rival to a price."""
    return old != new and any(
        was_time == is_time and abs(had - has) <= 1
        for (was_time, had), (is_time, has) in product(_forms(old), _forms(new))
    )


def _forms(numbers: set[str]) -> set[tuple[bool, int]]:
    """Whether each is a time, and its count of digits. A long text has many numbers but few forms."""
    return {(":" in number, sum(map(str.isdigit, number))) for number in numbers}


def _is_the_topic(later: str, question: str) -> bool:
    """In "Who sold the boiler?", "sold" tells of no change."""
    asked = _read(question).stems
    return not CHANGING.found_in(
        " ".join(word for word in normalise(later).split() if stem(word) not in asked)
    )


def _bare(known: set[str], subjects: set[str]) -> set[str]:
    """A Korean noun of one syllable keeps its particle through stemming."""
    return {word for word in known if not word.isascii() and word[:-1] in subjects}


def says_it_changed(memory: MemoryRecord) -> bool:
    return memory.tokens <= _LONGEST and CHANGING.found_in(normalise(memory.text))


def reads_as_update(earlier: MemoryRecord, later: MemoryRecord, cosine: float | None) -> bool:
    """For when no question says what the two are about. It only proposes, and errs towards silence."""
    both = earlier, later
    if any(memory.tokens > _LONGEST or memory.source.type is not SourceType.CHAT for memory in both):
        return False
    own = all(FIRST_PERSON.found_in(normalise(memory.text)) for memory in both)
    signs = Signs.of(earlier.text, later.text, "" if own else "new")  # Only "my new job" implies an old one.
    alike = signs.overlap >= _SHARED_WORDS
    is_close = own and alike if cosine is None else cosine >= _SAME_THING and (alike or own)
    return is_close and signs.changing and not (signs.adding or signs.other_subject)
