"""How much of a query a text covers, with rare words counting for more."""

import math
from collections.abc import Collection, Sequence

from memory.core.language.terms import words


class Matcher:
    """Rarity is counted among the candidates: the whole store when it is small, and else the part that
    matters to this query. A word that none of them has weighs most.
    """

    def __init__(self, query: str, texts: Sequence[Collection[str]]) -> None:
        self._weights: dict[str, float] = {}
        for word in words(query):
            for term in word:
                found_in = sum(term in text for text in texts)
                rarity = math.log(1 + (len(texts) + 1) / (found_in + 1))
                # A word counts once, however many terms it was cut into.
                self._weights[term] = rarity / len(word)
        self._total = sum(self._weights.values())

    def coverage(self, terms: Collection[str]) -> float:
        """From 0 to 1."""
        found = sum(weight for term, weight in self._weights.items() if term in terms)
        return found / self._total if self._total else 0.0
