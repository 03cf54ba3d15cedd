"""Finds a memory's words in other text, however they were escaped, wrapped or cut short on the way."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from memory.core.language.terms import content_words, stem
from memory.core.text import CJK, sentences

ERASED = "[erased]"

_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+")
_IS_CJK = re.compile(f"[{CJK}]")
# JSON escapes, and citation or footnote numbers, which a reply adds, rewrites and drops.
_NOISE = re.compile(r"\\+(?:[nrtbf]|u[0-9a-f]{4})|\[\d{1,3}\]|\(\d{1,3}\)")
_FEWEST_WORDS = 3  # A shorter sentence, such as "Thank you", identifies no memory.
_SHORTEST_CUT = 12  # A quote cut short with "…" must be longer than this to be recognised.


@dataclass(frozen=True)
class Wording:
    phrases: frozenset[str]  # Each text and each sentence, flattened.
    telling: frozenset[str]  # The stems of the words that reveal the memory even on their own.

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        texts = list(texts)
        parts = (_flat(sentence) for text in texts for sentence in sentences(text))
        phrases = {*map(_flat, texts), *(part for part in parts if len(part.split()) >= _FEWEST_WORDS)}
        stems = {stem(word) for word in _words_in(texts) if content_words(word)}
        # In Korean, a particle may follow a quote with no space between.
        bounded = (
            f" {phrase}" if _IS_CJK.match(phrase[-1]) else f" {phrase} " for phrase in phrases if phrase
        )
        return cls(frozenset(bounded), frozenset(stems))

    def apart_from(self, kept: Iterable[str]) -> Self:
        """Stop treating a word as revealing if one of the `kept` texts has it too."""
        return replace(self, telling=self.telling - set(map(stem, _words_in(kept))))

    def and_quotes_of(self, texts: Iterable[str]) -> Self:
        return replace(self, phrases=self.phrases | self.of(texts).phrases)

    def is_quoted_in(self, text: str) -> bool:
        if any(map(self._starts_with_a_phrase, self._tails(f" {_flat(text)} "))):
            return True
        cuts = (tail for piece in text.split("…")[:-1] for tail in self._tails(f" {_flat(piece)}"))
        return any(len(cut) > _SHORTEST_CUT and self._starts_a_phrase(cut) for cut in cuts)

    def without_quotes(self, text: str) -> str:
        """The text with each line that quotes it erased, or all of it if a quote runs over lines."""
        if not self.is_quoted_in(text):
            return text
        lines = text.split("\n")
        kept = "\n".join(ERASED if self.is_quoted_in(line) else line for line in lines)
        return ERASED if self.is_quoted_in(kept) else _WORD.sub(self._masked, kept)

    def redacted(self, text: str) -> str:
        """For free text by a person or a model: erase quotes of the memory, and its revealing words too."""
        return _WORD.sub(self._masked, self.without_quotes(text))

    def _masked(self, found: re.Match[str]) -> str:
        word = found[0].casefold()
        in_compound = _IS_CJK.match(word) and any(
            word[start : start + length] in self.telling
            for length in self._root_lengths
            for start in range(len(word) - length + 1)
        )
        return ERASED if word != "erased" and (in_compound or stem(word) in self.telling) else found[0]

    # Thousands of memories may be erased at once, so phrases are looked up, and not tried one by one.

    def _tails(self, flat: str) -> Iterator[str]:
        """The text from each of its words on, as far as a phrase could reach."""
        return (flat[space.start() : space.start() + self._longest + 1] for space in re.finditer(" ", flat))

    def _starts_with_a_phrase(self, tail: str) -> bool:
        place = bisect_right(self._openings, tail)
        return place > 0 and tail.startswith(self._openings[place - 1])

    def _starts_a_phrase(self, cut: str) -> bool:
        place = bisect_left(self._in_order, cut)
        return place < len(self._in_order) and self._in_order[place].startswith(cut)

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.phrases)

    @cached_property
    def _openings(self) -> list[str]:
        """The sorted phrases, less those that start with another. At most one of them can start any text."""
        kept: list[str] = []
        for phrase in self._in_order:
            if not kept or not phrase.startswith(kept[-1]):
                kept.append(phrase)
        return kept

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.phrases), default=0)

    @cached_property
    def _root_lengths(self) -> set[int]:
        return {len(root) for root in self.telling if len(root) > 1 and _IS_CJK.match(root)}


def _flat(text: str) -> str:
    return " ".join(_WORD.findall(_NOISE.sub(" ", text.casefold())))


def _words_in(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}
