"""How much of a query a text covers, with rare words counting for more."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from memory.core.language.terms import content_words, terms, terms_of
from memory.retrieval.search import DIGITS

Vocabulary = Collection[str]


@lru_cache(maxsize=128)
def vocabulary(text: str) -> frozenset[str]:
    return frozenset(terms(text))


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

    def __init__(self, query: str, candidates: Mapping[str, Iterable[str]]) -> None:
        """`candidates` gives the terms of each, by its id."""
        self._terms = frozenset(terms(query))
        self._shared = {id_: self._terms.intersection(text) for id_, text in candidates.items()}
        alike = Counter(self._shared.values())
        found = {w: sum(n * share_found(w, text) for text, n in alike.items()) for w in content_words(query)}
        self._weights = {word: math.log(1 + (len(candidates) + 1) / (n + 1)) for word, n in found.items()}
        self._total = sum(self._weights.values())
        self._known: dict[frozenset[str], float] = {}

    def of(self, memory_id: str) -> float:
        """A candidate's coverage. One that came later was not found by the query's words."""
        return self.coverage(self._shared.get(memory_id, ()))

    def is_unknown(self, word: str) -> bool:
        """Whether no candidate has this word of the query."""
        return not any(mentions(text, word) for text in self._shared.values())

    def coverage(self, text: Iterable[str]) -> float:
        """From 0 to 1."""
        if (shared := self._terms.intersection(text)) not in self._known:
            found = sum(weight * share_found(word, shared) for word, weight in self._weights.items())
            self._known[shared] = round(found / self._total, DIGITS) if self._total else 0.0
        return self._known[shared]
