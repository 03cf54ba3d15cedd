"""The names, products and identifiers in a text."""

from collections.abc import Iterator

from memory.core.language.patterns import KO_WORD_START, any_of, rule
from memory.core.text import MONTHS, language_of, sentences

_NOT_A_NAME = any_of(f"""
    i, a, an, the, my, our, your, his, her, their, this, that, it, we, you, he, she, they, and, but, so, or,
    if, in, on, at, for, to, with, from, by, when, what, where, who, why, how, is, are, do, does, did, can,
    hi, hey, hello, thanks, dear, wow, oh, yes, yeah, no, ok, okay, lol, omg, btw, fyi, asap, todo, am, pm,
    please, let, use, ask, call, tell, meet, met, visit, remember, maybe, also, then, after, before, last,
    next, today, yesterday, tomorrow, there, here, (?:mon|tues|wednes|thurs|fri|satur|sun)days?,
    {", ".join(MONTHS)}, 선생, 사장, 부모, 고객, 어머, 아버, 팀장, 과장, 대리, 부장, 교수, 대표, 아저, 아가,
    우리, 오늘, 내일, 저희, 기사, 회원
""")
_IS_COMMON = rule(f"(?i){_NOT_A_NAME}")
_LATIN = "A-Za-zÀ-ÖØ-öø-ÿ0-9"
_TITLE = rf"(?!(?i:{_NOT_A_NAME})\b) [A-ZÀ-Þ][a-zß-ÿ]++ (?! [{_LATIN}_] | [-./@]\w )"
_KO_HONORIFIC = r"(?: \s? [씨님] | \s (?:팀장|과장|대리|부장|교수|대표) 님? )"
_TOKEN = rule(rf"""
    ` (?P<code> [^`\n]{{1,60}} ) `
  | (?P<word> {_TITLE} (?:\ {_TITLE})+                                    # New York
            | [{_LATIN}] [{_LATIN}_]*+ (?> (?: [-./@] [{_LATIN}_]++ )* ) (?:\+\+|\#)? )
    (?P<clitic> ['’][a-z]+ )?
  | {KO_WORD_START} (?P<person> [가-힣]{{2,3}} ) {_KO_HONORIFIC} (?= [은는이가을를의도과와한께랑] | \W | $ )
""")
_IDENTIFIER = rule(r"""
    [A-Za-z] .{0,60} (?: [\d_@+\#] | (?<=\w\w) \. [a-z]{2} )   # v2.1, user_id, C++, example.com
  | .{0,60} [a-z][A-Z] | [A-Z]{2}                              # iPhone, AWS
""")


def entities(text: str) -> list[str]:
    """In order and without repeats. Being capitalised at the start of a sentence is not enough."""
    found = possible_names(text)
    confirmed = {name for name, is_sure, _ in found if is_sure}
    first_spellings: dict[str, str] = {}
    for name, *_ in found:
        if name in confirmed:
            first_spellings.setdefault(name.casefold(), name)
    return list(first_spellings.values())


def possible_names(text: str) -> list[tuple[str, bool, bool]]:
    """Each with whether anything but its place speaks for it, and whether it opens a sentence."""
    found = (candidate for sentence in sentences(text) for candidate in _candidates(sentence))
    return [candidate for candidate in found if len(candidate[0]) > 1]  # A lone capital is a unit: 13 °C.


def _candidates(sentence: str) -> Iterator[tuple[str, bool, bool]]:
    in_korean = not sentence.isascii() and language_of(sentence) == "ko"
    for token in _TOKEN.finditer(sentence):
        if token["clitic"] in ("'t", "’t"):  # The Don of "Don't" is nobody.
            continue
        name = token["code"] or token["word"] or token["person"]
        is_marked = not token["word"] or _IDENTIFIER.match(name) or (in_korean and name[0].isalpha())
        if (is_marked or name[0].isupper()) and not _IS_COMMON.fullmatch(name):
            lead = sentence[max(token.start() - 4, 0) : token.start()].rstrip(" \"'“‘([*-•#>¿¡")
            opens = not is_marked and (not lead or lead[-1] in ".!?:")
            yield name, bool(not opens or token["clitic"] or " " in name), opens
