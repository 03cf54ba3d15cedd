"""Without a chat model, a follow-up borrows its subject from the message before it."""

import re

from memory.core.language.entities import entities
from memory.core.language.terms import words
from memory.core.text import shorten
from memory.core.trace import Evidence

_BORROWED_LENGTH = 300
_ASKS_FOR_NOTHING_NEW = frozenset(
    words("tell more else again exactly anything go details one ok okay oh wait please 그럼 그러면 그리고 또")
)
_KOREAN_POINTER = re.compile(r"\b(?:그[거건게걸것때땐날분녀들중곳쪽는가]|그 사람|거[기긴]|걔)[가-힣]*")


def joined(antecedent: str, question: str) -> str:
    """A query that can stand alone. A name in the follow-up takes the place of those before it."""
    borrowed = shorten(antecedent, _BORROWED_LENGTH)
    names = entities(borrowed)
    if entities(question):
        for name in names:
            borrowed = borrowed.replace(name, "")
    elif names and borrowed.endswith("?") and own_words(question):
        borrowed = " ".join(names)  # The rest of an earlier question would only find its answer again.
    return " ".join((*borrowed.split(), question))


def own_words(question: str) -> list[tuple[str, ...]]:
    """What the follow-up asks about, beyond pointing back: "cat" in "And my cat?", nothing in "Why?"."""
    return [word for word in words(_KOREAN_POINTER.sub(" ", question)) if word not in _ASKS_FOR_NOTHING_NEW]


def speaks_to(item: Evidence, question: str) -> bool:
    """Whether the evidence has any of the follow-up's own words, and not only the borrowed ones."""
    held = {term for word in words(f"{item.memory.source.speaker or ''} {item.text}") for term in word}
    asked = own_words(question)
    return not asked or any(not held.isdisjoint(word[1:2] or word) for word in asked)
