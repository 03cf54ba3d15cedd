"""How much of a query a text covers, with rare words counting for more."""

import math
from collections.abc import Collection, Sequence

from memory.core.language.terms import content_words, terms, terms_of
from memory.index.sparse import keyword_text
from memory.retrieval.contender import Contender

Vocabulary = Collection[str]


def vocabulary(text: str) -> set[str]:
    return set(terms(text))


def share_found(word: str, text: Vocabulary) -> float:
    """From 0 to 1: a word may be found in part, by some of its terms."""
    its_terms = terms_of(word)
    # Squared, since half of a word is mostly another word: 학번 and 학기.
    return (sum(term in text for term in its_terms) / len(its_terms)) ** 2


def mentions(text: Vocabulary, word: str) -> bool:
    return share_found(word, text) >= 0.5


class Matcher:
    """Rarity is counted among the candidates: the whole store when it is small, and else the part that
    matters to this query. A word that none of them has weighs most.
    """

    def __init__(self, query: str, texts: Sequence[Vocabulary]) -> None:
        self._weights = {
            word: math.log(1 + (len(texts) + 1) / (sum(share_found(word, text) for text in texts) + 1))
            for word in content_words(query)
        }
        self._total = sum(self._weights.values())

    def coverage(self, text: Vocabulary) -> float:
        """From 0 to 1."""
        found = sum(weight * share_found(word, text) for word, weight in self._weights.items())
        return found / self._total if self._total else 0.0


def match(query: str, contenders: Sequence[Contender]) -> Matcher:
    """Set `coverage`, and return the matcher that measured it."""
    texts = [vocabulary(keyword_text(contender.memory)) for contender in contenders]
    matcher = Matcher(query, texts)
    for contender, text in zip(contenders, texts, strict=True):
        contender.coverage = matcher.coverage(text)
    return matcher
