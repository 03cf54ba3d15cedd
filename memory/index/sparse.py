"""BM25 vectors. Qdrant supplies the IDF; its own tokenizer is not used, as it fails on Korean."""

import zlib
from collections import Counter

from memory.core.language.terms import terms
from memory.core.record import MemoryRecord
from memory.core.text import MONTHS

# Raise this when terms or weights change, and every index is rebuilt when it is next opened.
FORMAT = 1

_SATURATION = 1.2
_LENGTH_EFFECT = 0.3
_TYPICAL_LENGTH = 40  # Fixed, so that a stored weight does not depend on what else is stored.

Sparse = dict[int, float]


def memory_terms(memory: MemoryRecord) -> list[str]:
    if (day := memory.said_on) is None:
        return terms(memory.search_text)
    month = f"{day.month}월" if memory.language == "ko" else MONTHS[day.month - 1]
    return terms(f"{memory.search_text}\n{day.day} {month} {day.year}")


def memory_vector(memory: MemoryRecord) -> Sparse:
    counts = Counter(map(_term_id, memory_terms(memory)))
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * counts.total() / _TYPICAL_LENGTH)
    return {term: count * (_SATURATION + 1) / (count + damping) for term, count in counts.items()}


def query_vector(query: str) -> Sparse:
    return dict.fromkeys(map(_term_id, terms(query)), 1.0)


def _term_id(term: str) -> int:
    return zlib.crc32(term.encode())
