"""What an answer has to contain: "when" wants a time, "how much" an amount, and "who" a person."""

import re
from enum import Enum, auto

from memory.core.language.dates import names_a_time
from memory.core.language.patterns import KO_WORD_START, Cue, normalise
from memory.core.language.subjects import is_being
from memory.core.language.terms import content_words
from memory.core.text import MONTHS, language_of


class Shape(Enum):
    TIME = auto()
    AMOUNT = auto()
    NAME = auto()
    PERSON = auto()


_ASKED_BY = {
    Shape.TIME: Cue(
        "^when, when (?:is|was|do|does|did|will|am|are), (?:what|which) (?:time|day|date|month|year)",
        "언제, 며칠, 몇 시, 무슨 요일",
    ),
    Shape.AMOUNT: Cue(
        "how (?:much|many|old|tall|heavy|big|far), number, age, size, price, cost",
        "몇, 얼마, 번호, 나이, 가격",
    ),
    Shape.NAME: Cue("names?, called, surname", "이름, 성함"),
    Shape.PERSON: Cue("^who", "누구, 누가"),
}
_KO_NUMERAL = "(?:열?[한두세네]|열|스무|[일이삼사오육칠팔구십백천만]{1,6})"
_KO_COUNTER = "(?:[개명살번잔달시권대원년층]|마리)"
_NUMBER = Cue(
    """one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, [a-z]{3,5}teen, twenty,
    thirty, forty, fifty, sixty, seventy, eighty, ninety, hundred, thousand, million, half, dozen, couple,
    once, twice, twins?, both, free, small, medium, large""",
    rf"""{KO_WORD_START}{_KO_NUMERAL} {_KO_COUNTER}, 하나, 둘, 셋, 넷, 다섯, 여섯, 일곱, 여덟, 아홉,
    스물, 서른, 마흔, 예순, 일흔, 여든, 쌍둥이, 무료""",
)
_TIME = Cue(
    f"""{", ".join(MONTHS).lower()}, [a-z]{{3,6}}days?, (?:day|week|weekend|month|year)s?, noon, midnight,
    (?:morning|afternoon|evening|night)s?, spring, summer, autumn, fall, winter, christmas, easter, ago,
    before, after, when, every, daily, nightly, weekly, monthly""",
    """요일, 주말, 평일, 아침, 점심, 저녁, 밤, 새벽, 봄, 여름, 가을, 겨울, 작년, 내년, 올해, 어제,
    지난, 다음, 매[일주달년], 때, 전에, 후에, 추석, 설날""",
)
_NAMING = Cue("names?, named, calls?, called, go by", "이름, 성함, 라고, 불러, 입니다, 이?에요, 예요, 야\\b")
_CAPITALISED = re.compile(r"\b(?!(?:I|My|Our|We|The|It|An?|He|She|They)\b)[A-Z]")


def shape_asked(question: str) -> Shape | None:
    line = normalise(question)
    return next((shape for shape, cue in _ASKED_BY.items() if cue.found_in(line)), None)


def has_shape(text: str, shape: Shape) -> bool:
    """Whether the text could hold such an answer. In doubt, it could."""
    line = normalise(text)
    has_number = any(map(str.isdigit, line)) or _NUMBER.found_in(line)
    has_name = _NAMING.found_in(line) or _CAPITALISED.search(text) is not None
    match shape:
        case Shape.TIME:
            return has_number or _TIME.found_in(line) or names_a_time(line)
        case Shape.AMOUNT:
            return has_number
        case Shape.NAME:
            return has_name
        case Shape.PERSON:
            return has_name or language_of(text) == "ko" or any(map(is_being, content_words(text)))
