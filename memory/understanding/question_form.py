"""What the form of a question says about its answer, whatever its topic."""

from memory.core.language.dates import names_a_time
from memory.core.language.patterns import KO_PAST, KO_WORD_END, KO_WORD_START, Cue, normalise, rule
from memory.core.language.terms import content_words, terms
from memory.core.text import MONTHS
from memory.core.trace import Wants
from memory.understanding.cues import FIRST_PERSON

_OLD = r"(?:before|earlier|previously|originally)$, used? to(?= \w+$), was (?:my|our) (?:old|previous|former)"
_PLURAL = (
    r"(?:what|which)(?: [a-z]+)? (?!does|times)[a-z]+[^siua]s (?:do|did|have|are|am), what are (?:my|our)"
)
WANTS = {  # The first that a question has.
    Wants.EARLIER: Cue(_OLD, "예전, 이전, ^(?:[나내] )?전에, 원래, 옛날"),
    Wants.COUNT: Cue("how many(?! (?:second|minute|hour|day|week|month|year)s)", "몇 ?[개명번마건권]"),
    Wants.FIRST: Cue("first(?! name), earliest", "처음, 첫"),
    Wants.LAST: Cue("(?:the|my) last(?! name), latest, most recent(?:ly)?", "마지막, 가장 최근"),
    Wants.ALL: Cue(f"all, everything, ^list, {_PLURAL}", "모든, 전부, 모두, 뭐뭐"),
}
OF_THE_PAST = Cue(r"did, was, were, had, \w{2,}ed", f"{KO_PAST}, 더라")
WANTS_ONE = Cue(
    r"where, when, who, how \w+, what (?:time|day), (?:what|which)(?: \w+){0,2} (?:is|was) (?:my|our|the)",
    "어디, 언제, 누구, 얼마, 몇, 며칠, [은는이가] 뭐, 哪, 多少",
)
IMAGINING = Cue("if, would, wish, game, story, pretend(?:ing)?, role-? ?play", "만약, 게임, 역할, 척, 다면")

_ASKER = Cue("i, my, mine, myself", f"{KO_WORD_START}(?:[나저][는도의]?|[내제]가?|난){KO_WORD_END}, 我, 私")
_NAME = rule(r"\b (?: [Mm]y\sname\sis | [Cc]all\sme | [내제]\s이름은 ) \s ([A-Z]\w+ | \w+?(?=이?[야에예입]))")
_WANTS_AMOUNT = Cue("how (?:much|many|old|tall|heavy|big|far), number", "몇, 얼마, 번호")
_WANTS_TIME = Cue("^when, (?:what|which) (?:time|day|date|month|year)", "언제, 며칠, 요일")
_NUMBER = Cue(
    r"""\w*\d\w*, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, \w+(?:teen|ty),
    hundred, thousand, million, half, dozen, couple, once, twice""",
    r"""\d, (?:[한두세네열]|[일이삼사오육칠팔구십백천만]{2,6}) (?:[개명살번잔달시권대원년층]|마리), 하나, 둘,
    셋, 넷, 섯, 일곱, 여덟, 아홉, 스물, 서른, 마흔""",
)
_TIME = Cue(
    rf"""{", ".join(MONTHS).lower()}, \w*(?:day|week|weekend|month|year|night|morning|noon|evening)s?, ago,
    spring, summer, autumn, winter""",
    "요일, 주말, 평일, 아침, 점심, 저녁, 밤, 새벽, 봄, 여름, 가을, 겨울, 매[일주달년], 때",
)
# Whom or what a question is about: "my wife's height", "how old is my turtle", "아내 키가 몇이죠".
_ASKED_OF = rule(r"""
    (\w+) 's \b | \b (?:does|old\sis|old\sare) \s (?:my|the|our) \s (\w+) | (\w+) \s (?:called|named) \W*$
  | ^ (?:(?:내|제|나|우리|저희)\s)? ([가-힣]+) (?<![를을로서에]) \s (?= [가-힣]+\s | 뭐 | 어디 | 언제 | 몇 )
""")
# The same for a statement: "my wife's birthday", "my brother lives", "Dana is", "동생은".
_TOLD_OF = rule(r"""
    [Mm]y \s (\w+) (?: ['’]s | \s (?!was)[a-z]{2,}(?:s|ed) \s | \s is \s (?:called|allergic|an?) \s )
  | ([A-Z][a-z]+) \s (?:is|has|[a-z]+s) \s | ([가-힣]{1,4}) (?<!^[나저]) [은는] \s
""")


def is_about_asker(question: str) -> bool:
    return _ASKER.found_in(normalise(question))


def subjects_asked(question: str) -> list[str]:
    line = normalise(question)
    words = [word for found in _ASKED_OF.findall(line) for word in content_words(" ".join(found))]
    return words if len(content_words(line)) > 1 else []


def subjects_told(statement: str) -> list[str]:
    """None if its speaker has a part in it, as in "Penicillin gives me hives"."""
    found = _TOLD_OF.match(statement)
    if found is None or FIRST_PERSON.found_in(normalise(statement[found.end() :])):
        return []
    return content_words(found[found.lastindex or 0])


def lacks_answer(question: str, text: str) -> bool:
    """Whether the question wants an amount or a time, and the text has none."""
    wants_time = _WANTS_TIME.found_in(asked := normalise(question))
    if not (wants_time or _WANTS_AMOUNT.found_in(asked)) or _NUMBER.found_in(told := normalise(text)):
        return False
    return not (wants_time and (_TIME.found_in(told) or names_a_time(told)))


def gives_the_count(question: str, text: str) -> bool:
    """Whether the text has a number just before what "how many" counts."""
    counted = set(terms(" ".join(normalise(question).partition("how many")[2].split()[:2]))) or {
        "개",
        "명",
        "번",
    }
    words = normalise(text).split()
    after = (" ".join(words[n : n + 4]) for n, word in enumerate(words) if _NUMBER.found_in(word))
    return any(not counted.isdisjoint(terms(run)) for run in after)


def name_given(statement: str) -> str:
    return found[1] if (found := _NAME.search(statement)) else ""
