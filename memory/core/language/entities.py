"""The names, products and identifiers in a text."""

import re
from collections.abc import Iterator

from memory.core.language.patterns import KO_WORD_START, any_of, rule
from memory.core.text import language_of, sentences

_LATIN = "A-Za-zÀ-ÖØ-öø-ÿ"
_KO_HONORIFIC = r"(?: \s? [씨님] | \s (?:팀장|과장|대리|부장|교수|대표) 님? )"
_TOKEN = rule(rf"""
    ` (?P<code> [^`\n]{{1,60}} ) `
  | (?P<word> [{_LATIN}0-9] [{_LATIN}0-9_]*+ (?: [-./@] [{_LATIN}0-9_]++ )*+ (?:\+\+|\#)? )
    (?P<clitic> ['’][a-z]+ )?
  | {KO_WORD_START} (?P<person> [가-힣]{{2,3}} ) {_KO_HONORIFIC} (?= [은는이가을를의도과와한께랑] | \W | $ )
""")
_IDENTIFIER = rule(r"""
    [A-Za-z] .{0,60} (?: [\d_@+\#] | (?<=\w\w) \. [a-z]{2} )   # v2.1, user_id, C++, example.com
  | .{0,60} [a-z][A-Z] | [A-Z]{2}                              # iPhone, AWS
""")
_NOT_A_NAME = rule(
    rf"""(?i) {
        any_of('''
    i, a, an, the, my, our, your, his, her, their, this, that, it, we, you, he, she, they, and, but, so, or,
    if, in, on, at, for, to, with, from, by, when, what, where, who, why, how, is, are, do, does, did, can,
    hi, hey, hello, thanks, dear, wow, oh, yes, yeah, no, ok, okay, lol, omg, btw, fyi, asap, todo, am, pm,
    please, let, use, ask, call, tell, meet, met, visit, remember, maybe, also, then, after, before, last,
    next, today, yesterday, tomorrow, there, here, (?:mon|tues|wednes|thurs|fri|satur|sun)days?, january,
    february, march, april, may, june, july, august, september, october, november, december, 선생, 사장, 부모,
    고객, 어머, 아버, 팀장, 과장, 대리, 부장, 교수, 대표, 아저, 아가, 우리, 오늘, 내일, 저희, 기사, 회원
''')
    }"""
)


def entities(text: str) -> list[str]:
    """In order and without repeats. Being capitalised at the start of a sentence is not enough."""
    found = [name for sentence in sentences(text) for name in _candidates(sentence)]
    confirmed = {name for name, is_sure in found if is_sure}
    first_spellings: dict[str, str] = {}
    for name, _ in found:
        if name in confirmed and len(name) > 1:  # A lone capital is a unit or a label, as in 13 °C.
            first_spellings.setdefault(name.casefold(), name)
    return list(first_spellings.values())


def _candidates(sentence: str) -> Iterator[tuple[str, bool]]:
    """Each possible name, and whether anything but its place in the sentence speaks for it."""
    in_korean = not sentence.isascii() and language_of(sentence) == "ko"
    for run in _runs(sentence, in_korean=in_korean):
        first = run[0]
        name = " ".join(_text_of(token) for token in run)
        lead = sentence[max(first.start() - 4, 0) : first.start()].rstrip(" \"'“‘([*-•#>")
        opens = not lead or lead[-1] in ".!?:"
        is_marked = not first["word"] or first["clitic"] or _IDENTIFIER.match(name)
        yield name, bool(in_korean or len(run) > 1 or is_marked or not opens)


def _runs(sentence: str, *, in_korean: bool) -> list[list[re.Match[str]]]:
    """Name-like tokens, with neighbours such as "New York" kept together."""
    runs: list[list[re.Match[str]]] = []
    for token in _TOKEN.finditer(sentence):
        text = _text_of(token)
        is_name_like = not token["word"] or text[0].isupper() or _IDENTIFIER.match(text)
        if not (is_name_like or (in_korean and text[0].isalpha())) or _NOT_A_NAME.fullmatch(text):
            continue
        if runs and _continues(runs[-1][-1], token):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _continues(previous: re.Match[str], token: re.Match[str]) -> bool:
    are_words = all(part[0].isalpha() and part[0].istitle() for part in (previous, token))
    return are_words and token.string[previous.end() : token.start()] == " "


def _text_of(token: re.Match[str]) -> str:
    return token["code"] or token["word"] or token["person"]
