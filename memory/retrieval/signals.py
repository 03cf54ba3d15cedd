"""Stage 6: gather what speaks for and against each finalist as an answer."""

from collections.abc import Sequence

from memory.core.language.answer_shapes import Shape, has_shape
from memory.core.language.subjects import is_being, other_subject
from memory.core.language.terms import content_words, terms
from memory.core.language.topics import meanings_of, senses_of
from memory.core.record import MemoryRecord
from memory.core.trace import Signals
from memory.index.sparse import keyword_text
from memory.retrieval.contender import Contender
from memory.retrieval.matching import Matcher, Vocabulary, share_found, vocabulary
from memory.retrieval.query import Query

_MOSTLY = 0.5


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
            wrong_subject=_is_about_another(query, whole, known),
        )


def _is_missing(word: str, known: Vocabulary, same_language: bool) -> bool:
    # Across languages, only a word with a known sense could have been found.
    return share_found(word, known) < _MOSTLY and (same_language or bool(senses_of(word)))


def _lacks_answer(query: Query, memory: MemoryRecord) -> bool:
    # "I quit today" is dated by when it was said.
    if query.shape is None or (query.shape is Shape.TIME and memory.said_on):
        return False
    return not has_shape(memory.search_text, query.shape)


def _is_about_another(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    return (
        any(identifier not in known for identifier in query.subjects.identifiers)
        or _lacks_name(query, memory, known)
        or _lacks_being(query, memory, known)
        or _is_not_about_asker(query, memory, known)
    )


def _lacks_name(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """Asked about Omar, and it never mentions him."""
    names = query.subjects.names
    if query.is_user(memory.source.speaker) and names & query.user_names:
        return False
    # A name is spelled differently in the other language, so there its absence proves nothing.
    comparable = memory.language == query.language
    return comparable and bool(names) and all(share_found(name, known) < 1 for name in names)


def _lacks_being(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """Asked about the cat, and it mentions no cat."""
    told = [word for word in content_words(memory.search_text) if is_being(word)]
    # "My partner" may be the wife that is asked about.
    in_general = {sense for word in told for sense in senses_of(word)}

    def is_mentioned(being: str) -> bool:
        return share_found(being, known) == 1 or not in_general.isdisjoint(meanings_of(being))

    def has_rival(being: str) -> bool:
        return any(meanings_of(being) & meanings_of(word) for word in told)

    subjects = query.subjects
    if any(map(is_mentioned, subjects.beings)):
        return False
    return bool(subjects.own_beings) or any(map(has_rival, subjects.beings))


def _is_not_about_asker(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """Asked about "me", and it is about the user's sister, or is someone else's "me"."""
    subjects, speaker = query.subjects, memory.source.speaker
    if not (subjects.asker or query.attributes):
        return False
    if speaker and not query.is_user(speaker):
        return subjects.asker and not query.names(speaker)
    other = other_subject(memory.text)
    if other is None or subjects.beings or other in query.user_names:
        return False
    return share_found(other, terms(query.text)) < 1
