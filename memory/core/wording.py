"""Finds a memory's words in other text, however they were escaped, wrapped or cut short on the way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from memory.core.language.terms import content_words, stem
from memory.core.text import CJK, sentences

ERASED = "[erased]"

_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+")
_IS_CJK = re.compile(f"[{CJK}]")
# JSON escapes, and citation or footnote numbers, which a reply adds, rewrites and drops.
_NOISE = re.compile(r"\\+(?:[nrtbf]|u[0-9a-f]{4})|\[\d{1,3}\]|\(\d{1,3}\)")
_FEWEST_WORDS = 3  # A shorter sentence, such as "Thank you", is everybody's.
_SHORTEST_CUT = 12  # Characters left of a shortened quote, for it to be told from another.


@dataclass(frozen=True, slots=True)
class Wording:
    phrases: frozenset[str]  # Each text and each sentence, flattened.
    telling: frozenset[str]  # The stems of the words that give it away even out of their sentence.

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
        """A word that one of the `kept` texts also has gives nothing away."""
        return replace(self, telling=self.telling - set(map(stem, _words_in(kept))))

    def and_quotes_of(self, texts: Iterable[str]) -> Self:
        return replace(self, phrases=self.phrases | self.of(texts).phrases)

    def is_quoted_in(self, text: str) -> bool:
        padded = f" {_flat(text)} "
        if any(phrase in padded for phrase in self.phrases):
            return True
        cuts = [f" {_flat(piece)}" for piece in text.split("…")[:-1]]
        return any(_ends_with_start_of(phrase, cut) for cut in cuts for phrase in self.phrases)

    def without_quotes(self, text: str) -> str:
        """The text with each line that quotes it erased, or all of it if a quote runs over lines."""
        if not self.is_quoted_in(text):
            return text
        lines = text.split("\n")
        kept = "\n".join(ERASED if self.is_quoted_in(line) else line for line in lines)
        return ERASED if self.is_quoted_in(kept) else _WORD.sub(self._masked, kept)

    def redacted(self, text: str) -> str:
        """For what a person or a model wrote freely: without its quotes, or its telling words."""
        return _WORD.sub(self._masked, self.without_quotes(text))

    def _masked(self, found: re.Match[str]) -> str:
        word = found[0].casefold()
        in_compound = _IS_CJK.match(word) and any(len(root) > 1 and root in word for root in self.telling)
        return ERASED if word != "erased" and (in_compound or stem(word) in self.telling) else found[0]


def _flat(text: str) -> str:
    return " ".join(_WORD.findall(_NOISE.sub(" ", text.casefold())))


def _words_in(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}


def _ends_with_start_of(phrase: str, cut: str) -> bool:
    starts = re.finditer(re.escape(phrase[: _SHORTEST_CUT + 1]), cut)
    return any(phrase.startswith(cut[start.start() :]) for start in starts)
