"""Stage 6: gather what speaks for and against each finalist as an answer."""

from collections.abc import Sequence

from memory.core.language.answer_shapes import Shape, has_shape
from memory.core.language.topics import senses_of
from memory.core.record import MemoryRecord
from memory.core.trace import Signals
from memory.index.sparse import keyword_text
from memory.retrieval.contender import Contender
from memory.retrieval.matching import Matcher, Vocabulary, mentions, vocabulary
from memory.retrieval.mismatch import is_about_another
from memory.retrieval.query import Query


def observe(finalists: Sequence[Contender], query: Query, matcher: Matcher) -> None:
    """From `passage`, `cosine` and `reranked`, set `signals`."""
    for contender in finalists:
        passage = contender.passage
        # A long text may name its subject once, far from the part that matches.
        whole = passage if contender.memory.card else contender.memory
        known = vocabulary(keyword_text(whole))
        same_language = whole.language == query.language
        contender.signals = Signals(
            cosine=contender.cosine,
            logit=contender.reranked.score if contender.reranked else None,
            coverage=matcher.coverage(known),
            other_language=not same_language,
            states_attribute=not query.attributes.isdisjoint(passage.attributes)
            and query.is_user(passage.source.speaker),
            lacks_answer=_lacks_answer(query, whole),
            lacks_topic=any(_is_missing(word, known, same_language) for word in query.subjects.things),
            wrong_subject=is_about_another(query, whole, known),
        )


def _is_missing(word: str, known: Vocabulary, same_language: bool) -> bool:
    # Across languages, only a word with a known sense could have been found.
    return not mentions(known, word) and (same_language or bool(senses_of(word)))


def _lacks_answer(query: Query, memory: MemoryRecord) -> bool:
    # "I quit today" is dated by when it was said.
    if query.shape is None or (query.shape is Shape.TIME and memory.said_on):
        return False
    return not has_shape(memory.search_text, query.shape)
