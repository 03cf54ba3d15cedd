"""The signs in two statements that the later one gives a new value for what the earlier one said."""

import re
from dataclasses import dataclass
from typing import Self

from memory.core.language.dates import names_a_time
from memory.core.language.patterns import Cue, normalise, rule
from memory.core.language.terms import content_words, stem, terms
from memory.core.record import MemoryRecord
from memory.understanding.markers import ADDING, CHANGING

# What a sentence is about: "my X", "the X", "Dana lives", or a Korean noun with its case or topic particle.
_SUBJECT = rule(r"""
    \b (?i: my | our | the | mein\w? | mi | mon | ma ) \s (?:new\s|old\s)? (?P<owned> [^\s,.]+ )
  | ^ (?! (?:I|We|My|Our|The|It|Ich|Me|Use)\b ) (?P<named> [A-Z][a-z]+ ) (?= 's | \s [a-z]+(?:s|ed) \b )
  | ^ (?: (?:내|제|우리|저희|나는|난|이제|요즘은) \s )* (?P<topic> [가-힣]{1,10}? ) [은는이가을를] \s
""")
_DENYING = Cue("not, cannot, never", r"(?<!\S)[안못]\s, 않")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")

_SAME_THING = 0.4  # A cosine. Without a question, only what is worded as a change of the same thing counts.
_LONGEST = 40  # Tokens. Replacing a longer text would lose whatever else it says.


@dataclass(frozen=True, slots=True, kw_only=True)
class Signs:
    overlap: float  # The share of the shorter one's words that both have.
    only_numbers_differ: bool
    changing: bool  # "Now", "moved", "no longer".
    adding: bool  # "Also", "too".
    other_subject: bool  # It names what it is about, and nothing before did.
    other_value: bool  # Each has a number or a date of its own, or one denies what the other says.

    @classmethod
    def of(cls, earlier: str, later: str, question: str = "") -> Self:
        old, new = normalise(earlier), normalise(later)
        subjects = subjects_of(later)
        known = set(map(stem, content_words(f"{earlier} {question}")))
        numbers = set(_NUMBER.findall(old)), set(_NUMBER.findall(new))
        told = [set(terms(_NUMBER.sub(" ", text))) for text in (earlier, later)]
        return cls(
            overlap=len(told[0] & told[1]) / max(min(map(len, told)), 1),
            only_numbers_differ=told[0] == told[1] and numbers[0] != numbers[1],
            changing=CHANGING.found_in(new),
            adding=ADDING.found_in(new),
            other_subject=bool(subjects) and known.isdisjoint(subjects | _bare(known, subjects)),
            other_value=_DENYING.found_in(old) != _DENYING.found_in(new)
            or (numbers[0] != numbers[1] if all(numbers) else names_a_time(old) and names_a_time(new)),
        )


def subjects_of(text: str) -> set[str]:
    found = (match[match.lastgroup or 0] for match in _SUBJECT.finditer(text))
    return {stem(word) for subject in found for word in content_words(subject)}


def _bare(known: set[str], subjects: set[str]) -> set[str]:
    """A Korean noun of one syllable keeps its particle through stemming."""
    return {word for word in known if not word.isascii() and word[:-1] in subjects}


def says_it_changed(memory: MemoryRecord) -> bool:
    return memory.tokens <= _LONGEST and CHANGING.found_in(normalise(memory.text))


def reads_as_update(earlier: MemoryRecord, later: MemoryRecord, cosine: float) -> bool:
    """For when no question says what the two are about. It only proposes, and errs towards silence."""
    if cosine < _SAME_THING or max(earlier.tokens, later.tokens) > _LONGEST:
        return False
    signs = Signs.of(earlier.text, later.text)
    return signs.changing and not (signs.adding or signs.other_subject)
