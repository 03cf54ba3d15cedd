"""Rewrites "I" as a name. Rerankers learn from web search, where nobody asks about themselves."""

import re
from collections.abc import Iterable

from memory.core.language.patterns import KO_WORD_END, KO_WORD_START
from memory.core.text import Language, language_of

_STAND_IN: dict[Language, str] = {"en": "Sam", "ko": "민수"}

_ENGLISH = {
    "am i": "is {}",
    "do i": "does {}",
    "have i": "has {}",
    "i am": "{} is",
    "i'm": "{} is",
    "i have": "{} has",
    "i've": "{} has",
    "i'll": "{} will",
    "i'd": "{} would",
    "i": "{}",
    "me": "{}",
    "my": "{}'s",
    "mine": "{}'s",
    "the user": "{}",
}
_KOREAN = {
    **dict.fromkeys(("나", "난", "나는", "저", "저는"), "{}는"),
    **dict.fromkeys(("내가", "제가"), "{}가"),
    **dict.fromkeys(("내", "제", "나의", "저의"), "{}의"),
    **dict.fromkeys(("나를", "저를"), "{}를"),
    **dict.fromkeys(("나한테", "저한테"), "{}한테"),
}
_FORMS = _ENGLISH | _KOREAN
_PRONOUN = re.compile(
    rf"\b(?:{'|'.join(_ENGLISH)})(?![\w'/.-]\w|\w)|{KO_WORD_START}(?:{'|'.join(_KOREAN)}){KO_WORD_END}",
    re.IGNORECASE | re.ASCII,
)
_ASKED_BY_NAME = {
    r"\b{}['’]s\b": "my",
    r"\bdoes {}\b": "do I",
    r"\bis {}\b": "am I",
    r"^{}이?[은는이가의]? ": "나 ",
}


def in_third_person(text: str, name: str) -> str:
    return _PRONOUN.sub(lambda word: _FORMS[word[0].lower()].format(name), text.replace("’", "'"))


def in_first_person(question: str, names: Iterable[str]) -> str:
    """The other way round, for a question that names the user: "Where does Mina live?"."""
    name = "|".join(map(re.escape, ("the user", *names)))
    for form, pronoun in _ASKED_BY_NAME.items():
        question = re.sub(form.format(f"(?:{name})"), pronoun, question, flags=re.IGNORECASE)
    return question


def stand_in_for(question: str) -> str:
    return _STAND_IN[language_of(question)]
