"""A cross-encoder reads the query beside each finalist."""

from collections.abc import Sequence
from dataclasses import replace

from memory.core.record import MemoryRecord, SourceType
from memory.core.trace import Hit
from memory.models.interfaces import Reranker
from memory.retrieval.passage import Passage, ranked_by
from memory.retrieval.query import Query
from memory.understanding.third_person import in_third_person, stand_in_for

# An excerpt is quick, but may leave out who or what the text is about. So the leaders are read whole.
_READ_WHOLE = 4


def rerank(query: Query, passages: Sequence[Passage], reranker: Reranker) -> dict[str, Hit]:
    """Each score is the model's logit."""
    name = stand_in_for(query.text)
    read = (p.memory if n < _READ_WHOLE and not p.memory.card else p.judged for n, p in enumerate(passages))
    texts = [_attributed(memory, query, name).search_text for memory in read]
    logits = [round(logit, 3) for logit in reranker.score(in_third_person(query.text, name), texts)]
    return ranked_by(dict(zip(passages, logits, strict=True)))


def _attributed(passage: MemoryRecord, query: Query, name: str) -> MemoryRecord:
    """The user's own words are put under the name that stands for "I" in the question."""
    source = passage.source
    goes_by_name = source.speaker is not None and not (query.about_asker and query.is_user(source.speaker))
    if source.type is not SourceType.CHAT or goes_by_name:
        return passage
    text = in_third_person(passage.text, name)
    return replace(passage, text=text, source=replace(source, speaker=name if text == passage.text else None))
