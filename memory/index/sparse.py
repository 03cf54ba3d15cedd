"""BM25 vectors. Qdrant supplies the IDF; its own tokenizer is not used, as it fails on Korean."""

import math
import zlib
from collections import Counter

from memory.core.language.attributes import asked_attributes
from memory.core.language.terms import content_words, terms
from memory.core.language.topics import meanings, senses_of
from memory.core.record import MemoryRecord
from memory.core.text import MONTHS

# Raise this when terms or weights change, and every index is rebuilt when it is next opened.
FORMAT = 3

_SATURATION = 0.45
_TYPICAL_LENGTH = 40  # Fixed, so that a stored weight does not depend on what else is stored.
_SENSE_WEIGHT = 0.5  # A related word is a weaker sign than the word itself.

Sparse = dict[int, float]


def keyword_text(memory: MemoryRecord) -> str:
    if (day := memory.said_on) is None:
        return memory.search_text
    month = f"{day.month}월" if memory.language == "ko" else MONTHS[day.month - 1]
    return f"{memory.search_text}\n{day.day} {month} {day.year}"


def memory_vector(memory: MemoryRecord) -> Sparse:
    text = keyword_text(memory)
    counts = Counter(terms(text))
    # A root, where BM25 has a straight line: one store holds both ten-word messages and whole paragraphs.
    damping = _SATURATION * math.sqrt(counts.total() / _TYPICAL_LENGTH)
    counts.update([*meanings(text), *map(_attribute_term, memory.attributes)])
    return {_term_id(term): count * (_SATURATION + 1) / (count + damping) for term, count in counts.items()}


def query_vector(query: str) -> Sparse:
    weights = {sense: _SENSE_WEIGHT for word in content_words(query) for sense in senses_of(word)}
    weights |= dict.fromkeys([*terms(query), *map(_attribute_term, asked_attributes(query))], 1.0)
    return {_term_id(term): weight for term, weight in weights.items()}


def _attribute_term(attribute: str) -> str:
    return f"@{attribute}"


def _term_id(term: str) -> int:
    return zlib.crc32(term.encode())
