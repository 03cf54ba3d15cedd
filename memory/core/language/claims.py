"""What a text claims, apart from how it is worded. In doubt two claims differ, which costs only a row."""

from dataclasses import dataclass
from functools import lru_cache

from memory.core.language.entities import entities
from memory.core.language.patterns import EN_PAST, KO_PAST, any_of, normalise, rule
from memory.core.language.periods import DAY_NAME, RELATIVE
from memory.core.language.terms import stem

_NOT = rule(r"\b (?: not | no | never | [안못] ) \b | (?:않|없|아니)[가-힣]*")
_LIKING = rule(r"""
    (?: ^ | \bi\s ) (?: (?:am|do|not|a|really)\s )*
    (?: prefer | like | love | enjoy | adore | (?:fan|fond)\sof | (?:always|usually)\s(?:choose|pick) ) \b
  | \b (?: favourite | works?\sbest\sfor\sme ) \b | (?:좋아|선호|취향|골라)[가-힣]*
  | ^ give\sme \b | \b (?:if|whenever) \s possible \b | (?<=[을를]\s) 써요?$
""")
_FILLER = any_of("""
    an?, the, i, my, am, is, are, do, does, of, as, really, very, just, actually, also, too, 's,
    [나저]는?, [내제]가?, 정말, 진짜, 너무, 제일, 항상
""")
_TOKEN = rule(rf"""
    \b {_FILLER} \b
  | (?P<word> [가-힣]+ | [<>=%$€£₩] | -?[^\W가-힣]+ (?:[.,:/@-][^\W가-힣]+)* [+\#]* (?:(?<=\d)\s[ap]m\b)? )
""")
_VALUE = rule(rf"[-v]?\d.* | {DAY_NAME}")
_OPENING_NAME = rule(r"^ [A-Z][a-z]+ (?= ['’]s | \s (?: had | can | [a-z]+s ) \b )")
_WHICH_ONE = rule(r"\d+ (?= \s(?:is|are|has)\b | 번 | 호 )")  # "Pump 4 is…" says which, not how many.
_SETTING = rule(r"\s (?: in | on | at | for | when | while ) \s")
_ORDERS = rule(r"\b (?: to | than | over | but | and | with | without ) \b | [가-힣\d]")
_PAST = rule(rf"\b {EN_PAST} \b | {KO_PAST}")


@dataclass(frozen=True, slots=True)
class Claim:
    words: tuple[str, ...]  # In their order, since that says who owes whom.
    setting: tuple[str, ...]  # Where or when a taste holds, which another wording may leave out.
    values: tuple[str, ...]  # Numbers and dates.
    names: frozenset[str]
    negations: int
    is_taste: bool
    is_past: bool
    is_relative: bool  # It says "today" or the like, so it depends on when it was said.

    @property
    def all(self) -> frozenset[str]:
        return frozenset((*self.words, *self.setting, *self.values))

    @property
    def gist(self) -> tuple[object, ...]:
        """What two wordings of a claim share, and so do its old and its new value."""
        return self.words, self.negations, self.is_taste, self.is_past


@lru_cache(maxsize=4096)
def claim_of(text: str) -> Claim:
    plain = normalise(text).replace(" is called ", " name is ").replace(" is named ", " name is ")
    rest, likings = _LIKING.subn(" ", _NOT.sub("not", plain))
    negations, numbered = len(_NOT.findall(plain)), _WHICH_ONE.findall(plain)
    is_plain_taste = likings and not (negations or _ORDERS.search(rest))
    setting = _SETTING.search(rest) if is_plain_taste else None
    said, where = (rest[: setting.start()], rest[setting.end() :]) if setting else (rest, "")
    values = tuple(word for word in _words(rest) if _VALUE.fullmatch(word) and word not in numbered)
    words = [stem(word) for word in _words(said) if word not in values]
    names = " ".join((*entities(text), *_OPENING_NAME.findall(text), *numbered)).lower()
    return Claim(
        words=tuple(sorted(words) if is_plain_taste else words),  # Black coffee is coffee, black.
        setting=tuple(map(stem, _words(where))),
        values=values,
        names=frozenset(map(stem, _words(names))).intersection(map(stem, _words(rest))) - set(values),
        negations=negations,
        is_taste=likings > 0,
        is_past=_PAST.search(rest) is not None,
        is_relative=RELATIVE.search(plain) is not None,
    )


def restates(one: Claim, other: Claim) -> bool:
    """Whether both make one claim, if perhaps with a setting in only one of them."""
    settings_agree = one.setting == other.setting or not (one.setting and other.setting)
    return bool(one.words) and one.gist == other.gist and one.values == other.values and settings_agree


def revalues(one: Claim, other: Claim) -> bool:
    """Whether they make one claim, but for a number or a date. Two runs, or two payments, are both true."""
    differ = set(one.values) - set(other.values) and set(other.values) - set(one.values)
    return bool(differ and one.words) and one.gist == other.gist and not (one.is_past or one.is_taste)


def plainly_differ(one: Claim, other: Claim) -> bool:
    """Whether they name different people, or exchange one thing, whatever a model might make of them."""
    swaps_one = len(one.all - other.all) == len(other.all - one.all) == 1
    return swaps_one or bool(one.names - other.all and other.names - one.all)


def _words(line: str) -> list[str]:
    found = (token["word"] for token in _TOKEN.finditer(line) if token["word"])
    return [word.replace(",", "") if word.isascii() else stem(word) for word in found]
