"""Made-up messages, with words as unevenly common as real ones, so that a keyword search has work to do."""

import random
from itertools import accumulate, product

_SYLLABLES = list(map("".join, zip("bcdfghklmnprstvw", "aeiou" * 4, strict=False)))
_EVERYDAY = """
    team report budget meeting garden ticket server invoice holiday kitchen contract release
    customer dentist train review lesson recipe backup printer supplier warehouse launch museum
"""
_SHAPES = (
    "The {} for the {} was moved to the {} because of the {} and the {}.",
    "We checked the {} and the {} yesterday, and the {} still needs a {} from the {}.",
    "I sent the {} to the {} after the {}, so the {} can start on the {}.",
    "Their {} near the {} has a new {}, but the {} keeps the old {}.",
)
_QUESTIONS = ("What happened to the {} for the {}?", "Who sent the {} after the {}?", "Where is the {} {}?")

_WORDS = [*_EVERYDAY.split(), *("".join(word) for word in product(_SYLLABLES, repeat=4))][:20_000]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def messages(count: int, seed: int = 0) -> list[str]:
    return _filled(_SHAPES, count, random.Random(seed))


def questions(count: int, seed: int) -> list[str]:
    """All different, so that none is answered from a cache."""
    return list(dict.fromkeys(_filled(_QUESTIONS, 3 * count, random.Random(seed))))[:count]


def _filled(shapes: tuple[str, ...], count: int, chance: random.Random) -> list[str]:
    return [
        chance.choice(shapes).format(*chance.choices(_WORDS, cum_weights=_ZIPF, k=5)) for _ in range(count)
    ]
