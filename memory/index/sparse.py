"""BM25 vectors. Qdrant supplies the IDF; its own tokenizer is not used, as it fails on Korean."""

import math
import zlib
from collections import Counter

from memory.core.language.terms import terms
from memory.core.record import MemoryRecord

# Raise this when terms or weights change, and every index is rebuilt when it is next opened.
# New terms also need a migration that clears the `terms` column.
FORMAT = 4

_SATURATION = 0.45
_TYPICAL_LENGTH = 40  # Fixed, so that a stored weight does not depend on what else is stored.

Sparse = dict[int, float]


def memory_vector(memory: MemoryRecord) -> Sparse:
    counts = Counter(memory.terms)
    # A root, where BM25 has a straight line: one store holds both ten-word messages and whole paragraphs.
    damping = _SATURATION * math.sqrt(counts.total() / _TYPICAL_LENGTH)
    counts.update(set(terms(" ".join(memory.wordings))) - counts.keys())
    return {_term_id(term): count * (_SATURATION + 1) / (count + damping) for term, count in counts.items()}


def query_vector(query: str) -> Sparse:
    return dict.fromkeys(map(_term_id, terms(query)), 1.0)


def _term_id(term: str) -> int:
    return zlib.crc32(term.encode())
