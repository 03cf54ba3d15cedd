"""Facts that change: what a speaker says of themselves, in a shape that two texts can be compared by."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from memory.core.language import cues
from memory.core.language.attribute_forms import (
    DISLIKES,
    FAVOURITE,
    LIKES,
    NAMED,
    QUESTION_FORMS,
    STATEMENT_FORMS,
)
from memory.core.language.attribute_names import DATES, NUMERIC, PLACES, attribute_key, in_english
from memory.core.language.dates import names_a_time
from memory.core.language.patterns import any_of, normalise, rule, words_of
from memory.core.language.small_talk import gist
from memory.core.language.speech import split_message
from memory.core.text import sentences

_CLAUSE_BREAK = rule(r"""
    [,;] \s | \s (?:and|but|so|because) \s (?= (?:i|we|my|our|now|live|work|love|hate) \s )
  | (?: (?<=살고) | (?<=이고) | (?<=인데) | (?<=는데) | (?<=아하고) ) \s (?!있|싶)
""")
_WRAPPER = rule(r"""
    ^ (?: (?:(?:can|could)\syou\s)? (?:please\s)? (?:remember|note|keep\sin\smind) (?:\sthat|:)?
        | now | these\sdays | (?:last|this)\s(?:week|month|year) | yesterday | today | from\snow\son
        | 기억해\s?줘:? ) \s
  | \s 기억해\s?(?:줘|주세요) $
""")
_INTRODUCTION = rule(r"""
    \b [Ii] (?: ['’]?m | \sam ) \s (?P<name> [A-Z][a-z]+ (?:\s[A-Z][a-z]+)? ) (?= $ | [,.!] | \sand\b )
  | (?i: ^ (?:hi|hey|hello) \W{1,3} (?:i['’]?m|i\sam) \s (?P<greeter> [a-z]+ ) (?= $ | [,.!] ) )
  | ^ 안녕(?:하세요)? \W{1,3} (?:저는|나는|난|전|나)? \s?
    (?P<korean> [가-힣]{2,3}? ) (?:입니다|이에요|예요|이야|야)
""")
_AFTERTHOUGHT = rule(rf"""
    \s {
    any_of('''
        last, this, next, since, for, with, because, but, when, now, nowadays, these days, anymore, any more,
        yesterday, today, recently, again, too, so much, very much, a lot, at all, at, as, near, which, where,
        (?:a|an|two|three|a few|[0-9]+) [a-z]+ ago, (?:in|on) (?:[0-9]+|[a-z]{3,6}day), from now on,
        right now,
        in (?:january|february|march|april|may|june|july|august|september|october|november|december)
    ''')
} \b .*
""")
_LEAD_IN = rule(r"^ (?: (?:an?|the|in|on|at|called|named|about|around|listening\sto) \s ){1,2}")
_DWELLING = rule(r"^ (?:an?|the|my) \s (?:\S+\s){1,3}? in \s")
# "My manager is great" and "my car is in the shop" say how a thing is, not which it is.
_CONDITION = rule(rf"""
    (?: [a-z]{{3,20}} (?:ing|ed|ful|ous|ive|able) | {
    any_of('''
        not, so, very, too, really, pretty, quite, super, always, never, still, just, kind of, a bit, such,
        in, on, at, out, off, up, down, away, back, here, there, over, full, dead, broken, old, new, big,
        small, good, great, bad, nice, fine, ok, cool, awesome, terrible, awful, sick, busy, late, slow, fast,
        hard, easy, tight, high, low, long, short, close, far, soon, mean, strict, dirty, cold, hot, fun,
        crazy, happy, sad, angry, hungry, tired, red, blue, black, white, silver,
        an? (?:mess|jerk|nightmare|pain|joke|lot), it, that, this, you, your, him, her, he, she, them, how,
        what, when, who, going, home, sorry, ready
    ''')
} ) \b
  | {
    any_of("너무, 정말, 진짜, 좀, 잘, 안, 못, 혼자, 같이, 그거, 이거, 거기, 고장, 최고, 별로, 비밀, 문제")
} \b
""")
_NOT_A_HOME = rule(r"""
    (?: an? | my | our | another | fear ) \b
  | (?: aws | gcp | azure | \w*(?:sql|db|script) | postgres | kubernetes ) \b   # Teams move too.
  | .{0,20} (?: 랑 | 하고 | 아파트 | 원룸 | 게 | 히 ) $
""")
_KO_RELATIVE = rule(
    any_of("엄마, 아빠, 부모님, .?동생, 언니, 누나, 오빠, 형, 친구, 아내, 남편, 아들, 딸") + r"\s"
)
_ONE_OF_MANY = rule(
    any_of("friend, sister, brother, kid, colleague, old, other, 친구, .?동생, 동료, 예전") + r"\s"
)
_NOT_A_NAME = rule(r"(?: ish | ese | [ci]an | korean | german | french | dutch | vegan | 학생 | 개발자 ) $")
_POINTERS = frozenset(
    {"it", "that", "this", "you", "your", "him", "her", "them", "how", "when", "그거", "이거"}
)
_NAMING = rule(r"^ (?:called|named) \s")

# Consonants that English and Korean spellings of one name share, in groups that sound alike.
_SOUNDS = {
    letter: group[0]
    for group in ("kgcqᄀᄁᄏᆨ", "tdᄃᄄᄐ", "pbfvᄇᄈᄑᆸ", "sjzxᄉᄊᄌᄍᄎ", "lrᄅᆯ", "mᄆᆷ", "nᄂᆫᆼ")
    for letter in group
}


def stated_attributes(text: str) -> dict[str, str]:
    """What the speaker says is true of them now, such as `{"home": "porto", "likes:jazz": "no"}`."""
    stated: dict[str, str] = {}
    for statement in split_message(text).statements:
        for sentence in sentences(statement):
            stated.update(_introduced(sentence))
            for clause in _CLAUSE_BREAK.split(gist(normalise(sentence))):
                stated.update(_stated_in(_WRAPPER.sub("", gist(clause))))
    return stated


def contradicts(a: str, b: str) -> bool:
    """Whether the two texts give one attribute different values."""
    first, second = stated_attributes(a), stated_attributes(b)
    return any(_differ(key, first[key], second[key]) for key in first.keys() & second.keys())


def asked_attributes(question: str) -> set[str]:
    """The attributes of the asker that a question is after, by the keys of `stated_attributes`."""
    lines = [gist(normalise(sentence)) for sentence in sentences(question)]
    return {
        _key(key, match) for line in lines for key, form in QUESTION_FORMS if (match := form.search(line))
    }


def _introduced(sentence: str) -> Iterator[tuple[str, str]]:
    if match := _INTRODUCTION.search(sentence):
        name = (match["name"] or match["greeter"] or match["korean"]).lower()
        if not _CONDITION.match(name) and not _NOT_A_NAME.search(name):
            yield "name", name


def _stated_in(clause: str) -> Iterator[tuple[str, str]]:
    for form_key, form in STATEMENT_FORMS:
        match = form.match(clause)
        if match is None or cues.HEDGE.found_in(clause):
            continue
        key = _key(form_key, match)
        if form_key in (LIKES, DISLIKES):
            if not _is_pointer(match["thing"]):
                yield key, "yes" if form_key == LIKES else "no"
        elif not _ONE_OF_MANY.match(key) and (value := _value(key, match, is_general=form_key == NAMED)):
            yield key, value


def _is_pointer(thing: str) -> bool:
    return thing.split()[0] in _POINTERS or _KO_RELATIVE.match(thing) is not None


def _key(form_key: str, match: re.Match[str]) -> str:
    if form_key in (LIKES, DISLIKES):
        return f"likes:{in_english(_trimmed(match['thing']))}"
    if form_key == FAVOURITE:
        return f"favourite:{in_english(match['category'])}"
    return attribute_key(match["attribute"], match["qualifier"]) if form_key == NAMED else form_key


def _value(key: str, match: re.Match[str], *, is_general: bool) -> str | None:
    said = match["value"]
    if key.endswith(tuple(DATES)):
        return _LEAD_IN.sub("", said) if names_a_time(said) or names_a_time(f"in {said}") else None
    if key.endswith(tuple(NUMERIC)):
        return _trimmed(said) if any(character.isdigit() for character in said) else None
    if key in PLACES:
        said = _DWELLING.sub("", said).removeprefix("in ").removesuffix("에 있어")
        if _NOT_A_HOME.match(said) or _KO_RELATIVE.match(said) or names_a_time(_trimmed(said)):
            return None
    is_described = (is_general or not said.isascii()) and _CONDITION.match(_NAMING.sub("", said))
    return None if is_described else _trimmed(said)


def _trimmed(phrase: str) -> str:
    return _AFTERTHOUGHT.sub("", _LEAD_IN.sub("", phrase)).strip(" \"'")


def _differ(key: str, first: str, second: str) -> bool:
    if key.endswith("phone number"):
        return _digits(first)[-8:] != _digits(second)[-8:]  # With or without the country code.
    if _is_korean(first) != _is_korean(second):
        # A name sounds the same in both languages. A common noun does not, so nothing can be told.
        is_a_name = not key.startswith("favourite:") and not key.endswith(("job", *NUMERIC, *DATES))
        return is_a_name and _sound(first) != _sound(second)
    words = set(words_of(first)), set(words_of(second))
    return not (words[0] <= words[1] or words[1] <= words[0])  # "Engineer" agrees with "backend engineer".


def _digits(value: str) -> str:
    return "".join(filter(str.isdigit, value))


def _is_korean(value: str) -> bool:
    return any("가" <= character <= "힣" for character in value)


def _sound(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.replace("ng", "n").replace("ch", "j"))
    return "".join(sound for sound, _ in groupby(_SOUNDS[letter] for letter in letters if letter in _SOUNDS))
