"""What everyday words are about, so that "instrument" finds "cello", and 강아지 finds "puppy".

A sense is named by its first word, marked so that it cannot be taken for a term: "#dog".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files

from memory.core.language.terms import content_words, stem

_LONGEST_KO_ENTRY = 6
_KO_AFTER_ONE_SYLLABLE = ("", "이", "가", "는", "도", "로", "의", "야")


def _entries() -> Iterator[tuple[list[str], list[list[str]]]]:
    """The words that name each topic, if any do, and the words of each of its senses."""
    text = files(__package__).joinpath("topics.txt").read_text(encoding="utf-8")
    for line in re.sub(r"\n +", " ", text).splitlines():
        if line and not line.startswith("#"):
            names, _, senses = line.rpartition(":")
            yield names.split(), [sense.split() for sense in senses.split("|")]


def _read() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The senses of each word, and the topics that each sense belongs to."""
    senses: dict[str, set[str]] = defaultdict(set)
    topics: dict[str, set[str]] = defaultdict(set)
    for names, members in _entries():
        for synonyms in (names, *members):
            for word in synonyms:
                senses[stem(word) if word.isascii() else word].add(f"#{synonyms[0]}")
        for synonyms in members if names else ():
            topics[f"#{synonyms[0]}"].add(f"#{names[0]}")
    return dict(senses), dict(topics)


_SENSES, _TOPICS = _read()


@lru_cache(maxsize=50_000)
def senses_of(word: str) -> frozenset[str]:
    """What a word asks for: "puppy" asks for a dog, and not for any pet."""
    return frozenset(_SENSES.get(_entry_for(word), ()))


@lru_cache(maxsize=50_000)
def meanings_of(word: str) -> frozenset[str]:
    """What a word tells of: "puppy" tells of a dog, and so of a pet."""
    found = senses_of(word)
    while broader := {topic for sense in found for topic in _TOPICS.get(sense, ())} - found:
        found |= broader
    return found


def meanings(text: str) -> set[str]:
    return {meaning for word in content_words(text) for meaning in meanings_of(word)}


def _entry_for(word: str) -> str:
    root = stem(word)
    if word.isascii():
        return root
    sizes = range(_LONGEST_KO_ENTRY, 1, -1)
    forms = [*(word[:size] for size in sizes), root, *(root[-size:] for size in sizes)]
    if word[1:] in _KO_AFTER_ONE_SYLLABLE:
        forms.append(word[0])
    return next((form for form in forms if form in _SENSES), root)
