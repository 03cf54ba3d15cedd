"""Whom a question or a statement is about. To a model, "my cat" and "my dog" are nearly the same words."""

import re
from dataclasses import dataclass

from memory.core.language.patterns import KO_WORD_END, KO_WORD_START, Cue, any_of, normalise, rule
from memory.core.language.terms import content_words, stem
from memory.core.language.topics import meanings_of, senses_of
from memory.core.text import language_of

_BEINGS = frozenset({"#family", "#partner", "#acquaintance", "#pet"})

_FIRST_PERSON = rule(rf"""
    \b (?: i | me | my | mine | myself | the\suser ) \b
  | {KO_WORD_START} (?: [나저] (?:[는도를의]|한테|에게)? | [내제]가? | 난 ) {KO_WORD_END}
""")
# "How do I reset it?" could be asked by anyone, and "who do I live with?" is after someone else.
_IMPERSONAL = Cue("how (?:do|can|should) i, (?:tell|show|give|remind) me, who, whose", "누구, 누가")
_GIVEN = rule(r"\b (?:my|our|the) \s (?= (?P<phrase> \S+ (?:\s\S+)? ) )")
_WHICH_ONE = any_of("new, old, current, main, next, last, first, best, little, big, older, younger, own")
_OWN = rule(rf"(?: \b (?:my|our|the) | 's ) \s (?: {_WHICH_ONE} \s )? (?P<word> [^\s']+ )")
_PAIR = rule(rf"""
    \b (?:my|our|the) \s (?! {_WHICH_ONE} \s ) (?P<english> [a-z]+ \s [a-z]+ )
  | ^ (?: (?:내|제|나|우리|저희) \s )?
    (?P<korean> [가-힣]{{2,10}} (?<![은는을를에서로이가도한던]) \s [가-힣]{{1,12}} )
""")
_PLACED = rule(r"\b (?P<head> [a-z]+ ) \s (?:to|in|with|at|from) \s (?P<which> [A-Z][a-z]+ )")
_CAPITALISED = rule(r"(?<=[a-z,]\s) [A-Z][a-z]+")
_KO_WHICH = rule(r"(?:무슨|어떤|어느) \s \S+")  # The word after it names the kind of answer wanted.
_NAME_ASKED = rule(r"""
    \b (?P<owner> [^\W\d]+ ) ['’]s \b
  | \b (?i: does | did ) \s (?P<doer> [^\W\d]+ ) \s \w
  | \b (?i: is | was | has | are | were | do | have | will | would | can ) \s (?P<named> [A-Z][a-z]+ ) \b
  | \b (?i: is | was ) \s (?P<described> [a-z]+ ) \s (?:allergic|afraid|scared|from|married|born) \b
""")
_NOT_A_NAME = frozenset({"user", "today", "tomorrow", "yesterday", "week", "month", "year", "let", "here"})
_NAME_TOLD = rule(rf"""
    ^ (?P<name> [A-Z][a-z]+ ) (?: \s [A-Z][a-z]+ )?
    (?: ['’]s | \s {
    any_of('''
        lives, moved, works, likes, loves, hates, prefers, drives, plays, speaks, studies, drinks, eats, owns,
        has an?, is (?:an?|[0-9]+|allergic|afraid|scared|from|married|vegan|vegetarian), was born
    ''')
} ) \b
""")
# Korean has no capitals, but given names are two of rather few syllables.
_KO_SYLLABLE = "[민서지현준영수은진우연희호성재하윤예유혜미정경철훈석태동승아린나다소선혁원빈규숙순환찬채]"
_KO_NAME = rule(rf"""
    (?: ^ [김이박최정강조윤장임한오서신권황안송]?? (?P<given> {_KO_SYLLABLE}{{2}} ) 이? [은는이가의네]?
      | {KO_WORD_START} (?P<titled> [가-힣]{{2,3}} ) \s? 씨 [는가의]? ) \s
""")
_SPEAKS_OF_SELF = Cue(
    "i, me, we, us, said, says, told, wants, asked, needs, gave, recommended, suggested",
    rf"""{KO_WORD_START}(?:[나저][는도랑한]|[내제]가|난\s|준\s), [와과] 같이, 랑\s,
    줬, 주신, 주셨, 추천, 래요?$""",
)
_LEADING_WORDS = rule(r"^ (?: (?:my|our|우리|저희|내|제) \s )? (?P<first>\S+) (?: \s (?P<second>[a-z']+) )?")
_IDENTIFIER = re.compile(r"[a-z].*[._-].*\d|[a-z]+\d+\.\d|\d+\.\d+\.\d")


@dataclass(frozen=True, slots=True)
class Subjects:
    """Each word is as `content_words` gives it."""

    asker: bool  # The question is about the one who asks it.
    names: frozenset[str]
    things: frozenset[str]  # What it takes as known: "ring" and "size" in "What is my ring size?".
    beings: frozenset[str]  # Every word for a relative, a friend or a pet.
    owned: frozenset[str]  # What is plainly its subject: "my son", but not "as a child".
    pairs: frozenset[tuple[str, str]]  # See `noun_pairs`.
    identifiers: frozenset[str]  # Error codes and versions, for which nearly the same is something else.


def subjects_asked(question: str) -> Subjects:
    line, words = normalise(question), content_words(question)
    beings = frozenset(filter(is_being, words))
    if language_of(question) == "ko":  # It has no articles, and puts its topic first.
        things = content_words(_KO_WHICH.split(line)[0])[:1]
        owned = [*things, *beings] if beings.isdisjoint(things) else things
    else:
        things = [word for match in _GIVEN.finditer(line) for word in content_words(match["phrase"])]
        things += content_words(" ".join(_CAPITALISED.findall(question)))
        owned = owned_things(question)
    return Subjects(
        asker=is_first_person(question) and not _IMPERSONAL.found_in(line),
        names=_names(_NAME_ASKED, question) | _names(_KO_NAME, question),
        things=frozenset(things),
        beings=beings,
        owned=frozenset(owned),
        pairs=noun_pairs(question),
        identifiers=frozenset(word for word in words if _IDENTIFIER.match(word[:80])),
    )


def other_subject(statement: str) -> str | None:
    """The word for whom a statement is about, if that is not its speaker: "My sister lives in Busan"."""
    line = normalise(statement)
    opening = _LEADING_WORDS.match(line)
    if opening is None or _SPEAKS_OF_SELF.found_in(line):
        return None
    second = opening["second"] if line.startswith(("my ", "our ")) else None  # "My little sister"
    beings = filter(is_being, content_words(f"{opening['first']} {second or ''}"))
    names = _names(_NAME_TOLD, statement) | _names(_KO_NAME, statement[: len(opening[0]) + 4])
    return next(beings, min(names, default=None))


def owned_things(text: str) -> list[str]:
    """What is said to be someone's: both the sister and the dog in "my little sister's dog"."""
    return content_words(" ".join(_OWN.findall(normalise(text))))


def noun_pairs(text: str) -> frozenset[tuple[str, str]]:
    """Which one, and of what: "the staging database", "my flight to Oslo", "부산 출장"."""
    phrases = [match["english"] or match["korean"] for match in _PAIR.finditer(normalise(text))]
    phrases += [f"{match['which']} {match['head']}" for match in _PLACED.finditer(text)]
    return frozenset((pair[0], pair[1]) for pair in map(content_words, phrases) if len(pair) == 2)


def is_first_person(text: str) -> bool:
    return _FIRST_PERSON.search(normalise(text)) is not None


def is_being(word: str) -> bool:
    return not _BEINGS.isdisjoint(meanings_of(word))


def _names(pattern: re.Pattern[str], text: str) -> frozenset[str]:
    found = (word for match in pattern.finditer(text) for word in content_words(match[match.lastindex or 0]))
    return frozenset(word for word in found if not senses_of(word) and stem(word) not in _NOT_A_NAME)
